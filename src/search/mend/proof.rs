//! Holding an ordinary build of a mended program to every case and every made-up input.

use super::Request;
use crate::base::Result;
use crate::problem::Case;
use crate::run::engine::Build;
use crate::search::variant::Variant;

/// How many cases are judged before a failure among them ends the proof.
const AT_ONCE: usize = 8;

pub(super) struct Proof {
    /// How many were passed.
    pub cases: usize,
    pub inputs: usize,
    /// Each with whether it is made up.
    pub failed: Vec<(Case, bool)>,
}

/// How far to go once the program is known to be wrong.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    FirstFailure,
    EveryCase,
}

/// `None` if it does not compile, or breaks one of the course's rules.
pub(super) fn attempt(
    request: &Request,
    variant: &Variant,
    extent: Extent,
) -> Result<Option<Proof>> {
    let broken = |source| request.judge.broken_rules(source).map(|rules| rules.len());
    if broken(&variant.source)? > broken(request.source)? {
        return Ok(None);
    }
    let Build::Ready(program) = request.judge.build(&variant.source)? else { return Ok(None) };
    let cases = request.cases.iter().map(|case| (case, false));
    let all: Vec<_> = cases.chain(request.inputs.iter().map(|case| (case, true))).collect();
    let mut proof = Proof { cases: 0, inputs: 0, failed: Vec::new() };
    for part in all.chunks(AT_ONCE) {
        let trials = request
            .judge
            .engine()
            .parallel(part, |(case, _)| request.judge.trial(&program, case))?;
        for (&(case, is_made_up), trial) in part.iter().zip(trials) {
            match (trial.result.verdict.is_accepted(), is_made_up) {
                (true, false) => proof.cases += 1,
                (true, true) => proof.inputs += 1,
                (false, _) => proof.failed.push((case.clone(), is_made_up)),
            }
        }
        let has_seen_cases = part.last().is_some_and(|&(_, is_made_up)| is_made_up);
        if !proof.failed.is_empty() && (extent == Extent::FirstFailure || has_seen_cases) {
            break;
        }
    }
    Ok(Some(proof))
}
