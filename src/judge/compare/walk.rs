//! Walking through two texts side by side, to the first place where they part.

use std::io::{self, Read};

use super::rules::{Rules, Spacing, is_blank, is_space, number};
use super::scanner::{PIECE, Place, Scanner};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cause {
    Token,
    /// The tokens differ only in upper and lower case.
    Case,
    NotANumber,
    /// A number is out of tolerance, by this much in all.
    OffBy(f64),
    Missing,
    Extra,
    /// Every token is right, and the white space is not.
    Layout,
}

pub(super) struct Mismatch {
    pub cause: Cause,
    pub expected: Place,
    pub actual: Place,
}

/// The first wrong token or, if there is none, the first wrong white space.
pub(super) fn first_mismatch(
    rules: &Rules,
    expected: &mut dyn Read,
    actual: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let mut pair = Pair {
        expected: Scanner::new(expected, rules.spacing),
        actual: Scanner::new(actual, rules.spacing),
    };
    let mut layout = None;
    loop {
        pair.skip_equal_tokens()?;
        let gap = match rules.spacing {
            Spacing::Lines if layout.is_none() => pair.gap_by_lines()?,
            Spacing::Exact if layout.is_none() => pair.exact_gap()?,
            _ => None,
        };
        pair.expected.skip_while(is_space)?;
        pair.actual.skip_while(is_space)?;
        let cause = match (pair.expected.peek()?, pair.actual.peek()?) {
            (None, None) if rules.spacing == Spacing::Exact => return Ok(layout.or(gap)),
            (None, None) => return Ok(layout),
            (Some(_), None) => Some(Cause::Missing),
            (None, Some(_)) => Some(Cause::Extra),
            (Some(_), Some(_)) => pair.token(rules)?,
        };
        if let Some(cause) = cause {
            return Ok(Some(pair.mismatch(cause)));
        }
        layout = layout.or(gap);
    }
}

struct Pair<'a> {
    expected: Scanner<'a>,
    actual: Scanner<'a>,
}

impl Pair<'_> {
    fn consume(&mut self, expected: usize, actual: usize) {
        self.expected.consume(expected);
        self.actual.consume(actual);
    }

    fn mismatch(&self, cause: Cause) -> Mismatch {
        Mismatch { cause, expected: self.expected.place(), actual: self.actual.place() }
    }

    /// The fast path: passes over equal bytes, as far as the end of the last whole token in them.
    fn skip_equal_tokens(&mut self) -> io::Result<()> {
        let expected = self.expected.ahead()?;
        let equal = &expected[..common_prefix(expected, self.actual.ahead()?)];
        let last_space = equal.iter().rposition(|&byte| is_space(byte)).unwrap_or(0);
        let last_token = equal[..last_space].iter().rposition(|&byte| !is_space(byte));
        let whole = last_token.map_or(0, |at| at + 1);
        self.consume(whole, whole);
        Ok(())
    }

    fn skip_equal(&mut self, wanted: impl Fn(u8) -> bool) -> io::Result<()> {
        loop {
            let pairs = self.expected.ahead()?.iter().zip(self.actual.ahead()?);
            let run = pairs.take_while(|&(a, b)| a == b && wanted(*a)).count();
            if run == 0 {
                return Ok(());
            }
            self.consume(run, run);
        }
    }

    fn exact_gap(&mut self) -> io::Result<Option<Mismatch>> {
        self.skip_equal(is_space)?;
        let next = [self.expected.peek()?, self.actual.peek()?];
        Ok(next.into_iter().flatten().any(is_space).then(|| self.mismatch(Cause::Layout)))
    }

    /// Two gaps match if they have as many line breaks, and the same blanks after the last.
    fn gap_by_lines(&mut self) -> io::Result<Option<Mismatch>> {
        loop {
            self.skip_equal(is_blank)?;
            let blanks = (self.expected.skip_while(is_blank)?, self.actual.skip_while(is_blank)?);
            match (self.expected.peek()? == Some(b'\n'), self.actual.peek()? == Some(b'\n')) {
                (true, true) => self.consume(1, 1),
                (false, false) if blanks == (0, 0) => return Ok(None),
                _ => {
                    return Ok(Some(Mismatch {
                        cause: Cause::Layout,
                        expected: self.expected.place().back(blanks.0),
                        actual: self.actual.place().back(blanks.1),
                    }));
                }
            }
        }
    }

    /// Passes over a token on each side, or stops where they differ and says how.
    fn token(&mut self, rules: &Rules) -> io::Result<Option<Cause>> {
        let mut may_be_number = rules.tolerance.is_some();
        loop {
            let (expected, actual) = (self.expected.piece()?, self.actual.piece()?);
            let lengths = (expected.len(), actual.len());
            let is_last = lengths.0.max(lengths.1) < PIECE;
            let as_number = may_be_number && is_last && expected != actual;
            if let Some(answer) = as_number.then(|| number(expected)).flatten() {
                match number(actual) {
                    Some(value) if rules.is_close(answer, value) => {}
                    Some(value) => return Ok(Some(Cause::OffBy((answer - value).abs()))),
                    None => return Ok(Some(Cause::NotANumber)),
                }
            } else if let Some(at) = first_difference(expected, actual, rules.ignore_case) {
                let only_case = is_last && expected.eq_ignore_ascii_case(actual);
                self.consume(at, at);
                return Ok(Some(if only_case { Cause::Case } else { Cause::Token }));
            }
            self.consume(lengths.0, lengths.1);
            if is_last {
                return Ok(None);
            }
            may_be_number = false;
        }
    }
}

fn first_difference(a: &[u8], b: &[u8], ignore_case: bool) -> Option<usize> {
    let mut equal = common_prefix(a, b);
    if ignore_case {
        let rest = a[equal..].iter().zip(&b[equal..]);
        equal += rest.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    }
    (equal < a.len().max(b.len())).then_some(equal)
}

fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    const BLOCK: usize = 32;
    let blocks = a.as_chunks::<BLOCK>().0.iter().zip(b.as_chunks::<BLOCK>().0);
    let equal = blocks.take_while(|(a, b)| a == b).count() * BLOCK;
    equal + a[equal..].iter().zip(&b[equal..]).take_while(|(a, b)| a == b).count()
}
