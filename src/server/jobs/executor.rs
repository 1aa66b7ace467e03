//! The judging process: orders come in on one pipe, and reports go out on another, a line each.

use std::collections::VecDeque;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::bundle::{self, LANGUAGES};
use super::message::{FromWorker, Heartbeat, Job, Order, Outcome, ProblemRef, Report, Task};
use crate::base::cache::{Cache, Lease};
use crate::base::{
    Cancel, CaseResult, Digest, Error, Events, Result, check_interrupt, files, lock,
};
use crate::judge::{self, Prepared};
use crate::problem::native::PROBLEMS;
use crate::run::engine::{Engine, Settings};
use crate::tasks::explain::{self, Explainer, Secrecy};

/// Problems that stay loaded, and safe from the trimming of the cache.
const KEPT_PROBLEMS: usize = 32;
const NICENESS: i32 = 5;
/// As much as a main thread has, for the parsers that recurse.
const STACK: usize = 8 << 20;
/// Does the jobs that arrive on `input`, each on a thread of its own, until `input` ends.
pub(crate) fn execute(
    settings: Settings,
    cache: Arc<Cache>,
    input: impl Read + Send + 'static,
    output: impl Write + Send,
) -> Result<()> {
    // Pages go first while the processors are full. A verdict does not suffer from it, since limits
    // are on CPU time and the wall cap allows for waiting. Threads and children inherit it.
    let _ = rustix::process::nice(NICENESS);
    // Our standard error is the server's, where a progress bar has no place.
    let settings = Settings { events: Events::default(), ..settings };
    let languages = settings.workspace.as_deref().and_then(languages_in);
    let engine = Engine::new(settings.clone(), Arc::clone(&cache))?;
    let executor = Executor { engine, languages, settings, cache, kept: Mutex::default() };
    let output = Mutex::new(output);
    let send = |message: &FromWorker| {
        // If nobody is reading, the input ends too.
        let line = serde_json::to_string(message).unwrap_or_default() + "\n";
        let mut output = lock(&output);
        let _ = output.write_all(line.as_bytes()).and_then(|()| output.flush());
    };
    send(&FromWorker::Heartbeat(abilities(&executor.engine)?));

    let (sender, lines) = mpsc::channel();
    thread::spawn(move || {
        BufReader::new(input).lines().try_for_each(|line| sender.send(line)).ok()
    });
    let stop = Cancel::default();
    let work = |Order { id, job, .. }: Order| {
        let tell =
            |report| send(&FromWorker::Report { worker: String::new(), job: id.clone(), report });
        match catch_unwind(AssertUnwindSafe(|| executor.perform(job, &stop, &tell))) {
            Ok(Ok(outcome)) => tell(Report::Done(outcome)),
            // We are being stopped, and whoever sent the job will send it again.
            Ok(Err(error)) if error.is_interrupt() && !error.is_out_of_time() => {}
            Ok(Err(error)) => tell(Report::failed(&error)),
            Err(_) => tell(Report::Crashed),
        }
    };
    thread::scope(|scope| {
        let take_orders = || loop {
            check_interrupt()?;
            let line = match lines.recv_timeout(Duration::from_millis(200)) {
                Ok(line) => line.map_err(Error::harness)?,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            // A line is cut short if our parent was killed while writing it.
            let order = serde_json::from_str(&line).map_err(Error::harness)?;
            let thread = thread::Builder::new().stack_size(STACK);
            thread.spawn_scoped(scope, || work(order)).map_err(Error::harness)?;
        };
        let ended = take_orders();
        stop.cancel();
        ended
    })
}

struct Executor {
    engine: Engine,
    /// The languages.toml that the engine was made with. The file may have been edited since.
    languages: Option<String>,
    settings: Settings,
    cache: Arc<Cache>,
    /// The most recently used is last.
    kept: Mutex<VecDeque<Arc<Kept>>>,
}

/// A problem that is ready to judge on.
struct Kept {
    reference: ProblemRef,
    prepared: Prepared,
    /// The languages.toml that came with it, and an engine that obeys that.
    languages: Option<String>,
    engine: Engine,
    _files: Lease,
}

impl Executor {
    fn perform(&self, job: Job, stop: &Cancel, tell: &(dyn Fn(Report) + Sync)) -> Result<Outcome> {
        let kept = stop.scope(|| self.problem(&job.problem))?;
        let (prepared, engine) =
            (&kept.prepared, kept.engine.for_job(stop.clone(), Events::default()));
        engine.scope(|| match job.task {
            Task::Prepare => Ok(Outcome::Prepared),
            Task::Judge { program } => {
                let job = judge::Job {
                    problem: job.problem.digest,
                    source: program,
                    options: judge::Options::EVERY_CASE,
                };
                let watch =
                    |index, case: &CaseResult| tell(Report::Case { index, verdict: case.verdict });
                Ok(Outcome::Judged(prepared.run(&engine, &job, &watch)?.into()))
            }
            Task::Explain { program, budget } => {
                let options =
                    explain::Options { budget, secrecy: Secrecy::Keep, ..Default::default() };
                let judge = prepared.judge(&engine)?;
                Explainer::with(&judge, options, |explainer| explainer.findings(&program))
                    .map(Outcome::Explained)
            }
            Task::Try { program, input } => Ok(Outcome::Tried(
                prepared.judge(&engine)?.try_input(&program, input.as_bytes())?.into(),
            )),
        })
    }

    fn problem(&self, reference: &ProblemRef) -> Result<Arc<Kept>> {
        self.cache.exclusively(Digest::keyed("kept").with(reference.digest).finish(), || {
            let mut all = lock(&self.kept);
            let position = all.iter().position(|kept| kept.reference == *reference);
            let known = position.and_then(|position| all.remove(position));
            drop(all);
            // Someone may have emptied the cache, and the files are then fetched anew.
            let files = bundle::find(&self.cache, reference.bundle)
                .ok_or_else(|| Error::harness("the problem is no longer in the worker's cache"))?;
            let kept = known.map_or_else(|| self.load(reference, files).map(Arc::new), Ok)?;
            let mut all = lock(&self.kept);
            all.push_back(Arc::clone(&kept));
            if all.len() > KEPT_PROBLEMS {
                all.pop_front();
            }
            Ok(kept)
        })
    }

    fn load(&self, reference: &ProblemRef, files: Lease) -> Result<Kept> {
        let root = files.path();
        let mut problem = crate::problem::load(&root.join(PROBLEMS).join(&reference.entry))?;
        problem.set_time_limit(reference.time_limit);
        problem.limits.memory = reference.memory_limit;
        let languages = languages_in(root);
        let engine = self.engine_for(root, &languages)?;
        let prepared = Prepared::new(&engine, problem)?;
        if prepared.digest() != reference.digest {
            return Err(Error::harness(
                "the worker reads the problem differently; run one version of kibitzer everywhere",
            ));
        }
        Ok(Kept { reference: reference.clone(), prepared, languages, engine, _files: files })
    }

    /// Programs are built as the problem's own workspace says. Engines are shared where they can
    /// be, since only then do their runs take turns on the processors.
    fn engine_for(&self, root: &Path, languages: &Option<String>) -> Result<Engine> {
        if *languages == self.languages {
            return Ok(self.engine.clone());
        }
        if let Some(alike) = lock(&self.kept).iter().find(|kept| kept.languages == *languages) {
            return Ok(alike.engine.clone());
        }
        let settings = Settings { workspace: Some(root.to_owned()), ..self.settings.clone() };
        Engine::new(settings, Arc::clone(&self.cache))
    }
}

fn languages_in(workspace: &Path) -> Option<String> {
    files::read_text(&workspace.join(LANGUAGES)).ok()
}

fn abilities(engine: &Engine) -> Result<Heartbeat> {
    let mut heartbeat = Heartbeat {
        processors: engine.jobs(),
        isolation: engine.isolation().to_string(),
        pace_ms: pace(),
        ..Heartbeat::default()
    };
    let found =
        engine.parallel(engine.languages(), |language| Ok(engine.installed(language).ok()))?;
    for (language, installed) in engine.languages().iter().zip(found) {
        match installed.map(|installed| installed.version.clone().unwrap_or_default()) {
            Some(version) => _ = heartbeat.compilers.insert(language.id.clone(), version),
            None => heartbeat.lacks.push(language.id.clone()),
        }
    }
    Ok(heartbeat)
}

/// The CPU time of a fixed computation, in milliseconds. The least of several tries is taken, since
/// other work on the machine can only add to it.
fn pace() -> f64 {
    let now = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    };
    let mut table = vec![0_u64; 1 << 15];
    let mut once = || {
        let (start, mut state) = (now(), 1_u64);
        for _ in 0..500_000 {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            let cell = &mut table[(state >> 49) as usize];
            *cell = black_box(*cell ^ state);
        }
        now() - start
    };
    (0..9).map(|_| once()).fold(f64::INFINITY, f64::min)
}
