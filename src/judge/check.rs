//! Deciding whether an output is right.

use std::io::{Cursor, Read, Seek};

use super::Judge;
use super::ruling::{Handover, Ruling};
use crate::base::{Error, IoContext, Result, Verdict};
use crate::judge::compare::compare;
use crate::problem::{Case, Checking, Data};
use crate::run::engine::Turn;

impl Judge<'_> {
    /// The verdict that `output` would get on a case.
    pub fn check(&self, case: &Case, output: &[u8]) -> Result<Verdict> {
        if self.problem.is_interactive() || self.problem.passes > 1 {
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
            let mut bytes = Vec::new();
            output.read_to_end(&mut bytes).map_err(Error::harness)?;
            return self.consult(turn, case, handover, &Data::Bytes(bytes.into()), is_unneeded);
        };
        let comparison = case.settings.comparison.as_ref().unwrap_or(usual);
        Ok(match compare(comparison, case.answer.open()?, output).reading(case.answer.path())? {
            None => Ruling::new(Verdict::Accepted, ""),
            Some((verdict, difference)) => {
                let ruling = Ruling::new(verdict, &difference.message);
                Ruling { difference: Some(difference), ..ruling }
            }
        })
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
            let next =
                checker.ruling(case, &turn.run(&checker.program, invocation, None, is_unneeded)?);
            if !next.verdict.is_accepted() {
                return Ok(next);
            }
            ruling = Ruling { points: next.points.or(ruling.points), ..next };
        }
        Ok(ruling)
    }
}
