//! Holding a program's output against the answer, in constant memory.
//!
//! One pass ([`walk`]) decides, and notes only where the texts part. If they do, a second pass
//! ([`describe`]) goes back for the words and the excerpts.

mod describe;
mod returns;
mod rules;
mod scanner;
#[cfg(test)]
mod tests;
mod walk;
mod window;

use std::io::{self, Read, Seek};

use crate::base::{Comparison, Difference, Verdict};
use rules::Rules;
use walk::Cause;
use window::Window;

/// `None` if `actual` is right; otherwise WA or PE, and the first place that shows it.
///
/// Both readers must stand at their start. They need no buffering.
pub(crate) fn compare(
    comparison: &Comparison,
    mut expected: impl Read + Seek,
    mut actual: impl Read + Seek,
) -> io::Result<Option<(Verdict, Difference)>> {
    let rules = Rules::of(comparison);
    let Some(mismatch) = walk::first_mismatch(&rules, &mut expected, &mut actual)? else {
        return Ok(None);
    };
    expected.rewind()?;
    actual.rewind()?;
    let expected = Window::read(&mut expected, mismatch.expected, rules.spacing)?;
    let actual = Window::read(&mut actual, mismatch.actual, rules.spacing)?;
    let verdict = match mismatch.cause {
        Cause::Layout => rules.layout_verdict,
        _ => Verdict::WrongAnswer,
    };
    Ok(Some((verdict, describe::difference(mismatch.cause, &expected, &actual))))
}
