//! Taking a case apart into scenarios, where the reference shows them to be independent.

use super::Inputs;
use crate::base::Result;
use crate::problem::{Case, grammar};

#[derive(Clone, Debug)]
pub(crate) struct Scenarios {
    origin: Case,
    parts: grammar::Scenarios,
}

impl Scenarios {
    pub fn count(&self) -> usize {
        self.parts.count()
    }
}

impl Inputs<'_> {
    /// The scenarios of a case. A list is not scenarios unless the answer to two of its items is
    /// their own answers, one after the other.
    pub fn scenarios(&self, case: &Case) -> Result<Option<Scenarios>> {
        let input = self.text_of(case)?;
        let parts = self.format()?.grammar().and_then(|it| it.scenarios(&it.admit(&input).ok()?));
        let (Some(parts), true) = (parts, self.jury.can_answer()?) else { return Ok(None) };
        let answer = |chosen: &[usize]| {
            let joined = parts.join(chosen).map(|text| self.derived(case, &text)).transpose()?;
            joined.flatten().map(|case| case.answer.read()).transpose()
        };
        let last = parts.count() - 1;
        for [a, b] in [[0, last], [last, 0]] {
            let answers = [answer(&[a])?, answer(&[b])?, answer(&[a, b])?];
            let [Some(first), Some(second), Some(both)] = answers else { return Ok(None) };
            if !is_one_after_the_other(&first, &second, &both) {
                return Ok(None);
            }
        }
        Ok(Some(Scenarios { origin: case.clone(), parts }))
    }

    /// The case of the `chosen` scenarios in that order, if it is valid.
    pub fn join(&self, scenarios: &Scenarios, chosen: &[usize]) -> Result<Option<Case>> {
        let input = scenarios.parts.join(chosen);
        input.map_or(Ok(None), |input| self.derived(&scenarios.origin, &input))
    }
}

/// Blank lines between the answers are allowed for, and so is a heading like `Case #2:`.
fn is_one_after_the_other(first: &[u8], second: &[u8], both: &[u8]) -> bool {
    let [first, second, both] = [first, second, both].map(words);
    let Some(later) = both.strip_prefix(first.as_slice()) else { return false };
    let renumbered = |at: usize| {
        let counts_on = matches!((second[at], later[at]), (b"1", b"2") | (b"0", b"1"));
        counts_on && second.len() > 1 && first.get(..=at) == second.get(..=at)
    };
    !first.is_empty()
        && later.len() == second.len()
        && (0..later.len()).all(|at| later[at] == second[at] || renumbered(at))
}

/// Runs of digits and runs of anything else, without white space.
fn words(text: &[u8]) -> Vec<&[u8]> {
    let tokens = text.split(u8::is_ascii_whitespace);
    tokens
        .flat_map(|token| token.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::is_one_after_the_other as joined;

    #[test]
    fn answers_may_be_numbered_and_spaced() {
        assert!(joined(b"5\n", b"28\n", b"5\n28\n"));
        assert!(joined(b"Case #1: 5\n", b"Case #1: 1\n", b"Case #1: 5\n\nCase #2: 1\n"));
    }

    #[test]
    fn a_total_or_a_running_total_is_not_scenarios() {
        assert!(!joined(b"1\n", b"1\n", b"2\n"));
        assert!(!joined(b"1\n", b"1\n", b"1\n2\n"));
        assert!(!joined(b"sum 4\n", b"sum 1\n", b"sum 4\nsum 2\n"));
        assert!(!joined(b"", b"", b""));
    }
}
