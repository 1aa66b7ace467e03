//! What requesters and workers say to each other, as JSON, through a pipe or through NATS.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::bundle::Bundle;
use crate::base::{
    ByteSize, CandidateResult, Digest, Error, Finding, Limits, Result, Source, TimeSpan, Verdict,
};
use crate::judge::{Judge, Tried};

/// Keys may be added without a new version.
const VERSION: u32 = 1;

/// Every message on the queue.
#[derive(Serialize, Deserialize)]
pub(super) struct Envelope<T> {
    version: u32,
    pub message: Option<T>,
    /// In place of the message: the name under which the object store has the whole envelope.
    pub object: Option<Digest>,
}

impl<T> Envelope<T> {
    pub fn holding(message: T) -> Self {
        Self { version: VERSION, message: Some(message), object: None }
    }

    pub fn naming(object: Digest) -> Self {
        Self { version: VERSION, message: None, object: Some(object) }
    }
}

impl<T: DeserializeOwned> Envelope<T> {
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let unreadable = |error| Error::harness(format!("a message cannot be read: {error}"));
        let stamp: Envelope<serde::de::IgnoredAny> =
            serde_json::from_slice(bytes).map_err(unreadable)?;
        if stamp.version > VERSION {
            return Err(Error::harness(
                "a newer kibitzer is using this queue; run one version on every machine",
            ));
        }
        serde_json::from_slice(bytes).map_err(unreadable)
    }
}

/// Names a job, however often it is sent.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct JobId {
    pub requester: String,
    pub number: u64,
}

/// A job as it is sent to one worker.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub id: JobId,
    /// Whether it is to run with no other job beside it.
    pub alone: bool,
    pub job: Job,
}

#[derive(Serialize, Deserialize)]
pub(in crate::server) struct Job {
    pub problem: ProblemRef,
    pub task: Task,
}

/// Which problem, exactly.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::server) struct ProblemRef {
    pub bundle: Digest,
    /// The problem's folder or package in the bundle.
    pub entry: String,
    /// Settled by the requester, since each worker would measure a time limit of its own.
    pub time_limit: TimeSpan,
    pub memory_limit: ByteSize,
    /// Covers the cases and the rules. A worker that comes to another digest judges nothing.
    pub digest: Digest,
}

impl ProblemRef {
    pub fn new(judge: &Judge<'_>, bundle: &Bundle) -> Result<Self> {
        let Limits { time, memory, .. } = judge.settled_limits();
        Ok(Self {
            bundle: bundle.digest,
            entry: bundle.entry.clone(),
            time_limit: time,
            memory_limit: memory,
            digest: judge.problem_digest()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(in crate::server) enum Task {
    /// Fetch the problem and build its checkers, before anyone waits for that.
    Prepare,
    /// Judge on every case.
    Judge { program: Source },
    /// Find the cause, from nothing secret.
    Explain { program: Source, budget: TimeSpan },
    /// Run on the student's own input.
    Try { program: Source, input: String },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(in crate::server) enum Outcome {
    Prepared,
    Judged(Box<CandidateResult>),
    Explained(Vec<Finding>),
    Tried(Box<Tried>),
    /// The fault of the machine or the problem, never of the program.
    Failed {
        reason: String,
    },
}

impl Outcome {
    /// Whether it says nothing about the program, so that another try may do better.
    pub(super) fn is_failure(&self) -> bool {
        match self {
            Self::Judged(result) => result.score.is_none(),
            other => matches!(other, Self::Failed { .. }),
        }
    }

    /// The result of judging `program`, which is a judge error if the job was given up.
    pub fn into_result(self, program: &Source) -> CandidateResult {
        match self {
            Self::Judged(result) => *result,
            Self::Failed { reason } => {
                CandidateResult::unjudged(program, &format!("it was not judged: {reason}"))
            }
            _ => CandidateResult::unjudged(program, "the worker answered another question"),
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum FromWorker {
    Heartbeat(Heartbeat),
    Report { worker: String, job: JobId, report: Report },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Report {
    /// One case is finished. `index` is its place among the problem's.
    Case {
        index: usize,
        verdict: Verdict,
    },
    Done(Outcome),
    /// The judging process ended while it had this job.
    Crashed,
}

impl Report {
    pub fn failed(error: &Error) -> Self {
        Self::Done(Outcome::Failed { reason: error.headline() })
    }
}

/// What a worker says every second: that it is alive, what it can do, and what it is doing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Heartbeat {
    pub worker: String,
    pub name: String,
    pub processors: usize,
    pub isolation: String,
    /// The version of each language that it has, by the language's id.
    pub compilers: BTreeMap<String, String>,
    /// The languages that it knows and does not have. A workspace may define others.
    pub lacks: Vec<String>,
    /// The CPU time of a fixed computation.
    pub pace_ms: f64,
    pub jobs: Vec<JobId>,
    /// It is shutting down.
    pub leaving: bool,
}

impl Heartbeat {
    pub fn takes(&self, language: &str) -> bool {
        self.lacks.iter().all(|lacking| lacking != language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each line of the file is an envelope that this release sent.
    fn frozen(lines: &str) -> impl Iterator<Item = &[u8]> {
        assert!(lines.lines().count() >= 4);
        lines.lines().map(str::as_bytes)
    }

    #[test]
    fn the_frozen_messages_are_still_read() {
        for line in frozen(include_str!("../../../tests/frozen/server/orders.jsonl")) {
            let envelope = Envelope::<Order>::read(line).unwrap();
            assert!(envelope.message.is_some() != envelope.object.is_some());
        }
        for line in frozen(include_str!("../../../tests/frozen/server/reports.jsonl")) {
            assert!(Envelope::<FromWorker>::read(line).unwrap().message.is_some());
        }
    }

    #[test]
    fn a_later_version_is_refused_by_name() {
        let error = Envelope::<Order>::read(br#"{"version": 2, "message": {"new": 1}}"#).err();
        assert!(error.unwrap().headline().contains("newer kibitzer"));
    }
}
