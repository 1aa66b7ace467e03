//! Crashes, and what the runtime or a sanitizer said of them.

use super::capacity;
use crate::base::{Finding, FindingKind, Result, Standing, text};
use crate::code::probes::indexes;
use crate::code::symptoms::{self, Cause, Crash};
use crate::tasks::explain::conclusion::{Conclusion, named};
use crate::tasks::explain::counterexample::Counterexample;
use crate::tasks::explain::failure::{Failure, Symptom};
use crate::tasks::explain::runner::Runner;

/// A crash that names its line needs no other build.
pub(super) fn with_a_line<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let is_plain = small.failure.symptom.is_placed() && small.scenarios.is_none();
    if is_plain { any(program, small) } else { Ok(None) }
}

pub(super) fn any<'a>(
    program: &Runner<'a>,
    small: &Counterexample,
) -> Result<Option<Conclusion<'a>>> {
    let failure = &small.failure;
    if !matches!(failure.symptom, Symptom::Report(..) | Symptom::Death) {
        return Ok(None);
    }
    let Some(crash) = &failure.crash else { return Ok(Some(unreported(small))) };
    let crash = with_index(program, failure, crash)?.unwrap_or_else(|| crash.clone());
    let mut conclusion = as_reported(small, &crash);
    let finding = &mut conclusion.finding;
    tell_luck(program, failure, finding)?;
    match &crash.cause {
        Cause::Overrun(overrun) => {
            conclusion.is_cured = capacity::advise(program, small, &crash, overrun, finding)?;
            conclusion.identity = capacity::identity(overrun).unwrap_or(conclusion.identity);
        }
        Cause::Recursion { .. } => recursion(program, failure, finding),
        Cause::Known { .. } => {}
    }
    Ok(Some(conclusion))
}

/// Says so if an ordinary build gets away with the fault.
pub(super) fn tell_luck(program: &Runner, failure: &Failure, finding: &mut Finding) -> Result<()> {
    if failure.mode != program.judged() && program.run(program.judged(), &failure.case)?.is_none() {
        finding.observe(
            "a build with extra checks (a sanitizer) caught this. Without them the answer to this \
             input is right, but only by luck",
        );
    }
    Ok(())
}

/// Just what the report says.
pub(super) fn as_reported<'a>(small: &Counterexample, crash: &Crash) -> Conclusion<'a> {
    let mut finding = Finding::new(crash.kind, &crash.message).at(crash.place.clone());
    finding.guesses.extend(crash.advice.map(str::to_owned));
    finding.mistake = Some(crash.cause.name());
    // A sum that is too wide for its type overflows on whichever line it grows.
    let is_one_fault = crash.kind == FindingKind::IntegerOverflow;
    Conclusion {
        identity: if is_one_fault { String::new() } else { crash.summary.clone() },
        ..Conclusion::new(Standing::Cause, finding, small)
    }
}

/// The crash told again with its index and size, where the runtime left them out.
fn with_index(program: &Runner, failure: &Failure, crash: &Crash) -> Result<Option<Crash>> {
    let Cause::Overrun(overrun) = &crash.cause else { return Ok(None) };
    // GCC lets the index just past the end through when a whole struct is assigned to it.
    let is_late = overrun.writes && overrun.index == overrun.size.map(|size| i128::from(size) + 1);
    let place = crash.place.as_ref().filter(|_| overrun.index.is_none() || is_late);
    let probe = place.and_then(|place| indexes::checking(program.tree(&place.file)?, place));
    let Some((place, probe)) = place.zip(probe) else { return Ok(None) };
    let checking = program.beside(program.source.with_file(probe));
    let notes = checking.probe(failure.mode, &failure.case, program.limits.time)?.notes;
    Ok(indexes::report(place, &notes).and_then(|report| symptoms::crash(&report, &program.source)))
}

fn recursion(program: &Runner, failure: &Failure, finding: &mut Finding) {
    let Some(tree) = program.main_tree() else { return };
    let functions = tree.recursive_functions();
    let line = finding.place.as_ref().map_or(usize::MAX, |place| place.line);
    let Some(function) = functions.iter().rfind(|function| function.node.line() <= line) else {
        return finding.guess("a very large local array can fill the stack. Make it global");
    };
    let name = named(function.name, function.node.line());
    finding.observe(format!("{name} calls itself"));
    if finding.place.is_none() && functions.len() == 1 {
        finding.place = program.place(tree, function.node.line());
    }
    let ends = "Check that every call comes closer to a case that returns, and that a search \
                marks what it has seen";
    let deep = match program.language() {
        "python" => "Python stops at 1,000 calls unless `sys.setrecursionlimit` is raised",
        _ => "A loop with a queue or a stack of its own has no such limit",
    };
    if failure.is_tiny() {
        finding.guess(format!("the recursion may never end. {ends}"));
    }
    finding.guess(format!("the recursion may be right, but too deep. {deep}"));
}

/// A signal or an exit status that nothing explains.
fn unreported<'a>(small: &Counterexample) -> Conclusion<'a> {
    let failure = &small.failure;
    let mut finding = Finding::new(FindingKind::Crash, format!("it crashes: {}", failure.message));
    if let Some(last) = failure.stderr.lines().rfind(|line| !line.trim().is_empty()) {
        finding.observe(format!("its last words were `{}`", text::clip(last, 120)));
    }
    if failure.stdout.split_whitespace().eq(failure.expected.split_whitespace()) {
        finding.observe("it had printed the right answer by then");
        finding.guess("the program must end with status 0: `return 0` from `main`");
    }
    Conclusion::new(Standing::Symptom, finding, small)
}
