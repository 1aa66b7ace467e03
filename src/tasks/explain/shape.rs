//! In what way an output departs from the answer.

use std::borrow::Cow;
use std::collections::HashSet;

use regex::{Regex, regex};

use crate::base::text::{clip, count};

/// How a wrong output is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    /// Only spaces and line breaks differ.
    Layout,
    /// Only those, and capital letters.
    Case,
    /// Only those, punctuation and plurals.
    Wording,
    /// Only the numbers in labels such as `Case #2:`.
    Numbering,
    /// Only how equal numbers are written, as `2` for `2.00`.
    Decimals,
    /// There are too few lines.
    Missing,
    /// There are too many lines.
    Extra,
    Values,
}

impl Shape {
    pub const FORMATS: [Self; 5] =
        [Self::Layout, Self::Case, Self::Wording, Self::Numbering, Self::Decimals];

    /// Unless the answer is `unique`, another number of lines may be just as right.
    pub fn of(expected: &str, actual: &str, unique: bool) -> Self {
        let tokens = str::split_whitespace;
        let letters = |text| tokens(text).flat_map(str::chars);
        let lower = |text| tokens(text).map(str::to_lowercase);
        let regrouped = || tokens(expected).count() != tokens(actual).count();
        if letters(expected).eq(letters(actual)) && only_joins_or_only_splits(expected, actual) {
            return Self::Layout;
        }
        if lower(expected).eq(lower(actual)) {
            return Self::Case;
        }
        if stems(expected).eq(stems(actual)) && stems(expected).any(|stem| stem.len() > 1) {
            return Self::Wording;
        }
        if is_numbered(expected) && tokens(&unnumbered(expected)).eq(tokens(&unnumbered(actual))) {
            return Self::Numbering;
        }
        let is_equal = |(want, got): (&str, &str)| plain_number(want) == plain_number(got);
        if !regrouped() && tokens(expected).zip(tokens(actual)).all(is_equal) {
            return Self::Decimals;
        }
        match lines(actual).count().cmp(&lines(expected).count()) {
            std::cmp::Ordering::Less if unique || actual.trim().is_empty() => Self::Missing,
            std::cmp::Ordering::Greater if unique => Self::Extra,
            _ => Self::Values,
        }
    }

    /// Whether the answer itself is there.
    pub fn is_format(self) -> bool {
        Self::FORMATS.contains(&self)
    }

    /// One sentence on the difference, or `None` where the judge's own message says it best.
    pub fn describe(self, expected: &str, actual: &str) -> Option<String> {
        Some(match self {
            Self::Layout => {
                format!("the answer is right but its layout is not{}", layout(expected, actual))
            }
            Self::Case => format!("only capital letters differ{}", first_pair(expected, actual)),
            Self::Wording => format!("only the wording differs{}", first_pair(expected, actual)),
            Self::Numbering => {
                format!("only the numbering differs{}", first_pair(expected, actual))
            }
            Self::Decimals => {
                format!("only the decimal places differ{}", first_pair(expected, actual))
            }
            Self::Missing if actual.trim().is_empty() => "the program prints nothing".to_owned(),
            Self::Missing => match left_out(expected, actual) {
                Some(lines) => format!("the output lacks {lines} of the answer"),
                None => line_counts(expected, actual),
            },
            Self::Extra => match left_out(actual, expected) {
                Some(lines) => format!("the output has too much: {lines} should not be there"),
                None => line_counts(expected, actual),
            },
            Self::Values => return behind_wording(expected, actual),
        })
    }
}

/// For texts with the same letters: `123` for `12 3` lacks a space, but `1 23` is a wrong answer.
fn only_joins_or_only_splits(one: &str, other: &str) -> bool {
    let ends = |text: &str| -> HashSet<usize> {
        let lengths = text.split_whitespace().map(str::len);
        lengths.scan(0, |end, length| Some(*end + length).inspect(|next| *end = *next)).collect()
    };
    let (one, other) = (ends(one), ends(other));
    one.is_subset(&other) || other.is_subset(&one)
}

/// The lines that are not blank, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty())
}

/// Words and numbers without the punctuation round them or a plural's s.
fn stems(text: &str) -> impl Iterator<Item = String> {
    let pieces =
        regex!(r"-?[0-9]+(?:\.[0-9]+)?|[A-Za-z]+|[.#]{2,}|[^ \t\r\n.,:;!#]").find_iter(text);
    pieces.map(|piece| {
        let word = piece.as_str().to_lowercase();
        word.strip_suffix('s').filter(|stem| stem.len() > 3).map(str::to_owned).unwrap_or(word)
    })
}

/// A label at the start of a line: its words, and its number.
fn label() -> &'static Regex {
    regex!(r"(?m)^([A-Za-z][A-Za-z ]*)(?:# *([0-9]+)|([0-9]+) *:)")
}

/// Whether a text has labels, and they count from 1.
fn is_numbered(text: &str) -> bool {
    let mut numbers = label().captures_iter(text).map(|it| it.extract::<2>().1[1]).peekable();
    numbers.peek().is_some() && numbers.zip(1..).all(|(number, nth)| number.parse() == Ok(nth))
}

fn unnumbered(text: &str) -> Cow<'_, str> {
    label().replace_all(text, "$1")
}

/// A token without zeros at the end of its decimals.
fn plain_number(token: &str) -> &str {
    let has_decimals = regex!(r"^-?[0-9]+\.[0-9]*$").is_match(token);
    if has_decimals { token.trim_end_matches('0').trim_end_matches('.') } else { token }
}

/// The first wrong value, where a difference in wording comes before it and would hide it.
fn behind_wording(expected: &str, actual: &str) -> Option<String> {
    let mut pairs = expected.split_whitespace().zip(actual.split_whitespace());
    pairs.find(|(want, got)| want != got).filter(|(want, got)| stems(want).eq(stems(got)))?;
    let (want, got) = pairs.find(|(want, got)| !stems(want).eq(stems(got)))?;
    Some(format!("the output has `{}` where the answer has `{}`", clip(got, 30), clip(want, 30)))
}

fn layout(expected: &str, actual: &str) -> &'static str {
    let blanks = |text: &str| text.trim_end().lines().count() - lines(text).count();
    let (wanted, printed) = (lines(expected).count(), lines(actual).count());
    match () {
        () if printed < wanted => ": line breaks are missing",
        () if printed > wanted => ": there are too many line breaks",
        () if blanks(actual) > blanks(expected) => ": there are extra blank lines",
        () if blanks(actual) < blanks(expected) => ": blank lines are missing",
        () if actual.trim_end() == expected.trim_end() => ": the end of the last line differs",
        () => ": the spaces differ",
    }
}

/// The first words that differ, with their line.
fn first_pair<'a>(expected: &'a str, actual: &'a str) -> String {
    let words = |text: &'a str| {
        lines(text)
            .flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)))
    };
    let pair = words(expected).zip(words(actual)).find(|((_, want), (_, got))| want != got);
    pair.map_or(String::new(), |((_, want), (line, got))| {
        format!(": line {line} of the output has `{}` for `{}`", clip(got, 30), clip(want, 30))
    })
}

/// The lines of `whole` that `part` leaves out, if it has the others in order.
fn left_out(whole: &str, part: &str) -> Option<String> {
    let mut part = lines(part).peekable();
    let absent =
        lines(whole).filter(|(_, line)| part.next_if(|(_, other)| other == line).is_none());
    let absent: Vec<_> = absent.collect();
    if part.next().is_some() {
        return None;
    }
    let numbers: Vec<_> = absent.iter().take(5).map(|(number, _)| number.to_string()).collect();
    Some(match absent.as_slice() {
        [(number, line)] => format!("line {number} (`{}`)", clip(line, 30)),
        _ if absent.len() > numbers.len() => {
            format!("lines {} and {} more", numbers.join(", "), absent.len() - numbers.len())
        }
        _ => format!("lines {}", numbers.join(", ")),
    })
}

fn line_counts(expected: &str, actual: &str) -> String {
    let [wanted, printed] = [expected, actual].map(|text| count(lines(text).count(), "line"));
    format!("the program prints {printed}, but the answer has {wanted}")
}

/// The first two tokens that differ, where both are whole numbers: the right one, then the wrong.
pub(super) fn first_numbers(expected: &str, actual: &str) -> Option<(i128, i128)> {
    let mut pairs = expected.split_whitespace().zip(actual.split_whitespace());
    let (want, got) = pairs.find(|(want, got)| want != got)?;
    Some((want.parse().ok()?, got.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn says_which_lines_differ_and_how() {
        for (expected, actual, told) in [
            ("5\n28\n", "528", "line breaks are missing"),
            ("5\n28\n", "5\n\n28\n\n", "there are extra blank lines"),
            ("1 2\n", "1  2\n", "the spaces differ"),
            ("1\n3 Inf\n", "1\n3 inf\n", "line 2 of the output has `inf` for `Inf`"),
            ("takes 1 moves.\n", "takes 1 move\n", "has `move` for `moves.`"),
            ("Case #1: 5\nCase #2: 6\n", "Case #1: 5\nCase #1: 6\n", "has `#1:` for `#2:`"),
            (
                "Test 1: 5\n",
                "Test 0: 5\n",
                "only the numbering differs: line 1 of the output has `0:` for `1:`",
            ),
            ("10 2.50\n", "10 2.5\n", "has `2.5` for `2.50`"),
            ("Case #1: -1\n", "Case 1: 0\n", "has `0` where the answer has `-1`"),
            ("5\n", "\n", "the program prints nothing"),
            ("5\n28\n0\n", "5\n0\n", "lacks line 2 (`28`) of the answer"),
            ("5\n", "5\n6\n7\n", "lines 2, 3 should not be there"),
            ("5\n6\n", "7\n", "prints 1 line, but the answer has 2 lines"),
        ] {
            let sentence = Shape::of(expected, actual, true).describe(expected, actual).unwrap();
            assert!(sentence.ends_with(told), "{sentence}");
        }
    }

    #[test]
    fn a_wrong_value_is_never_taken_for_a_matter_of_form() {
        for (expected, actual) in [
            ("12 3", "1 23"),
            ("** ** **", "*** ***"),
            ("-1", "1"),
            ("1.5", "15"),
            ("10", "1"),
            ("Player #2", "Player #1"),
            ("YES", "NO"),
            ("#.#", "##."),
            ("a.", "a"),
        ] {
            assert_eq!(Shape::of(expected, actual, true), Shape::Values, "{expected}");
        }
        assert_eq!(Shape::of("1\n2\n", "1\n", false), Shape::Values);
    }
}
