//! Deciding whether an output is right.

use std::io::{Cursor, Read, Seek};

use super::Judge;
use super::compare::{Mismatch, Printed, compare, compare_leniently, recoded};
use super::evidence::start_of;
use super::referee::Referee;
use super::ruling::{Handover, Ruling};
use crate::base::{CaseResult, Comparison, Error, Ignore, IoContext, Result, Source, Verdict};
use crate::code::prompts;
use crate::problem::{Case, Checking, Data, StaticCheck};
use crate::run::engine::Turn;

impl Judge<'_> {
    /// The verdict that `output` would get on a case.
    pub fn check(&self, case: &Case, output: &[u8]) -> Result<Verdict> {
        if self.problem.is_dialogue() {
            return Err(Error::usage("one output cannot be checked alone on this problem")
                .in_file(&self.problem.name)
                .fix("judge a program instead, since the problem is interactive or multi-pass"));
        }
        let (turn, handover) = (self.engine.turn(), Handover::first(case));
        Ok(self.rule(&turn, case, &handover, Cursor::new(output), &|| false)?.verdict)
    }

    pub(super) fn rule(
        &self,
        turn: &Turn,
        case: &Case,
        handover: &Handover,
        mut output: impl Read + Seek,
        is_unneeded: &dyn Fn() -> bool,
    ) -> Result<Ruling> {
        let Checking::Compare(usual) = &self.problem.checking else {
            let mut bytes = whole(&mut output)?;
            if !bytes.is_ascii()
                && let Some((as_in_answer, _)) = recoded(&bytes, &case.answer.read()?)
            {
                bytes = as_in_answer;
            }
            return self.consult(turn, case, handover, &Data::Bytes(bytes.into()), is_unneeded);
        };
        let comparison = case.settings.comparison.as_ref().unwrap_or(usual);
        let mut mismatch =
            compare(comparison, case.answer.open()?, &mut output).reading(case.answer.path())?;
        let may_be_encoding = |(_, difference): &Mismatch| {
            difference.actual.lines.iter().any(|line| !line.is_ascii())
        };
        if mismatch
            .as_ref()
            .is_some_and(|it| may_be_encoding(it) || !self.problem.leniency.is_strict())
        {
            mismatch = self.lenient_mismatch(comparison, case, handover, &whole(&mut output)?)?;
        }
        Ok(match mismatch {
            None => Ruling::new(Verdict::Accepted, ""),
            Some((verdict, difference)) => {
                let ruling = Ruling::new(verdict, &difference.message);
                Ruling { difference: Some(difference), ..ruling }
            }
        })
    }

    fn lenient_mismatch(
        &self,
        comparison: &Comparison,
        case: &Case,
        handover: &Handover,
        output: &[u8],
    ) -> Result<Option<Mismatch>> {
        let leniency = &self.problem.leniency;
        let (mut own, mut usual) = (Vec::new(), Vec::new());
        if leniency.ignores(Ignore::Prompts) {
            own = handover.candidate.as_ref().map(|it| self.prompts_of(it)).unwrap_or_default();
            usual = self.answer_prompts()?;
        }
        let expected = Printed { bytes: &case.answer.read()?, prompts: &usual };
        let actual = Printed { bytes: output, prompts: &own };
        compare_leniently(comparison, leniency, expected, actual).map_err(Error::harness)
    }

    fn prompts_of(&self, source: &Source) -> Vec<String> {
        prompts::of(source, self.engine.language_of(source).unwrap_or_default())
    }

    /// The prompts in the answers: the solution's, else those that every answer starts with.
    pub fn answer_prompts(&self) -> Result<Vec<String>> {
        if let Some(solution) = self.problem.solutions().first() {
            return Ok(self.prompts_of(&solution.read()?));
        }
        let mut starts = self.problem.cases.iter().map(|case| start_of(&case.answer));
        let mut shared = starts.next().transpose()?.unwrap_or_default();
        for start in starts {
            shared.truncate(shared.iter().zip(start?).take_while(|&(&a, b)| a == b).count());
        }
        Ok(prompts::at_start_of(&String::from_utf8_lossy(&shared)))
    }

    /// What a package's static validator says of the source, as if of a case for each of its checks.
    pub(super) fn static_results(&self, source: &Source) -> Result<Vec<CaseResult>> {
        let result = |StaticCheck { name, checker, award }: &StaticCheck| {
            let referee = Referee::build(self.engine, "static validator", checker)?;
            let code =
                StaticCheck::language_code(self.engine.language_of(source).unwrap_or_default());
            let invocation = referee.invocation_on_source(&self.launcher.completed(source), code);
            let ruling = referee.ruling(*award, &self.engine.run(&referee.program, invocation)?);
            Ok(CaseResult {
                name: name.clone(),
                verdict: ruling.verdict,
                cpu_ms: 0.0,
                wall_ms: 0.0,
                memory_kib: 0,
                message: ruling.message,
                points: ruling.points,
                rerun: false,
                evidence: None,
                judge_message: None,
            })
        };
        self.problem.static_checks.iter().map(result).collect()
    }

    /// The ruling of the first checker that does not accept, else of the last.
    pub(super) fn consult(
        &self,
        turn: &Turn,
        case: &Case,
        handover: &Handover,
        output: &Data,
        is_unneeded: &dyn Fn() -> bool,
    ) -> Result<Ruling> {
        let mut ruling = Ruling::new(Verdict::Accepted, "");
        for checker in &self.referees.checkers {
            let invocation = checker.invocation(case, handover, output.clone());
            let next = checker.ruling(
                case.settings.award,
                &turn.run(&checker.program, invocation, None, is_unneeded)?,
            );
            if !next.verdict.is_accepted() {
                return Ok(next);
            }
            ruling = Ruling { points: next.points.or(ruling.points), ..next };
        }
        Ok(ruling)
    }
}

fn whole(output: &mut (impl Read + Seek)) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    output.rewind().and_then(|()| output.read_to_end(&mut bytes)).map_err(Error::harness)?;
    Ok(bytes)
}
