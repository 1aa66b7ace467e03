//! One program on one case.

use std::io::Read;
use std::time::Duration;

use super::check::Ruling;
use super::{Judge, verdict};
use crate::engine::{Ending, Invocation, Program, Run, Turn};
use crate::model::{
    CaseResult, Error, Evidence, FindingKind, IoContext, Limits, Result, TimeSpan, Verdict,
};
use crate::problem::{Case, Data};
use crate::{diagnose, text};

/// How much of an input or an answer is read to show or to diagnose a failure.
pub(super) const GLIMPSE: u64 = 64 * 1024;
const SHOWN_LINES: usize = 8;
const SHOWN_COLUMNS: usize = 72;

/// A verdict, with the run that earned it.
#[derive(Debug)]
pub(crate) struct Trial {
    pub result: CaseResult,
    pub run: Run,
}

impl Judge<'_> {
    /// Judges as for marks: a run that load may have slowed is repeated alone.
    pub fn trial(&self, program: &Program, case: &Case) -> Result<Trial> {
        self.trial_unless(program, case, &|| false)
    }

    /// For searches: under a time limit of the caller's, and never repeated.
    pub fn glance(&self, program: &Program, case: &Case, time: TimeSpan) -> Result<Trial> {
        self.trial_within(program, case, Limits { time, ..self.limits(program) })
    }

    /// Under the caller's limits, and never repeated.
    pub fn trial_within(&self, program: &Program, case: &Case, limits: Limits) -> Result<Trial> {
        self.attempt(&self.engine.turn(), program, case, limits, &|| false)
    }

    /// Once `is_moot` holds, the trial ends early and its verdict means nothing.
    pub(super) fn trial_unless(
        &self,
        program: &Program,
        case: &Case,
        is_moot: &(dyn Fn() -> bool + Sync),
    ) -> Result<Trial> {
        let limits = self.limits(program);
        let turn = self.engine.turn();
        let first = self.attempt(&turn, program, case, limits, is_moot)?;
        let is_slow =
            matches!(first.result.verdict, Verdict::TimeLimitExceeded | Verdict::JudgeError);
        if !is_slow || !verdict::is_doubtful(&limits, &first.run.outcome, turn.had_company()) {
            return Ok(first);
        }
        drop(turn);
        let mut second = self.attempt(&self.engine.turn_alone(), program, case, limits, is_moot)?;
        second.result.rerun = true;
        Ok(second)
    }

    fn attempt(
        &self,
        turn: &Turn<'_>,
        program: &Program,
        case: &Case,
        limits: Limits,
        is_moot: &(dyn Fn() -> bool + Sync),
    ) -> Result<Trial> {
        let run = turn.run(program, Invocation::new(case.input.clone(), limits), None, is_moot)?;
        let ruling = match verdict::breach(&limits, &run.outcome) {
            Some((verdict, message)) => Ruling::new(verdict, message),
            None => self.rule(case, run.stdout.reader().map_err(Error::harness)?)?,
        };
        Ok(Trial { result: record(program, case, &run, ruling)?, run })
    }
}

fn record(program: &Program, case: &Case, run: &Run, ruling: Ruling) -> Result<CaseResult> {
    let milliseconds = |time: Duration| (time.as_secs_f64() * 1e4).round() / 10.0;
    let mut result = CaseResult {
        name: case.name.clone(),
        verdict: ruling.verdict,
        cpu_ms: milliseconds(run.outcome.cpu),
        wall_ms: milliseconds(run.outcome.wall),
        memory_kib: run.outcome.memory.as_kib(),
        message: ruling.message,
        points: None,
        rerun: false,
        evidence: None,
    };
    if result.verdict.is_accepted() {
        return Ok(result);
    }
    let stderr = program.stderr_of(run);
    let mut evidence = Evidence {
        input: text::head(&glimpse(&case.input)?, SHOWN_LINES, SHOWN_COLUMNS),
        difference: ruling.difference,
        stderr: Some(text::tail(stderr.trim().as_bytes(), SHOWN_LINES, SHOWN_COLUMNS))
            .filter(|text| !text.is_empty()),
        ..Evidence::default()
    };
    if result.verdict == Verdict::RunTimeError {
        name_the_crash(program, run, &stderr, &mut result, &mut evidence);
    }
    result.evidence = Some(evidence.into());
    Ok(result)
}

/// Replaces "it crashed" with what the program's own report says. A refused allocation is MLE.
fn name_the_crash(
    program: &Program,
    run: &Run,
    stderr: &str,
    result: &mut CaseResult,
    evidence: &mut Evidence,
) {
    if let Some(crash) = diagnose::crash(stderr, &program.source) {
        if crash.kind == FindingKind::Memory {
            result.verdict = Verdict::MemoryLimitExceeded;
        }
        if crash.place.is_some() {
            evidence.stderr = None;
        }
        result.message = crash.message;
        evidence.place = crash.place;
    } else if run.outcome.ending == Ending::Signalled(libc::SIGSEGV)
        && let Some(size) = program.unloadable_size()
    {
        result.verdict = Verdict::MemoryLimitExceeded;
        result.message =
            format!("its global variables take {}, more than the machine has", size.rounded());
    }
}

pub(super) fn glimpse(data: &Data) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    data.open()?.take(GLIMPSE).read_to_end(&mut start).reading(data.path())?;
    Ok(start)
}
