//! The queue and the workers at one moment, for the teacher's page and for Prometheus.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::time::Duration;

use serde::Serialize;

use super::fair::Priority;
use super::message::Heartbeat;

/// A worker is flagged if it takes this many times as long as the fastest. Time limits usually
/// leave a margin of two, so verdicts begin to depend on the worker not far above this.
const SLOW: f64 = 1.5;
/// The upper bounds of the histogram of waiting times, in seconds.
const BUCKETS: [f64; 8] = [0.01, 0.1, 0.5, 2.0, 10.0, 30.0, 120.0, 600.0];

#[derive(Default, Serialize)]
pub(in crate::server) struct Status {
    pub workers: Vec<WorkerStatus>,
    pub running: usize,
    pub verdicts: usize,
    pub rejudgings: usize,
    pub explanations: usize,
    /// Of the verdicts that are waiting now.
    pub longest_wait_seconds: f64,
    /// The languages of waiting jobs that no worker would take.
    pub lacking: BTreeSet<String>,
    waits: Waits,
}

#[derive(Serialize)]
pub(in crate::server) struct WorkerStatus {
    pub name: String,
    processors: usize,
    isolation: String,
    compilers: BTreeMap<String, String>,
    running: usize,
    finished: u64,
    #[serde(skip)]
    pace: f64,
    /// How many times as long as the fastest worker it takes.
    pub slowdown: f64,
    pub slow: bool,
}

/// How long verdicts have waited for a worker.
#[derive(Clone, Default, Serialize)]
pub(super) struct Waits {
    count: u64,
    seconds: f64,
    #[serde(skip)]
    within: [u64; BUCKETS.len()],
}

impl Waits {
    pub fn add(&mut self, wait: Duration) {
        let seconds = wait.as_secs_f64();
        self.count += 1;
        self.seconds += seconds;
        for (count, bound) in self.within.iter_mut().zip(BUCKETS) {
            *count += u64::from(seconds <= bound);
        }
    }
}

impl WorkerStatus {
    pub(super) fn new(heartbeat: &Heartbeat, running: usize, finished: u64) -> Self {
        Self {
            name: heartbeat.name.clone(),
            processors: heartbeat.processors,
            isolation: heartbeat.isolation.clone(),
            compilers: heartbeat.compilers.clone(),
            running,
            finished,
            pace: heartbeat.pace_ms.max(f64::MIN_POSITIVE),
            slowdown: 1.0,
            slow: false,
        }
    }
}

impl Status {
    pub(super) fn new(mut workers: Vec<WorkerStatus>, running: usize, waits: Waits) -> Self {
        let fastest = workers.iter().map(|worker| worker.pace).fold(f64::INFINITY, f64::min);
        for worker in &mut workers {
            worker.slowdown = (10.0 * worker.pace / fastest).round() / 10.0;
            worker.slow = worker.slowdown >= SLOW;
        }
        Self { workers, running, waits, ..Self::default() }
    }

    /// Counts a waiting job.
    pub(super) fn count(&mut self, priority: Priority, wait: Duration, lacking: Option<&str>) {
        match priority {
            Priority::Verdict => {
                self.verdicts += 1;
                self.longest_wait_seconds = self.longest_wait_seconds.max(wait.as_secs_f64());
            }
            Priority::Rejudging => self.rejudgings += 1,
            Priority::Explanation => self.explanations += 1,
        }
        self.lacking.extend(lacking.map(str::to_owned));
    }

    /// What whoever runs the workers should be told.
    pub fn troubles(&self) -> Vec<String> {
        if self.workers.is_empty() {
            let trouble = "no worker is alive, so nothing is being judged; programs wait for one";
            return vec![trouble.to_owned()];
        }
        let lacking = (self.lacking.iter())
            .map(|language| format!("no worker has {language}, so programs in it are waiting"));
        let slow = self.workers.iter().filter(|worker| worker.slow).map(|worker| {
            format!(
                "worker {} takes {} times as long as the fastest, so a verdict may depend on it",
                worker.name, worker.slowdown
            )
        });
        lacking.chain(slow).collect()
    }

    /// In Prometheus's text format.
    pub fn metrics(&self) -> String {
        let mut text = String::new();
        let mut family = |name: &str, kind: &str, help: &str, samples: &[(String, f64)]| {
            let _ = writeln!(text, "# HELP kibitzer_{name} {help}\n# TYPE kibitzer_{name} {kind}");
            for (suffix, value) in samples {
                let _ = writeln!(text, "kibitzer_{name}{suffix} {value}");
            }
        };
        let depths = [
            ("verdict", self.verdicts),
            ("rejudging", self.rejudgings),
            ("explanation", self.explanations),
        ];
        let depths = depths.map(|(kind, depth)| (format!("{{kind=\"{kind}\"}}"), depth as f64));
        family("queue_depth", "gauge", "Jobs that wait for a worker.", &depths);
        let slow = self.workers.iter().filter(|worker| worker.slow).count();
        for (name, help, value) in [
            ("jobs_running", "Jobs that workers hold.", self.running as f64),
            ("workers", "Workers that are alive.", self.workers.len() as f64),
            ("slow_workers", "Workers much slower than the fastest.", slow as f64),
            (
                "longest_wait_seconds",
                "The age of the oldest waiting verdict.",
                self.longest_wait_seconds,
            ),
        ] {
            family(name, "gauge", help, &[(String::new(), value)]);
        }
        let Waits { count, seconds, within } = self.waits;
        let bounds = BUCKETS.iter().map(f64::to_string).chain(["+Inf".to_owned()]);
        let buckets = bounds.zip(within.into_iter().chain([count]));
        let buckets = buckets.map(|(bound, n)| (format!("_bucket{{le=\"{bound}\"}}"), n as f64));
        let totals = [("_sum".to_owned(), seconds), ("_count".to_owned(), count as f64)];
        let samples: Vec<_> = buckets.chain(totals).collect();
        family("wait_seconds", "histogram", "How long verdicts waited for a worker.", &samples);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_much_slower_worker_is_flagged() {
        let worker =
            |pace_ms| WorkerStatus::new(&Heartbeat { pace_ms, ..Heartbeat::default() }, 0, 0);
        let status = Status::new([12.0, 10.0, 25.0].map(worker).into(), 0, Waits::default());
        let flags: Vec<_> = status.workers.iter().map(|one| (one.slowdown, one.slow)).collect();
        assert_eq!(flags, [(1.2, false), (1.0, false), (2.5, true)]);
        assert!(status.metrics().contains("\nkibitzer_slow_workers 1\n"));
    }
}
