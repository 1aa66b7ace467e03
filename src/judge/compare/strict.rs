//! Comparing two streams by one set of rules.

use std::io::{self, Read, Seek};

use super::describe;
use super::rules::Rules;
use super::walk::{self, Cause};
use super::window::Window;
use crate::base::{Difference, Verdict};

/// WA or PE, and the first place that shows it.
pub(crate) type Mismatch = (Verdict, Difference);

pub(super) fn by_rules(
    rules: &Rules,
    mut expected: impl Read + Seek,
    mut actual: impl Read + Seek,
) -> io::Result<Option<Mismatch>> {
    let Some(mismatch) = walk::first_mismatch(rules, &mut expected, &mut actual)? else {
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
