//! One program on one case.

use std::io::{Cursor, Read};
use std::time::Duration;

use super::check::Ruling;
use super::referee::Handover;
use super::{Judge, verdict};
use crate::base::{
    CaseResult, Error, Evidence, FindingKind, IoContext, Limits, Result, TimeSpan, Verdict, text,
};
use crate::code::symptoms;
use crate::problem::{Case, Data};
use crate::run::engine::{Ending, Invocation, Outcome, Program, Run, Turn};

/// How much of an input or an answer is read to show or to diagnose a failure.
pub(super) const START_BYTES: u64 = 64 * 1024;
const SHOWN_LINES: usize = 8;
const SHOWN_COLUMNS: usize = 72;

/// A verdict, with the run that earned it.
#[derive(Debug)]
pub(crate) struct Trial {
    pub result: CaseResult,
    pub run: Run,
}

/// One try at a case.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub turn: &'a Turn<'a>,
    pub program: &'a Program,
    pub case: &'a Case,
    pub limits: Limits,
    pub is_unneeded: &'a dyn Fn() -> bool,
    /// Counted from 1.
    pub pass: u32,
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
        let turn = &self.engine.turn();
        self.attempt(&Attempt { turn, program, case, limits, is_unneeded: &|| false, pass: 1 })
    }

    /// Once `is_unneeded` holds, the trial ends early and its verdict means nothing.
    pub(super) fn trial_unless(
        &self,
        program: &Program,
        case: &Case,
        is_unneeded: &dyn Fn() -> bool,
    ) -> Result<Trial> {
        let limits = self.limits(program);
        let attempt = |turn: &Turn| {
            self.attempt(&Attempt { turn, program, case, limits, is_unneeded, pass: 1 })
        };
        let turn = self.engine.turn();
        let first = attempt(&turn)?;
        let is_slow =
            matches!(first.result.verdict, Verdict::TimeLimitExceeded | Verdict::JudgeError);
        if !is_slow || !verdict::is_doubtful(&limits, &first.run.outcome, turn.had_company()) {
            return Ok(first);
        }
        drop(turn);
        let mut second = attempt(&self.engine.turn_alone())?;
        second.result.rerun = true;
        Ok(second)
    }

    /// Runs every pass. The usage that is recorded is the most of any.
    fn attempt(&self, attempt: &Attempt) -> Result<Trial> {
        let (mut pass, passes) = (attempt.pass, self.problem.passes);
        let (mut run, mut ruling) = self.pass(attempt, &Handover::first(attempt.case))?;
        let mut most = run.outcome;
        while let Some(handover) = ruling.next.take() {
            if pass >= passes {
                let why = format!("the checker asks for another pass; the limit is {passes}");
                ruling = Ruling::new(Verdict::JudgeError, why);
                break;
            }
            pass += 1;
            (run, ruling) = self.pass(&Attempt { pass, ..*attempt }, &handover)?;
            most.cpu = most.cpu.max(run.outcome.cpu);
            most.wall = most.wall.max(run.outcome.wall);
            most.memory = most.memory.max(run.outcome.memory);
        }
        if ruling.verdict.is_accepted() && !self.keeps_accepted_messages {
            ruling.message.clear();
        }
        let mut result = record(attempt, &run, &most, ruling)?;
        if passes > 1 && !result.verdict.is_accepted() {
            result.message = format!("in pass {pass}, {}", result.message);
        }
        Ok(Trial { result, run })
    }

    fn pass(&self, attempt: &Attempt, handover: &Handover) -> Result<(Run, Ruling)> {
        if let Some(interactor) = &self.referees.interactor {
            return self.interact(attempt, interactor, handover);
        }
        let &Attempt { turn, program, case, limits, is_unneeded, .. } = attempt;
        let run =
            turn.run(program, self.invocation(attempt, handover.input.clone()), None, is_unneeded)?;
        let ruling = match (verdict::breach(&limits, &run.outcome), &self.problem.output_file) {
            (Some((verdict, message)), _) => Ruling::new(verdict, message),
            (None, None) => self.rule(
                turn,
                case,
                handover,
                run.stdout.reader().map_err(Error::harness)?,
                is_unneeded,
            )?,
            (None, Some(name)) => match run.files.first() {
                Some(file) => {
                    self.rule(turn, case, handover, Cursor::new(&file.bytes), is_unneeded)?
                }
                None => {
                    Ruling::new(Verdict::WrongAnswer, format!("it did not write the file {name}"))
                }
            },
        };
        Ok((run, ruling))
    }

    /// How the candidate is run on `input`.
    pub(super) fn invocation(&self, attempt: &Attempt, input: Data) -> Invocation {
        let settings = &attempt.case.settings;
        let included = self.included.for_language(&attempt.program.language().id).iter();
        let included = included.map(|file| (file.path.clone(), Data::Bytes(file.bytes.clone())));
        let mut invocation = Invocation {
            args: settings.args.clone(),
            files: included.chain(settings.files.iter().cloned()).collect(),
            collect: self.problem.output_file.iter().cloned().collect(),
            ..Invocation::new(input, attempt.limits)
        };
        if let Some(name) = &self.problem.input_file {
            let input = std::mem::replace(&mut invocation.stdin, Data::of(""));
            invocation.files.push((name.clone(), input));
        }
        invocation
    }
}

fn record(attempt: &Attempt, run: &Run, usage: &Outcome, ruling: Ruling) -> Result<CaseResult> {
    let &Attempt { program, case, .. } = attempt;
    let milliseconds = |time: Duration| (time.as_secs_f64() * 1e4).round() / 10.0;
    let mut result = CaseResult {
        name: case.name.clone(),
        verdict: ruling.verdict,
        cpu_ms: milliseconds(usage.cpu),
        wall_ms: milliseconds(usage.wall),
        memory_kib: usage.memory.as_kib(),
        message: ruling.message,
        points: ruling.points,
        rerun: false,
        evidence: None,
    };
    if result.verdict.is_accepted() {
        return Ok(result);
    }
    let stderr = program.stderr_of(run);
    let mut evidence = Evidence {
        input: text::head(&start_of(&case.input)?, SHOWN_LINES, SHOWN_COLUMNS),
        difference: ruling.difference,
        transcript: ruling.transcript,
        stderr: Some(text::tail(stderr.trim().as_bytes(), SHOWN_LINES, SHOWN_COLUMNS))
            .filter(|text| !text.is_empty()),
        ..Evidence::default()
    };
    if result.verdict == Verdict::RunTimeError {
        name_the_crash(program, run, &stderr, &mut result, &mut evidence);
    }
    if run.outcome.ending == Ending::OutputLimit && run.stderr.size() > run.stdout.size() {
        result.message += " to standard error";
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
    if let Some(crash) = symptoms::crash(stderr, &program.source) {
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

pub(super) fn start_of(data: &Data) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    data.open()?.take(START_BYTES).read_to_end(&mut start).reading(data.path())?;
    Ok(start)
}
