//! Keeping a judging process alive.
//!
//! Students' source is parsed by C code, outside the sandbox. That happens only in a child process,
//! so a crash or an endless loop there costs a restart, and never the pages or the queue.

use std::collections::{HashMap, VecDeque};
use std::ffi::OsString;
use std::io;
use std::process::Stdio;
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, Command};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::load;
use super::message::{FromWorker, Heartbeat, JobId, Order, Report};
use crate::base::{Events, Result, check_interrupt};
use crate::server::token::random_hex;

const HEARTBEAT: Duration = Duration::from_secs(1);
const RESTART_PAUSE: Duration = Duration::from_millis(500);
/// A process is taken to be stuck if one of its jobs says nothing for this long.
const STUCK: Duration = Duration::from_secs(600);

/// The arguments that make this executable a judging process.
#[derive(Clone)]
pub(crate) struct WorkerCommand(pub Vec<OsString>);

/// Starts the process. It is stopped when the sender is dropped.
pub(super) fn start(
    command: WorkerCommand,
    identity: Identity,
    events: Events,
) -> (UnboundedSender<Order>, UnboundedReceiver<FromWorker>) {
    let (order_sender, orders) = unbounded_channel();
    let (messages, message_receiver) = unbounded_channel();
    let (backlog, running) = Default::default();
    let supervisor = Supervisor { command, identity, orders, messages, backlog, running };
    tokio::spawn(supervisor.run(events));
    (order_sender, message_receiver)
}

/// What a worker is called. It stays the same when its process is restarted.
#[derive(Clone)]
pub(super) struct Identity {
    /// Random, and fit for a NATS subject.
    pub id: String,
    pub name: String,
}

impl Identity {
    pub fn new(name: Option<String>) -> Result<Self> {
        let host = || rustix::system::uname().nodename().to_string_lossy().into_owned();
        let name = name.unwrap_or_else(|| format!("{}-{}", host(), std::process::id()));
        Ok(Self { id: random_hex(16)?, name })
    }
}

struct Supervisor {
    command: WorkerCommand,
    identity: Identity,
    orders: UnboundedReceiver<Order>,
    messages: UnboundedSender<FromWorker>,
    /// Several requesters may each send as many jobs as there are slots.
    backlog: VecDeque<Order>,
    running: HashMap<JobId, Started>,
}

struct Started {
    alone: bool,
    heard: Instant,
}

impl Supervisor {
    async fn run(mut self, events: Events) {
        while let Err(error) = self.supervise().await {
            if check_interrupt().is_err() {
                return;
            }
            events.warn(format!("the judging process is restarted: {error}"));
            for job in std::mem::take(&mut self.running).into_keys() {
                let worker = self.identity.id.clone();
                self.send(FromWorker::Report { worker, job, report: Report::Crashed });
            }
            tokio::time::sleep(RESTART_PAUSE).await;
        }
    }

    fn send(&self, message: FromWorker) {
        let _ = self.messages.send(message);
    }

    fn spawn(&self) -> io::Result<Child> {
        // This name still means our own version after the file has been replaced by an upgrade.
        let mut command = Command::new("/proc/self/exe");
        command.arg0("kibitzer").args(&self.command.0);
        // In a group of its own, it is stopped by us and not by the terminal's Ctrl-C.
        command.process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
    }

    /// Runs one process until no more orders can come, or until it fails.
    async fn supervise(&mut self) -> io::Result<()> {
        let mut child = self.spawn()?;
        let ended = self.converse(&mut child).await;
        if ended.is_err() {
            let _ = child.kill().await;
        }
        ended
    }

    async fn converse(&mut self, child: &mut Child) -> io::Result<()> {
        let (Some(mut input), Some(output)) = (child.stdin.take(), child.stdout.take()) else {
            return Err(io::Error::other("it has no pipes"));
        };
        let mut lines = BufReader::new(output).lines();
        let mut abilities: Option<Heartbeat> = None;
        let mut clock = tokio::time::interval(HEARTBEAT);
        clock.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        loop {
            tokio::select! {
                order = self.orders.recv() => match order {
                    Some(order) if self.held().any(|id| *id == order.id) => {}
                    Some(order) => self.backlog.push_back(order),
                    None => return Ok(()),
                },
                line = lines.next_line() => {
                    let Some(line) = line? else {
                        return Err(io::Error::other(format!("it ended with {}", child.wait().await?)));
                    };
                    match serde_json::from_str(&line)? {
                        FromWorker::Heartbeat(first) => self.beat(abilities.insert(first)),
                        FromWorker::Report { job, report, .. } => self.pass_on(job, report),
                    }
                }
                _ = clock.tick() => {
                    if self.running.values().any(|job| job.heard.elapsed() > STUCK) {
                        return Err(io::Error::other("a job is stuck"));
                    }
                    abilities.iter().for_each(|abilities| self.beat(abilities));
                }
            }
            if let Some(abilities) = &abilities {
                self.start_jobs(abilities, &mut input).await?;
            }
        }
    }

    fn held(&self) -> impl Iterator<Item = &JobId> {
        self.running.keys().chain(self.backlog.iter().map(|order| &order.id))
    }

    fn beat(&self, abilities: &Heartbeat) {
        let Identity { id: worker, name } = self.identity.clone();
        let jobs = self.held().cloned().collect();
        self.send(FromWorker::Heartbeat(Heartbeat { worker, name, jobs, ..abilities.clone() }));
    }

    fn pass_on(&mut self, job: JobId, report: Report) {
        match (&report, self.running.get_mut(&job)) {
            (Report::Case { .. }, Some(started)) => started.heard = Instant::now(),
            _ => _ = self.running.remove(&job),
        }
        self.send(FromWorker::Report { worker: self.identity.id.clone(), job, report });
    }

    /// A job that may have crashed a process runs alone, so that the next crash blames no other.
    async fn start_jobs(&mut self, abilities: &Heartbeat, to: &mut ChildStdin) -> io::Result<()> {
        let slots = load::capacity(abilities);
        while let Some(order) = self.backlog.pop_front_if(|next| {
            let needs_solitude = next.alone || self.running.values().any(|job| job.alone);
            self.running.len() < if needs_solitude { 1 } else { slots }
        }) {
            let mut line = serde_json::to_vec(&order)?;
            line.push(b'\n');
            self.running.insert(order.id, Started { alone: order.alone, heard: Instant::now() });
            to.write_all(&line).await?;
        }
        Ok(())
    }
}
