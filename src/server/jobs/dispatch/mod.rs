//! Giving jobs to workers until each has one outcome.
//!
//! Workers and the way to them may fail at any time, so nothing here trusts a message to arrive.
//! Every second a worker lists the jobs that it holds, and a job that stays off the list is given
//! out again. Time is a parameter, which lets the tests go through minutes in no time.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;

use super::bundle::Bundle;
use super::fair::{FairQueue, Priority};
use super::load::Load;
use super::message::{Heartbeat, Job, JobId, Outcome, Report};
use super::status::{Status, Waits, WorkerStatus};
use crate::base::{Result, Verdict, lock};

/// How long a worker may be silent, or a job be missing from its list.
const PATIENCE: Duration = Duration::from_secs(8);
/// A job is given up after it has crashed this many workers, or failed this often.
const MOST_FAILURES: usize = 3;

/// Something that is wanted of a worker. It holds little, since very many may wait.
pub(in crate::server) trait Request: Send + Sync {
    /// Called each time that it is sent.
    fn job(&self) -> Result<(Job, Arc<Bundle>)>;

    fn hear(&self, news: News);

    /// False once nobody would read the outcome.
    fn is_wanted(&self) -> bool {
        true
    }
}

/// What becomes of a request. `Done` comes once, and last.
pub(in crate::server) enum News {
    Started,
    Case { index: usize, verdict: Verdict },
    Requeued,
    Done { outcome: Outcome, worker: String },
}

/// A request with what decides its place in the queue.
pub(in crate::server) struct Ticket {
    pub request: Arc<dyn Request>,
    pub priority: Priority,
    /// Owners take turns.
    pub owner: String,
    pub language: String,
}

/// A request on its way to a worker.
pub(super) struct Dispatch {
    pub id: JobId,
    /// It may have crashed a worker, so it is to run with no other job beside it.
    pub alone: bool,
    pub request: Arc<dyn Request>,
}

/// The queue and the workers. Requests hear their news under its lock, and must not call back.
pub(in crate::server) struct Dispatcher {
    /// Keeps our jobs apart from those of others who use the same workers.
    name: String,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    waiting: FairQueue<Entry>,
    running: HashMap<JobId, Running>,
    workers: BTreeMap<String, Worker>,
    /// Sent to each worker as it joins. Nobody waits for their outcomes.
    warm_up: Vec<Arc<dyn Request>>,
    issued: u64,
    waits: Waits,
}

struct Entry {
    id: JobId,
    ticket: Ticket,
    queued: Instant,
    has_started: bool,
    /// The worker of each try that failed.
    failed_on: Vec<String>,
}

struct Running {
    entry: Entry,
    worker: String,
    sent: Instant,
    /// When it was sent, or last on its worker's list.
    confirmed: Instant,
}

struct Worker {
    heartbeat: Heartbeat,
    heard: Instant,
    link: UnboundedSender<Dispatch>,
    finished: u64,
}

impl Dispatcher {
    pub fn new(name: String) -> Self {
        Self { name, state: Mutex::default() }
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    fn next_id(&self, state: &mut State) -> JobId {
        state.issued += 1;
        JobId { requester: self.name.clone(), number: state.issued }
    }

    pub fn add(&self, ticket: Ticket, now: Instant) {
        let mut state = lock(&self.state);
        let (priority, owner) = (ticket.priority, ticket.owner.clone());
        let id = self.next_id(&mut state);
        let entry = Entry { id, ticket, queued: now, has_started: false, failed_on: Vec::new() };
        state.waiting.push(priority, &owner, entry);
        state.assign(now);
    }

    pub fn warm_up_with(&self, requests: Vec<Arc<dyn Request>>) {
        lock(&self.state).warm_up = requests;
    }

    /// Takes in a heartbeat. `link` opens the way to a worker that was not known.
    pub(super) fn heartbeat(
        &self,
        heartbeat: Heartbeat,
        link: impl FnOnce() -> UnboundedSender<Dispatch>,
        now: Instant,
    ) {
        let mut state = lock(&self.state);
        let id = heartbeat.worker.clone();
        for job in &heartbeat.jobs {
            if let Some(running) = state.running.get_mut(job).filter(|job| job.worker == id) {
                running.confirmed = now;
            }
        }
        if heartbeat.leaving {
            state.workers.remove(&id);
        } else if let Some(worker) = state.workers.get_mut(&id) {
            (worker.heartbeat, worker.heard) = (heartbeat, now);
        } else {
            let link = link();
            for request in state.warm_up.clone() {
                let _ = link.send(Dispatch { id: self.next_id(&mut state), alone: false, request });
            }
            state.workers.insert(id, Worker { heartbeat, heard: now, link, finished: 0 });
        }
        state.reclaim(now);
    }

    /// Takes in what a worker says of a job. A job that is no longer that worker's is passed over.
    pub(super) fn report(&self, worker: &str, job: &JobId, report: Report, now: Instant) {
        let mut state = lock(&self.state);
        let Some(running) = state.running.get(job).filter(|job| job.worker == worker) else {
            return;
        };
        let outcome = match report {
            Report::Case { index, verdict } => {
                return running.entry.ticket.request.hear(News::Case { index, verdict });
            }
            Report::Done(outcome) => outcome,
            Report::Crashed => Outcome::Failed { reason: "it crashed the worker".into() },
        };
        let Some(Running { mut entry, .. }) = state.running.remove(job) else { return };
        entry.failed_on.extend(outcome.is_failure().then(|| worker.to_owned()));
        if outcome.is_failure() && entry.failed_on.len() < MOST_FAILURES {
            state.requeue(entry);
        } else {
            let worker = state.workers.get_mut(worker).map(|worker| {
                worker.finished += 1;
                worker.heartbeat.name.clone()
            });
            entry.ticket.request.hear(News::Done { outcome, worker: worker.unwrap_or_default() });
        }
        state.assign(now);
    }

    /// Notices silence. It is to be called about once a second.
    pub fn tick(&self, now: Instant) {
        lock(&self.state).reclaim(now);
    }

    /// Whether a worker is alive that would take a program in this language.
    pub fn can_run(&self, language: &str) -> bool {
        lock(&self.state).workers.values().any(|worker| worker.heartbeat.takes(language))
    }

    pub fn status(&self, now: Instant) -> Status {
        let state = lock(&self.state);
        let workers = state.workers.iter().map(|(id, worker)| {
            let running = state.running.values().filter(|job| job.worker == *id).count();
            WorkerStatus::new(&worker.heartbeat, running, worker.finished)
        });
        let mut status = Status::new(workers.collect(), state.running.len(), state.waits.clone());
        for Entry { ticket, queued, .. } in state.waiting.iter() {
            let is_taken = state.workers.values().any(|one| one.heartbeat.takes(&ticket.language));
            let lacking = (!is_taken).then_some(&*ticket.language);
            status.count(ticket.priority, now.saturating_duration_since(*queued), lacking);
        }
        status
    }
}

impl State {
    fn requeue(&mut self, entry: Entry) {
        entry.ticket.request.hear(News::Requeued);
        let (priority, owner) = (entry.ticket.priority, entry.ticket.owner.clone());
        self.waiting.put_back(priority, &owner, entry);
    }

    /// Takes back the jobs that are lost. That is not held against them: a cut cable is no crash.
    fn reclaim(&mut self, now: Instant) {
        let is_recent = |time: Instant| now.saturating_duration_since(time) < PATIENCE;
        self.workers.retain(|_, worker| is_recent(worker.heard));
        let is_lost = |_: &JobId, job: &mut Running| {
            !is_recent(job.confirmed) || !self.workers.contains_key(&job.worker)
        };
        let lost: Vec<_> = self.running.extract_if(is_lost).collect();
        lost.into_iter().for_each(|(_, job)| self.requeue(job.entry));
        self.assign(now);
    }

    fn assign(&mut self, now: Instant) {
        while let Some((worker, mut entry)) = self.next_assignment(now) {
            let Ticket { request, priority, .. } = &entry.ticket;
            if !request.is_wanted() {
                continue;
            }
            if *priority == Priority::Verdict && !entry.has_started {
                self.waits.add(now.saturating_duration_since(entry.queued));
            }
            request.hear(News::Started);
            let (id, request) = (entry.id.clone(), Arc::clone(request));
            // If the link has closed, the job is missed like any other that was lost.
            let dispatch = Dispatch { id: id.clone(), alone: !entry.failed_on.is_empty(), request };
            let _ = self.workers[&worker].link.send(dispatch);
            entry.has_started = true;
            self.running.insert(id, Running { entry, worker, sent: now, confirmed: now });
        }
    }

    /// The most urgent job that some worker has room for, with the least busy such worker.
    fn next_assignment(&mut self, now: Instant) -> Option<(String, Entry)> {
        let load = |(id, worker): (&String, &Worker)| {
            let mut load = Load::default();
            for Running { entry, sent, .. } in self.running.values().filter(|job| job.worker == *id)
            {
                load.add(
                    entry.ticket.priority,
                    &entry.ticket.owner,
                    now.saturating_duration_since(*sent),
                );
            }
            (load.per_processor(&worker.heartbeat), id.clone(), load)
        };
        let mut loads: Vec<_> = self.workers.iter().map(load).collect();
        loads.sort_by_key(|&(busyness, ..)| busyness);
        for priority in [Priority::Verdict, Priority::Rejudging, Priority::Explanation] {
            for (_, id, load) in &loads {
                let heartbeat = &self.workers[id].heartbeat;
                let fits = |entry: &Entry| {
                    heartbeat.takes(&entry.ticket.language)
                        && load.admits(&entry.ticket.owner, heartbeat)
                        && !entry.avoids(id, &self.workers)
                };
                if load.has_room(priority, heartbeat)
                    && let Some(entry) = self.waiting.take(priority, fits)
                {
                    return Some((id.clone(), entry));
                }
            }
        }
        None
    }
}

impl Entry {
    /// A job that failed on a worker goes to another if there is one. A broken worker fails fast
    /// and is always the least busy, so it would otherwise use up every job's tries.
    fn avoids(&self, worker: &String, all: &BTreeMap<String, Worker>) -> bool {
        let is_untried = |(id, other): (&String, &Worker)| {
            !self.failed_on.contains(id) && other.heartbeat.takes(&self.ticket.language)
        };
        self.failed_on.contains(worker) && all.iter().any(is_untried)
    }
}

#[cfg(test)]
mod tests;
