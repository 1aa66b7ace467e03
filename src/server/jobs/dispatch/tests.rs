use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use super::*;
use crate::base::Error;

/// A request that notes how it ended.
#[derive(Default)]
struct Probe(Mutex<Vec<String>>);

impl Request for Probe {
    fn job(&self) -> Result<(Job, Arc<Bundle>)> {
        Err(Error::harness("these tests send nothing"))
    }

    fn hear(&self, news: News) {
        if let News::Done { outcome, worker } = news {
            let ending = if outcome.is_failure() { "failed" } else { "done" };
            lock(&self.0).push(format!("{ending} on {worker}"));
        }
    }
}

struct Rig {
    dispatcher: Dispatcher,
    now: Instant,
    links: HashMap<&'static str, UnboundedReceiver<Dispatch>>,
}

impl Rig {
    fn new() -> Self {
        Self { dispatcher: Dispatcher::new("r".into()), now: Instant::now(), links: HashMap::new() }
    }

    /// A worker with one processor and no Java.
    fn beat(&mut self, worker: &'static str, jobs: &[&JobId]) {
        let heartbeat = Heartbeat {
            worker: worker.into(),
            name: worker.into(),
            processors: 1,
            lacks: vec!["java".into()],
            jobs: jobs.iter().copied().cloned().collect(),
            ..Heartbeat::default()
        };
        let link = || {
            let (sender, receiver) = unbounded_channel();
            self.links.insert(worker, receiver);
            sender
        };
        self.dispatcher.heartbeat(heartbeat, link, self.now);
    }

    fn add(&self, priority: Priority, owner: &str, language: &str) -> Arc<Probe> {
        let probe = Arc::new(Probe::default());
        let (owner, language) = (owner.into(), language.into());
        self.dispatcher.add(Ticket { request: probe.clone(), priority, owner, language }, self.now);
        probe
    }

    fn sent(&mut self, worker: &str) -> Vec<Dispatch> {
        std::iter::from_fn(|| self.links.get_mut(worker)?.try_recv().ok()).collect()
    }

    fn numbers(&mut self, worker: &str) -> Vec<u64> {
        self.sent(worker).iter().map(|sent| sent.id.number).collect()
    }

    fn report(&self, worker: &str, number: u64, report: Report) {
        self.dispatcher.report(worker, &id(number), report, self.now);
    }
}

fn id(number: u64) -> JobId {
    JobId { requester: "r".into(), number }
}

const DONE: Report = Report::Done(Outcome::Prepared);

#[test]
fn verdicts_go_first_and_one_student_does_not_hold_up_another() {
    let mut rig = Rig::new();
    rig.add(Priority::Explanation, "cy", "c");
    for owner in ["ann", "ann", "ann", "bob"] {
        rig.add(Priority::Verdict, owner, "c");
    }
    rig.beat("w", &[]);
    assert_eq!(rig.numbers("w"), [2, 5]);
    [2, 5, 3].into_iter().for_each(|number| rig.report("w", number, DONE));
    assert_eq!(rig.numbers("w"), [3, 4]);
    rig.report("w", 4, DONE);
    assert_eq!(rig.numbers("w"), [1]);
    // The explanation that is under way keeps no verdict waiting.
    rig.add(Priority::Verdict, "ann", "c");
    assert_eq!(rig.numbers("w"), [6]);
}

#[test]
fn a_silent_workers_job_goes_to_another_and_has_one_outcome() {
    let mut rig = Rig::new();
    rig.beat("cut-off", &[]);
    let probe = rig.add(Priority::Verdict, "ann", "c");
    assert_eq!(rig.numbers("cut-off"), [1]);
    rig.now += PATIENCE;
    rig.beat("other", &[]);
    assert_eq!(rig.numbers("other"), [1]);
    ["cut-off", "other", "other"].into_iter().for_each(|worker| rig.report(worker, 1, DONE));
    assert_eq!(*lock(&probe.0), ["done on other"]);
}

#[test]
fn a_job_is_sent_again_only_if_its_worker_does_not_list_it() {
    let mut rig = Rig::new();
    rig.beat("w", &[]);
    rig.add(Priority::Verdict, "ann", "c");
    rig.add(Priority::Verdict, "bob", "c");
    assert_eq!(rig.numbers("w"), [1, 2]);
    for _ in 0..2 {
        rig.now += PATIENCE / 2;
        rig.beat("w", &[&id(1)]);
    }
    assert_eq!(rig.numbers("w"), [2]);
}

#[test]
fn a_job_that_crashes_three_workers_is_given_up() {
    let mut rig = Rig::new();
    rig.beat("w", &[]);
    let probe = rig.add(Priority::Verdict, "ann", "c");
    (0..3).for_each(|_| rig.report("w", 1, Report::Crashed));
    let alone: Vec<_> = rig.sent("w").iter().map(|sent| sent.alone).collect();
    assert_eq!(alone, [false, true, true]);
    assert_eq!(*lock(&probe.0), ["failed on w"]);
}

#[test]
fn a_job_that_failed_is_tried_on_another_worker() {
    let mut rig = Rig::new();
    rig.beat("broken", &[]);
    let probe = rig.add(Priority::Verdict, "ann", "c");
    rig.beat("sound", &[]);
    rig.report("broken", 1, Report::failed(&Error::harness("the disk is full")));
    assert_eq!((rig.numbers("broken"), rig.numbers("sound")), (vec![1], vec![1]));
    rig.report("sound", 1, DONE);
    assert_eq!(*lock(&probe.0), ["done on sound"]);
}

#[test]
fn programs_that_loop_do_not_stop_the_class() {
    let mut rig = Rig::new();
    rig.beat("w", &[]);
    for owner in ["ann", "ann", "bob", "cy"] {
        rig.add(Priority::Verdict, owner, "c");
    }
    assert_eq!(rig.numbers("w"), [1, 3]);
    rig.now += Duration::from_secs(4);
    rig.beat("w", &[&id(1), &id(3)]);
    assert_eq!(rig.numbers("w"), [4]);
}

#[test]
fn a_language_that_no_worker_has_waits_and_is_named() {
    let mut rig = Rig::new();
    rig.beat("w", &[]);
    rig.add(Priority::Verdict, "ann", "java");
    rig.add(Priority::Verdict, "ann", "c");
    assert_eq!(rig.numbers("w"), [2]);
    assert_eq!(Vec::from_iter(rig.dispatcher.status(rig.now).lacking), ["java"]);
}
