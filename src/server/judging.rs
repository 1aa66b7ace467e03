//! From a recorded submission to its recorded result and explanation.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::{oneshot, watch};

use super::app::{App, Progress, Stage};
use super::jobs::bundle::Bundle;
use super::jobs::dispatch::{News, Request, Ticket};
use super::jobs::fair::Priority;
use super::jobs::message::{Job, Outcome, Task};
use super::limits::Counted;
use super::offered::Offered;
use super::person::Person;
use super::site::Site;
use super::store::{NewResult, Results, Store, Submission, Summary};
use crate::base::{Result, Source, lock};
use crate::tasks::course::ScoreBy;
use crate::tasks::explain;

const WRITE_RETRY: Duration = Duration::from_secs(2);
/// How many problems a worker fetches when it joins. It fetches the others as they are needed.
const WARM_PROBLEMS: usize = 8;

/// Queues whatever the database shows to be unfinished and is not in the queue already.
pub(super) fn resume(app: &Arc<App>) -> Result<()> {
    let site = app.site();
    app.dispatcher.warm_up_with(warm_up(&site));
    for Summary { submission, grade } in app.store.unfinished()? {
        let priority = if grade.is_some() { Priority::Explanation } else { Priority::Verdict };
        let counted = grade.is_none().then(|| app.unfinished.add(&submission.person, usize::MAX));
        enqueue(app, submission, priority, counted.flatten());
    }
    let awaiting = app.store.awaiting_proposals()?;
    for assignment in app.store.rejudgings()? {
        for summary in app.store.in_assignment(&assignment, Results::Proposed)? {
            if is_outdated(&summary, &site) || awaiting.contains(&summary.submission.number) {
                enqueue(app, summary.submission, Priority::Rejudging, None);
            }
        }
    }
    Ok(())
}

/// Whether a result is of an earlier version of its problem, or is a judge error.
pub(super) fn is_outdated(Summary { submission, grade }: &Summary, site: &Site) -> bool {
    let current = site.problems.get(&submission.problem).map(|offered| offered.graded.digest);
    grade.as_ref().zip(current).is_some_and(|(grade, current)| {
        grade.version != current || grade.score(ScoreBy::Problem).is_none()
    })
}

/// `counted` is held until there is a result. A submission whose problem is not on offer stays
/// in the database, and is queued if the problem comes back.
pub(super) fn enqueue(
    app: &Arc<App>,
    submission: Submission,
    priority: Priority,
    counted: Option<Counted>,
) {
    let Some(offered) = app.site().problems.get(&submission.problem).cloned() else { return };
    let progress = if priority == Priority::Rejudging {
        if !lock(&app.rejudging).insert(submission.number) {
            return;
        }
        None
    } else {
        let stage = if priority == Priority::Verdict { Stage::Queued } else { Stage::Explaining };
        let mut live = lock(&app.live);
        let Entry::Vacant(slot) = live.entry(submission.number) else { return };
        Some(slot.insert(watch::Sender::new(Progress { stage, cases: Vec::new() })).clone())
    };
    let (app, offered) = (Arc::clone(app), Mutex::new(offered));
    Pending { app, submission, priority, offered, progress, counted: counted.into() }.queue();
}

/// One job for one submission.
struct Pending {
    app: Arc<App>,
    submission: Submission,
    priority: Priority,
    /// The version of the problem that it was last sent with.
    offered: Mutex<Arc<Offered>>,
    progress: Option<watch::Sender<Progress>>,
    counted: Mutex<Option<Counted>>,
}

impl Request for Pending {
    fn job(&self) -> Result<(Job, Arc<Bundle>)> {
        let program = self.app.store.program(&self.submission)?;
        let task = match self.priority {
            Priority::Explanation => {
                Task::Explain { program, budget: explain::Options::default().budget }
            }
            _ => Task::Judge { program },
        };
        let mut offered = lock(&self.offered);
        if let Some(current) = self.app.site().problems.get(&self.submission.problem) {
            *offered = Arc::clone(current);
        }
        Ok(offered.job(task))
    }

    fn hear(&self, news: News) {
        let progress = self.progress.as_ref().filter(|_| self.priority == Priority::Verdict);
        match (news, progress) {
            (News::Done { outcome, worker }, _) => {
                _ = tokio::spawn(self.successor(self.priority).finish(outcome, worker));
            }
            (News::Started, Some(progress)) => {
                let cases = vec![None; lock(&self.offered).graded.cases.len()];
                progress.send_replace(Progress { stage: Stage::Running, cases });
            }
            (News::Case { index, verdict }, Some(progress)) => progress.send_modify(|progress| {
                progress.cases.get_mut(index).into_iter().for_each(|case| *case = Some(verdict));
            }),
            (News::Requeued, Some(progress)) => _ = progress.send_replace(Progress::default()),
            (_, None) => {}
        }
    }
}

impl Pending {
    fn queue(self) {
        let dispatcher = Arc::clone(&self.app.dispatcher);
        let Submission { person, language, .. } = &self.submission;
        let (owner, language, priority) = (person.to_string(), language.clone(), self.priority);
        dispatcher
            .add(Ticket { request: Arc::new(self), priority, owner, language }, Instant::now());
    }

    /// Carries on with the same submission, and takes over its place in the tally.
    fn successor(&self, priority: Priority) -> Self {
        Self {
            app: Arc::clone(&self.app),
            submission: self.submission.clone(),
            priority,
            offered: Arc::clone(&lock(&self.offered)).into(),
            progress: self.progress.clone(),
            counted: lock(&self.counted).take().into(),
        }
    }

    async fn finish(self, outcome: Outcome, worker: String) {
        let number = self.submission.number;
        if let Outcome::Failed { reason } = &outcome {
            self.app.events.warn(format!("gave up on submission {}: {reason}", self.submission.id));
        }
        if self.priority == Priority::Explanation {
            let findings = if let Outcome::Explained(found) = outcome { found } else { Vec::new() };
            self.persist(move |store| store.record_findings(number, &findings)).await;
        } else {
            let new = self.new_result(outcome, worker);
            let needs_explaining = new.result.needs_explaining();
            self.persist(move |store| store.record(&new)).await;
            lock(&self.counted).take();
            if needs_explaining && let Some(progress) = &self.progress {
                progress.send_modify(|progress| progress.stage = Stage::Explaining);
                return self.successor(Priority::Explanation).queue();
            }
        }
        match self.priority {
            Priority::Rejudging => _ = lock(&self.app.rejudging).remove(&number),
            _ => _ = lock(&self.app.live).remove(&number),
        }
        self.app.changes.send_replace(());
    }

    fn new_result(&self, outcome: Outcome, worker: String) -> NewResult {
        let graded = &lock(&self.offered).graded;
        let unread = |_| Source::new(&self.submission.id, Vec::new());
        let program = self.app.store.program(&self.submission).unwrap_or_else(unread);
        let mut result = outcome.into_result(&program);
        result.bound_outputs();
        let is_proposal = self.priority == Priority::Rejudging;
        NewResult {
            submission: self.submission.number,
            kind: if is_proposal { Results::Proposed } else { Results::InForce },
            version: graded.digest,
            cases: graded.cases.clone(),
            worker,
            result,
        }
    }

    /// A full disk delays a result, and does not lose it.
    async fn persist(&self, write: impl Fn(&Store) -> Result<()> + Send + Sync + 'static) {
        let (write, mut has_warned) = (Arc::new(write), false);
        loop {
            let write = Arc::clone(&write);
            let Err(error) = self.app.write(move |store| write(store)).await else { return };
            if !std::mem::replace(&mut has_warned, true) {
                self.app
                    .events
                    .warn(format!("a result waits to be recorded: {}", error.headline()));
            }
            tokio::time::sleep(WRITE_RETRY).await;
        }
    }
}

/// Runs a program on its author's own input. Nothing is recorded.
pub(super) fn try_out(
    app: &App,
    person: &Person,
    offered: Arc<Offered>,
    (program, language): (Source, String),
    input: String,
) -> oneshot::Receiver<Outcome> {
    let (sender, outcome) = oneshot::channel();
    let request = Arc::new(TrialRun { offered, program, input, sender: Some(sender).into() });
    let ticket =
        Ticket { request, priority: Priority::Verdict, owner: person.to_string(), language };
    app.dispatcher.add(ticket, Instant::now());
    outcome
}

struct TrialRun {
    offered: Arc<Offered>,
    program: Source,
    input: String,
    sender: Mutex<Option<oneshot::Sender<Outcome>>>,
}

impl Request for TrialRun {
    fn job(&self) -> Result<(Job, Arc<Bundle>)> {
        Ok(self.offered.job(Task::Try { program: self.program.clone(), input: self.input.clone() }))
    }

    fn hear(&self, news: News) {
        if let News::Done { outcome, .. } = news
            && let Some(sender) = lock(&self.sender).take()
        {
            let _ = sender.send(outcome);
        }
    }

    fn is_wanted(&self) -> bool {
        lock(&self.sender).as_ref().is_some_and(|sender| !sender.is_closed())
    }
}

/// The problems that students are likeliest to be working on: those of the latest open assignments.
fn warm_up(site: &Site) -> Vec<Arc<dyn Request>> {
    let now = jiff::Timestamp::now();
    let open = site.assignments.iter().rev().filter(|one| one.schedule.accepts("", now));
    let offered =
        open.flat_map(|one| &one.problems).filter_map(|(name, _)| site.problems.get(name));
    offered.take(WARM_PROBLEMS).map(|offered| Arc::clone(offered) as _).collect()
}

/// A problem by itself asks only to be prepared.
impl Request for Offered {
    fn job(&self) -> Result<(Job, Arc<Bundle>)> {
        Ok(self.job(Task::Prepare))
    }

    fn hear(&self, _: News) {}
}
