//! The record of one case: its verdict and usage, and what is shown of a failure.

use std::io::Read;
use std::time::Duration;

use super::Judge;
use super::ruling::Ruling;
use crate::base::{
    ByteSize, CaseResult, Error, Evidence, FindingKind, IoContext, Result, ShownCase, Verdict, text,
};
use crate::code::symptoms;
use crate::problem::{Case, Data, Shown};
use crate::run::engine::{Capture, Ending, Outcome, Program, Run};

/// How much of an input or an answer is read to show or to diagnose a failure.
pub(super) const START_BYTES: u64 = 64 * 1024;
const SHOWN_LINES: usize = 8;
const SHOWN_COLUMNS: usize = 72;
const SHOWN_FILES: usize = 4;

impl Judge<'_> {
    pub(super) fn record(
        &self,
        program: &Program,
        case: &Case,
        run: &Run,
        usage: &Outcome,
        ruling: Ruling,
    ) -> Result<CaseResult> {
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
            judge_message: ruling.judge_message.filter(|_| self.keeps_judge_messages),
        };
        if result.verdict.is_accepted() {
            result.message.clear();
            return Ok(result);
        }
        let stderr = program.stderr_of(run);
        let mut evidence = Evidence {
            difference: ruling.difference,
            transcript: ruling.transcript,
            team_message: ruling.team_message,
            stderr: Some(text::tail(stderr.trim().as_bytes(), SHOWN_LINES, SHOWN_COLUMNS))
                .filter(|text| !text.is_empty()),
            ..self.given(case)?
        };
        if self.keeps_output {
            evidence.output = Some(String::from_utf8_lossy(&run.stdout.head(START_BYTES)).into());
            evidence.output_bytes = Some(run.stdout.size());
        }
        if result.verdict == Verdict::RunTimeError {
            name_the_crash(program, run, &stderr, &mut result, &mut evidence);
            let is_driven = self.problem.driver.is_some() || evidence.call.is_some();
            if is_driven
                && evidence.place.is_none()
                && let Some(message) =
                    self.launcher.driver.mismatch(&program.source, case.call()?, &stderr)
            {
                (result.message, evidence.stderr) = (message, None);
            }
        } else if let Some(message) = returned(case, run, &evidence)? {
            result.message = message;
        }
        if run.outcome.ending == Ending::OutputLimit && run.stderr.size() > run.stdout.size() {
            result.message += " to standard error";
        }
        result.evidence = Some(evidence.into());
        Ok(result)
    }

    /// The part of the evidence that is the case's own.
    fn given(&self, case: &Case) -> Result<Evidence> {
        let settings = &case.settings;
        let Shown { input, answer, interaction } = &settings.shown;
        let is_replaced = [input, answer, interaction].iter().any(|part| part.is_some());
        let shown = |part: &Option<Data>| part.as_ref().map(head).transpose();
        let shown = ShownCase {
            input: shown(input)?,
            answer: shown(answer)?,
            interaction: shown(interaction)?,
        };
        let files = settings.files.iter().take(SHOWN_FILES);
        Ok(Evidence {
            input: head(&case.stdin())?,
            call: case
                .call()?
                .map(|call| text::head(call.as_bytes(), 3 * SHOWN_LINES, 2 * SHOWN_COLUMNS)),
            arguments: settings.args.iter().map(|it| text::clip(it, SHOWN_COLUMNS)).collect(),
            files: files
                .map(|(name, data)| Ok((name.clone(), head(data)?)))
                .collect::<Result<_>>()?,
            shown: Some(shown).filter(|_| is_replaced || self.problem.is_interactive()),
            ..Evidence::default()
        })
    }
}

/// For a call with a short value, says what came back in place of where the two texts part.
fn returned(case: &Case, run: &Run, evidence: &Evidence) -> Result<Option<String>> {
    if evidence.call.is_none() || evidence.difference.is_none() || !case.settings.writes.is_empty()
    {
        return Ok(None);
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned();
    let (expected, got) = (text(&start_of(&case.answer)?), text(&run.stdout.head(START_BYTES)));
    let is_short = |it: &str| (1..=SHOWN_COLUMNS).contains(&it.len()) && !it.contains('\n');
    Ok(match got.strip_suffix("\nNone") {
        _ if !is_short(&expected) || expected.trim() == got.trim() => None,
        Some(printed) if printed == expected => {
            Some(format!("it printed `{}`, but must return it", text::visible(printed)))
        }
        _ => is_short(&got).then(|| {
            format!("expected `{}`, got `{}`", text::visible(&expected), text::visible(&got))
        }),
    })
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

/// What stands for the run of a program that could not be built for its case.
pub(super) fn no_run() -> Result<Run> {
    let (empty, zero) = (|| Capture::new().map_err(Error::harness), Duration::ZERO);
    let (ending, memory) = (Ending::Exited(1), ByteSize(0));
    let outcome = Outcome { ending, cpu: zero, wall: zero, waited: zero, memory, refused: memory };
    Ok(Run { outcome, stdout: empty()?, stderr: empty()?, files: Vec::new() })
}

fn head(data: &Data) -> Result<String> {
    Ok(text::head(&start_of(data)?, SHOWN_LINES, SHOWN_COLUMNS))
}

pub(super) fn start_of(data: &Data) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    data.open()?.take(START_BYTES).read_to_end(&mut start).reading(data.path())?;
    Ok(start)
}
