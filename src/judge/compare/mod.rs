//! Holding a program's output against the answer, in constant memory.
//!
//! One pass ([`walk`]) decides, and notes only where the texts part. If they do, a second pass
//! ([`describe`]) goes back for the words and the excerpts. Only then, and only for a problem that
//! ignores something or an answer in a legacy encoding, are both read into memory ([`lenient`]).

mod describe;
mod encoding;
mod lenient;
mod rules;
mod scanner;
mod strict;
#[cfg(test)]
mod tests;
mod walk;
mod window;

use std::io::{self, Read, Seek};

pub(crate) use self::encoding::recoded;
pub(crate) use self::lenient::{Printed, compare_leniently, without_prompts};
use self::rules::Rules;
pub(crate) use self::strict::Mismatch;
use crate::base::Comparison;

/// `None` if `actual` is right; otherwise WA or PE, and the first place that shows it.
///
/// Both readers must stand at their start. They need no buffering.
pub(crate) fn compare(
    comparison: &Comparison,
    expected: impl Read + Seek,
    actual: impl Read + Seek,
) -> io::Result<Option<Mismatch>> {
    strict::by_rules(&Rules::of(comparison), expected, actual)
}
