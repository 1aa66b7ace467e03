//! Judging for a process that stays: a problem that is kept, and jobs that name it by its digest.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::candidate::Watch;
use super::evidence::START_BYTES;
use super::{Judge, Options, verdict};
use crate::base::{CandidateResult, Digest, Error, Limits, Result, Source, Verdict};
use crate::problem::{Data, Problem};
use crate::run::engine::{Build, Engine};

/// A problem with its limits settled and its digest known. It is cheap to clone and to keep.
#[derive(Clone, Debug)]
pub(crate) struct Prepared {
    problem: Arc<Problem>,
    limits: Limits,
    digest: Digest,
}

/// A request to judge one program. Its cancellation, deadline and events are those of the engine
/// that it is run on; see [`Engine::for_job`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Job {
    /// The [digest](Prepared::digest) of the problem that is meant.
    pub problem: Digest,
    pub source: Source,
    pub options: Options,
}

/// What a program did on an input of its author's own. Nothing in it depends on a secret case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tried {
    /// The verdict and the reason, unless it built and ran to a normal end.
    pub failure: Option<(Verdict, String)>,
    pub compile_log: String,
    /// The first 64 KiB.
    pub stdout: String,
    pub stderr: String,
}

impl Prepared {
    /// Builds the checkers, and measures the time limit unless the problem has one set.
    pub fn new(engine: &Engine, problem: Problem) -> Result<Self> {
        let judge = Judge::new(engine, &problem)?;
        let (limits, digest) = (judge.limits, judge.problem_digest()?);
        drop(judge);
        Ok(Self { problem: problem.into(), limits, digest })
    }

    /// Another machine gets the same if it first sets the settled time limit on its copy.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// A judge on `engine`. Nothing is measured again, and the checkers come from the cache.
    pub fn judge<'a>(&'a self, engine: &'a Engine) -> Result<Judge<'a>> {
        let judge = Judge::within(engine, &self.problem, self.limits)?;
        Ok(Judge { problem_digest: self.digest.into(), ..judge })
    }

    /// A job that is cancelled or past its deadline fails with an interrupt, and has no result.
    pub fn run(&self, engine: &Engine, job: &Job, watch: Watch) -> Result<CandidateResult> {
        if job.problem != self.digest {
            return Err(Error::harness(format!(
                "the job is for another version of {}",
                self.problem.name
            ))
            .fix("submit it again, to judge it on the problem as it is now"));
        }
        self.judge(engine)?.keeping_output().candidate_watched(&job.source, &job.options, watch)
    }
}

impl Judge<'_> {
    /// Runs a program on an input, or on a call where the cases are calls, and compares nothing.
    pub fn try_input(&self, source: &Source, input: &[u8]) -> Result<Tried> {
        let failed = |verdict, why| Tried { failure: Some((verdict, why)), ..Tried::default() };
        let program = match self.build(source)? {
            Build::Ready(program) => program,
            Build::Failed(failure) => {
                return Ok(Tried {
                    compile_log: failure.log,
                    ..failed(Verdict::CompileError, failure.message)
                });
            }
            Build::Unavailable(reason) => return Err(reason),
        };
        let (case, limits) =
            (self.problem.made_up_case("", Data::of(input)), self.limits(&program));
        let ready = match self.launcher.ready(&program, &case)? {
            Ok(ready) => ready,
            Err(why) => return Ok(failed(Verdict::CompileError, why)),
        };
        let run = self.engine.run(&ready.program, ready.invocation(case.stdin(), limits))?;
        let file =
            run.files.iter().find(|file| Some(&file.path) == self.problem.output_file.as_ref());
        let start = |bytes: &[u8]| {
            String::from_utf8_lossy(&bytes[..bytes.len().min(START_BYTES as usize)]).into()
        };
        Ok(Tried {
            failure: verdict::breach(&limits, &run.outcome),
            compile_log: String::new(),
            stdout: file
                .map_or_else(|| start(&run.stdout.head(START_BYTES)), |it| start(&it.bytes)),
            stderr: start(ready.program.stderr_of(&run).as_bytes()),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::*;
    use crate::base::cache::Cache;
    use crate::base::{ByteSize, Cancel, Events, SourceFile};
    use crate::problem::fixture;
    use crate::run::engine::Settings;
    use crate::run::engine::fake::{Fake, Reply};

    const PROBLEM: &str = "== 1.in\n7\n== 1.ans\n7\n";

    fn job(prepared: &Prepared, body: &str) -> Job {
        let code = format!("#include <stdio.h>\n#include <unistd.h>\nint main(void) {{ {body}; }}");
        let source = Source::new("a.c", vec![SourceFile::new("a.c", code)]);
        Job { problem: prepared.digest(), source, options: Options::default() }
    }

    #[test]
    fn a_job_travels_as_json_and_runs_only_on_the_problem_that_it_names() {
        let engine = Fake::new(|run| Reply::prints(&run.stdin)).engine();
        let prepare = |listing: &str| {
            let problem = Problem { name: "p".into(), ..fixture::problem(listing) };
            Prepared::new(&engine, problem).unwrap()
        };
        let text = serde_json::to_string(&job(&prepare(PROBLEM), "")).unwrap();
        let job: Job = serde_json::from_str(&text).unwrap();
        let result = prepare(PROBLEM).run(&engine, &job, &|_, _| {}).unwrap();
        assert_eq!(result.verdict, Verdict::Accepted);
        assert_eq!(serde_json::from_value(serde_json::json!(result)).ok(), Some(result));
        let changed = prepare(&PROBLEM.replace('7', "8")).run(&engine, &job, &|_, _| {});
        assert!(changed.unwrap_err().to_string().contains("another version of p"));
    }

    #[test]
    fn five_thousand_jobs_leave_nothing_behind_and_cancelling_some_spares_the_rest() {
        let cache = Arc::new(Cache::temporary(ByteSize::mib(64)).unwrap());
        let engine = Engine::new(Settings { jobs: Some(2), ..Settings::default() }, cache).unwrap();
        let prepared = Prepared::new(&engine, fixture::problem(PROBLEM)).unwrap();
        let [right, wrong, asleep] =
            ["puts(\"7\")", "puts(\"8\")", "pause()"].map(|it| job(&prepared, it));
        prepared.judge(&engine).unwrap().build(&asleep.source).unwrap();
        let run = |&number: &usize| {
            let (job, cancel, expected) = match number % 50 {
                0 => (&asleep, Cancel::at(Instant::now() + Duration::from_millis(20)), None),
                1..=5 => (&right, Cancel::default(), None),
                6..=15 => (&wrong, Cancel::default(), Some(Verdict::WrongAnswer)),
                _ => (&right, Cancel::default(), Some(Verdict::Accepted)),
            };
            if expected.is_none() && cancel.deadline().is_none() {
                cancel.cancel();
            }
            match prepared.run(&engine.for_job(cancel, Events::default()), job, &|_, _| {}) {
                Ok(result) => assert_eq!(Some(result.verdict), expected, "job {number}"),
                Err(error) => {
                    assert!(error.is_interrupt() && expected.is_none(), "job {number}: {error}")
                }
            }
            Ok(())
        };
        let descriptors = || std::fs::read_dir("/proc/self/fd").unwrap().count();
        let mut counts = Vec::new();
        for round in Vec::from_iter(0..5000).chunks(250) {
            engine.parallel(round, run).unwrap();
            counts.push(descriptors());
        }
        // Other tests open files meanwhile, which can raise a count but never lower one.
        let [early, late] = [&counts[..5], &counts[15..]].map(|it| *it.iter().min().unwrap());
        assert!(late < early + 40, "descriptors grew: {counts:?}");
        assert_eq!(engine.cache().table_size(), 0);
    }
}
