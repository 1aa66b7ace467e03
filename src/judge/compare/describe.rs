//! Putting a mismatch into words.

use super::walk::Cause;
use super::window::Window;
use crate::base::{Difference, text};

pub(super) fn difference(cause: Cause, expected: &Window, actual: &Window) -> Difference {
    let (mut expected_lines, mut actual_lines) = (expected.excerpt(), actual.excerpt());
    // A text that stops without a line break is still short of a whole line.
    let lacks_line =
        |short: &Window, long: &Window| short.place.column > 0 && long.place.column == 0;
    match cause {
        Cause::Missing if lacks_line(actual, expected) => actual_lines.marked_line += 1,
        Cause::Extra if lacks_line(expected, actual) => expected_lines.marked_line += 1,
        _ => {}
    }
    Difference {
        message: message(cause, expected, actual),
        expected: expected_lines,
        actual: actual_lines,
    }
}

fn message(cause: Cause, expected: &Window, actual: &Window) -> String {
    let (wanted, got) = (expected.token(), actual.token());
    let wrong_token =
        |remark: &str| format!("{}: expected `{wanted}`, got `{got}`{remark}", position(actual));
    match cause {
        Cause::Token => wrong_token(&lookalike(expected, actual).unwrap_or_default()),
        Cause::Case => wrong_token(" (only the case differs)"),
        Cause::NotANumber => wrong_token(" (not a number)"),
        Cause::OffBy(error) => wrong_token(&format!(" (off by {})", rounded(error))),
        Cause::Missing if (actual.place.line, actual.place.column) == (1, 0) => {
            format!("no output: expected `{wanted}`")
        }
        Cause::Missing => {
            format!("{}: expected `{wanted}`, but the output ended", position(expected))
        }
        Cause::Extra => format!("{}: expected no more output, got `{got}`", position(actual)),
        Cause::Layout => format!(
            "{}: expected {}, got {} (only the layout differs)",
            line(actual),
            layout_at(expected),
            layout_at(actual)
        ),
    }
}

fn line(window: &Window) -> String {
    format!("line {}", text::thousands(window.place.line))
}

fn position(window: &Window) -> String {
    match window.token_number() {
        Some(number) => format!("{}, token {}", line(window), text::thousands(number)),
        None => line(window),
    }
}

fn layout_at(window: &Window) -> String {
    match window.byte() {
        None => "the end of the output".to_owned(),
        Some(b'\n') if window.place.column == 0 => "a blank line".to_owned(),
        Some(b'\n') => "a line break".to_owned(),
        Some(b' ') => "a space".to_owned(),
        Some(b'\t') => "a tab".to_owned(),
        Some(byte @ 0x0B..=b'\r') => format!("`{}`", text::visible([byte])),
        Some(_) => format!("`{}`", window.token()),
    }
}

/// Names the characters that differ if either is beyond ASCII, where many look like another.
fn lookalike(expected: &Window, actual: &Window) -> Option<String> {
    let deceives = |c: char| !c.is_ascii() && text::visible(c.to_string()).starts_with(c);
    let code = |c: char| format!("U+{:04X}", u32::from(c));
    match (expected.character(), actual.character()) {
        (Some(wanted), Some(got)) if deceives(wanted) || deceives(got) => {
            Some(format!(" ({}, not {})", code(got), code(wanted)))
        }
        (None, Some(got)) if deceives(got) => Some(format!(" (with {})", code(got))),
        (Some(wanted), None) if deceives(wanted) => Some(format!(" (without {})", code(wanted))),
        _ => None,
    }
}

/// To three significant digits.
fn rounded(value: f64) -> String {
    let value: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    if (1e-3..1e6).contains(&value) { value.to_string() } else { format!("{value:e}") }
}
