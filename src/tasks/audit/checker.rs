//! Testing a problem's checker with output that no solution would print.

use super::outcome::CheckerFlaw;
use crate::base::Result;
use crate::judge::Judge;
use crate::problem::{Case, Checking};

/// A lax checker shows on a few cases, which are taken from across the sizes of the answers.
const MOST_CASES: usize = 8;

/// Makes a wrong output from an answer that is not blank.
type Spoiler = fn(&[u8]) -> Option<Vec<u8>>;

const SPOILERS: [(&str, Spoiler); 3] =
    [("empty", |_| Some(Vec::new())), ("truncated", truncated), ("garbage", garbage)];

/// Built-in comparisons need no testing, and an interactor has no output to be given.
pub(super) fn flaws(judge: &Judge) -> Result<Vec<CheckerFlaw>> {
    let problem = judge.problem();
    if !matches!(problem.checking, Checking::Checkers(_)) || problem.passes > 1 {
        return Ok(Vec::new());
    }
    let mut cases: Vec<&Case> = problem.cases.iter().collect();
    cases.sort_by_cached_key(|case| case.answer.size());
    cases = cases.iter().step_by(cases.len().div_ceil(MOST_CASES).max(1)).copied().collect();
    let mut flaws = Vec::new();
    for (output, spoil) in SPOILERS {
        let fooled = judge.engine().parallel(&cases, |case| {
            let answer = case.answer.read()?;
            let wrong = Some(answer.trim_ascii()).filter(|it| !it.is_empty()).and_then(spoil);
            let verdict = wrong.map(|wrong| judge.check(case, &wrong)).transpose()?;
            Ok(verdict.is_some_and(|it| it.is_accepted()).then(|| case.name.clone()))
        })?;
        let cases: Vec<_> = fooled.into_iter().flatten().collect();
        flaws.extend((!cases.is_empty()).then_some(CheckerFlaw { output, cases }));
    }
    Ok(flaws)
}

/// Without its last token.
fn truncated(answer: &[u8]) -> Option<Vec<u8>> {
    let end = answer.iter().rposition(u8::is_ascii_whitespace)?;
    Some([&answer[..end], b"\n"].concat())
}

/// The same layout, with nonsense for each token.
fn garbage(answer: &[u8]) -> Option<Vec<u8>> {
    let spoil = |(&byte, &noise): (&u8, &u8)| if byte.is_ascii_whitespace() { byte } else { noise };
    Some(answer.iter().chain(b"\n").zip(b"q~z^".iter().cycle()).map(spoil).collect())
}
