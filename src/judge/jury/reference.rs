//! Choosing the program that gives answers, and asking it.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::tool::{Role, Tool, roomy};
use crate::base::{Digest, Error, Result, Verdict, text};
use crate::code::symptoms;
use crate::judge::launcher::{Launcher, Purpose};
use crate::judge::{Judge, Options};
use crate::problem::{Case, Data, Format, Problem, ProgramFile};
use crate::run::engine::{Build, BuildMode, Ending, Engine};

const CHECKED: &str = "references";
const SLOW: Duration = Duration::from_millis(100);

/// How far a problem's solutions are trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trust {
    /// The reference defines the answers. If it does not build, that is an error.
    Blind,
    /// A solution must build here and pass the cases. One that does not is passed over.
    Earned,
}

pub(super) fn choose<'a>(
    engine: &Engine,
    problem: &'a Problem,
    launcher: &Launcher,
    trust: Trust,
) -> Result<Option<Tool<'a>>> {
    let own = problem.reference.as_ref().filter(|_| problem.format == Format::Native);
    let mut passed_over = None;
    for file in problem.solutions() {
        let is_own = own.is_some_and(|own| own.path == file.path);
        let why = match build(engine, problem, launcher, file)? {
            Build::Ready(program) => {
                let is_checked = trust == Trust::Earned;
                match if is_checked { failure(engine, problem, file)? } else { None } {
                    Some(why) => why,
                    None => {
                        if let Some(why) = passed_over {
                            engine.events().warn(format!(
                                "{why}, so {} answers new inputs in its place",
                                file.name
                            ));
                        }
                        return Ok(Some(Tool::new(Role::Reference, file, program, problem)));
                    }
                }
            }
            Build::Unavailable(reason) if is_own && trust == Trust::Blind => {
                return Err(reason.in_file(&file.path));
            }
            Build::Failed(failure) if is_own && trust == Trust::Blind => {
                return Err(Error::problem(format!("it does not compile: {}", failure.message))
                    .in_file(&file.path)
                    .detail(text::head(failure.log.as_bytes(), 20, 200))
                    .fix("mend it, and run the command again"));
            }
            Build::Unavailable(_) if is_own => "has no compiler here".to_owned(),
            Build::Unavailable(_) => continue,
            Build::Failed(_) => "does not compile".to_owned(),
        };
        passed_over.get_or_insert(format!("{} {why}", file.name));
    }
    if let Some(why) = passed_over.filter(|_| trust == Trust::Earned) {
        engine.events().warn(format!("{why}, so it is not asked for the answers to new inputs"));
    }
    Ok(None)
}

fn build(
    engine: &Engine,
    problem: &Problem,
    launcher: &Launcher,
    file: &ProgramFile,
) -> Result<Build> {
    if launcher.adds_code() || problem.build != Default::default() {
        launcher.build(&file.read()?, BuildMode::Plain, Purpose::Experiment)
    } else {
        engine.build_tool(file)
    }
}

/// How a solution fails the problem's cases, as the rest of a sentence. It is given ample time.
fn failure(engine: &Engine, problem: &Problem, file: &ProgramFile) -> Result<Option<String>> {
    let (source, judge) = (file.read()?, Judge::within(engine, problem, roomy(problem.limits))?);
    let key = judge.fingerprint(&source, &Options::default())?;
    if let Some(known) = engine.cache().get(CHECKED, key) {
        return Ok(known);
    }
    let failure = judge.first_failure_of(file, key)?;
    engine.cache().put(CHECKED, key, &failure);
    Ok(failure)
}

impl Judge<'_> {
    /// Slow cases that pass are remembered under `key`, so that a check which a budget cut short
    /// goes on from there the next time.
    fn first_failure_of(&self, file: &ProgramFile, key: Digest) -> Result<Option<String>> {
        let Build::Ready(program) = build(self.engine, self.problem, &self.launcher, file)? else {
            return Ok(Some("does not compile".into()));
        };
        let has_failed = AtomicBool::new(false);
        let failures = self.engine.parallel(&self.problem.cases, |case| {
            let (cache, key) = (self.engine.cache(), Digest::keyed(&case.name).with(key).finish());
            if has_failed.load(Relaxed) || cache.get::<bool>(CHECKED, key).is_some() {
                return Ok(None);
            }
            let result = self.trial_within(&program, case, self.limits)?.result;
            match result.verdict {
                Verdict::Accepted => {
                    if result.cpu_time() > SLOW {
                        cache.put(CHECKED, key, &true);
                    }
                    Ok(None)
                }
                Verdict::JudgeError => Err(Error::harness(format!(
                    "{} could not be judged: {}",
                    file.name, result.message
                ))),
                verdict => {
                    has_failed.store(true, Relaxed);
                    Ok(Some(format!("fails the problem's own cases ({})", verdict.words())))
                }
            }
        })?;
        Ok(failures.into_iter().flatten().next())
    }
}

/// The case with the answer and the written files that `reference` gives for it.
pub(super) fn answer(
    engine: &Engine,
    problem: &Problem,
    launcher: &Launcher,
    reference: &Tool,
    mut case: Case,
) -> Result<Case> {
    let refuse =
        |cause: String, fix: &str| Error::problem(cause).in_file(&reference.file.path).fix(fix);
    let ready = launcher.ready(&reference.program, &case)?.map_err(|why| {
        refuse(
            format!("the call cannot be made on the reference solution: {why}"),
            "correct the call, or the solution",
        )
    })?;
    let invocation = ready.invocation(case.stdin(), reference.limits);
    let run = engine.run(&ready.program, invocation)?;
    let wanted = i32::from(case.settings.exit_status);
    let crashed =
        || symptoms::crash(&ready.program.stderr_of(&run), &ready.program.source).is_some();
    match run.outcome.ending {
        Ending::Exited(status) if status == wanted && (status == 0 || !crashed()) => {}
        Ending::Exited(status) if wanted != 0 && !crashed() => {
            let cause = format!("the reference solution exited with status {status}, not {wanted}");
            return Err(refuse(cause, "correct the case's `exit_status`, or the solution"));
        }
        _ => return Err(reference.failure(&ready.program, &run)),
    }
    let written = |name: &str| {
        run.files.iter().find(|file| file.path == name).map(|it| Data::Bytes(it.bytes.clone()))
    };
    if !case.settings.writes.is_empty() {
        for (name, content) in &mut Arc::make_mut(&mut case.settings).writes {
            *content = written(name).ok_or_else(|| {
                refuse(
                    format!("the reference solution did not write {name}"),
                    "correct the case's `writes`, or the solution",
                )
            })?;
        }
    }
    let output_file = problem.output_file.as_deref().and_then(written);
    case.answer = output_file.unwrap_or_else(|| Data::of(run.stdout.bytes()));
    Ok(case)
}
