//! Comparison against a naive model, and the wording of differences.

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use proptest::prelude::*;

use super::compare;
use super::scanner::PIECE;
use crate::base::{Comparison, Difference, Tolerance, Verdict};

const LINES: Comparison = Comparison::Lines { tolerance: None };
const TOKENS: Comparison = Comparison::Tokens { tolerance: None };

/// Hands out at most `step` bytes a read.
struct Trickle<'a> {
    bytes: Cursor<&'a [u8]>,
    step: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.step.min(buffer.len());
        self.bytes.read(&mut buffer[..most])
    }
}

impl Seek for Trickle<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}

fn trickled(
    mode: Comparison,
    texts: [&str; 2],
    steps: [usize; 2],
) -> Option<(Verdict, Difference)> {
    let [expected, actual] = [0, 1]
        .map(|side| Trickle { bytes: Cursor::new(texts[side].as_bytes()), step: steps[side] });
    compare(&mode, expected, actual).unwrap()
}

fn judged(mode: Comparison, expected: &str, actual: &str) -> Option<(Verdict, Difference)> {
    trickled(mode, [expected, actual], [usize::MAX; 2])
}

fn said(mode: Comparison, expected: &str, actual: &str) -> String {
    judged(mode, expected, actual)
        .map_or("AC".to_owned(), |(verdict, found)| format!("{verdict} {}", found.message))
}

fn within(bound: f64) -> Option<Tolerance> {
    Some(Tolerance { absolute: Some(bound), relative: Some(bound) })
}

fn is_space(c: char) -> bool {
    " \t\n\x0b\x0c\r".contains(c)
}

/// The modes as the documentation states them, with no thought for speed.
fn model(mode: Comparison, expected: &str, actual: &str) -> Verdict {
    let (tolerance, fold) = match mode {
        Comparison::Exact => (None, false),
        Comparison::Lines { tolerance } | Comparison::Tokens { tolerance } => (tolerance, false),
        Comparison::Kattis { case_sensitive, tolerance, .. } => (tolerance, !case_sensitive),
    };
    let number = |token: &str| token.parse::<f64>().ok().filter(|value| value.is_finite());
    let same = |(a, b): (&str, &str)| match (tolerance, number(a), number(b)) {
        (Some(Tolerance { absolute: Some(bound), .. }), Some(a), Some(b)) => {
            (a - b).abs() <= bound * a.abs().max(1.0)
        }
        _ => a == b || (fold && a.eq_ignore_ascii_case(b)),
    };
    let texts = [expected, actual];
    let [a, b] = texts.map(|t| t.split(is_space).filter(|t| !t.is_empty()).collect::<Vec<_>>());
    if a.len() != b.len() || !a.into_iter().zip(b).all(same) {
        return Verdict::WrongAnswer;
    }
    let [a, b] = texts.map(|text| {
        let mut shape: Vec<_> = text.chars().map(|c| if is_space(c) { c } else { 'x' }).collect();
        shape.dedup_by(|a, b| (*a, *b) == ('x', 'x'));
        String::from_iter(shape)
    });
    match mode {
        Comparison::Exact if a != b => Verdict::PresentationError,
        Comparison::Kattis { space_sensitive: true, .. } if a != b => Verdict::WrongAnswer,
        Comparison::Lines { .. } if !trimmed_lines(&a).eq(trimmed_lines(&b)) => {
            Verdict::PresentationError
        }
        _ => Verdict::Accepted,
    }
}

fn trimmed_lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().split('\n').map(str::trim_end)
}

fn modes() -> impl Strategy<Value = Comparison> {
    (0..4, any::<[bool; 3]>()).prop_map(|(mode, [case_sensitive, space_sensitive, tolerant])| {
        let tolerance = within(0.03).filter(|_| tolerant);
        match mode {
            0 => Comparison::Exact,
            1 => Comparison::Lines { tolerance },
            2 => Comparison::Tokens { tolerance },
            _ => Comparison::Kattis { case_sensitive, space_sensitive, tolerance },
        }
    })
}

/// Two texts that are mostly the same, since unrelated ones part at once.
fn near_texts() -> impl Strategy<Value = (String, String)> {
    let token = || prop::sample::select(&["1", "1.01", "2", "a", "A", "nan", "é", "è", ""][..]);
    let gap = || prop::sample::select(&[" ", "\n", "\r\n", " \n", "\r", "\t", "\x0b", ""][..]);
    let part = prop_oneof![
        12 => (token(), gap()).prop_map(|(t, g)| [t, g, t, g]),
        3 => (token(), gap(), gap()).prop_map(|(t, g, h)| [t, g, t, h]),
        1 => (token(), token(), gap()).prop_map(|(t, u, g)| [t, g, u, g]),
    ];
    prop::collection::vec(part, 0..12).prop_map(|parts| {
        parts.into_iter().map(|[t, g, u, h]| (format!("{t}{g}"), format!("{u}{h}"))).unzip()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3000, ..crate::base::testing::seeded() })]

    #[test]
    fn agrees_with_the_model_however_reads_are_split(
        mode in modes(),
        (expected, actual) in near_texts(),
        steps in [1..5_usize, 1..5_usize],
    ) {
        let whole = judged(mode, &expected, &actual);
        let verdict = whole.as_ref().map_or(Verdict::Accepted, |found| found.0);
        prop_assert_eq!(verdict, model(mode, &expected, &actual));
        let shown = |(verdict, found): (_, Difference)| (verdict, found.expected, found.actual);
        prop_assert_eq!(trickled(mode, [&expected, &actual], steps).map(shown), whole.map(shown));
    }
}

#[test]
fn says_what_differs_and_where() {
    let floats = Comparison::Tokens { tolerance: within(1e-6) };
    let exact = Comparison::Exact;
    let lines = [
        said(LINES, "5\n28\n", "5 \r\n28\r\n\r\n"),
        said(LINES, "5\n28\n", "5\n30\n"),
        said(LINES, "2 1 2 1\n", "2 1 3 1\n"),
        said(LINES, "3 Inf\n", "3 inf\n"),
        said(LINES, "5\n28\n", ""),
        said(LINES, "5\n28\n", "5\n"),
        said(LINES, "5\n", "5\ndone\n"),
        said(LINES, "5\n28\n", "5 28\n"),
        said(LINES, "5\n28\n", "5\n\n28\n"),
        said(LINES, "5 28\n", "5  28\n"),
        said(LINES, "5 28\n9\n", "5  28\n8\n"),
        said(exact, "5\n", "5"),
        said(exact, "5\n", "5\r\n"),
        said(TOKENS, "5\n", "\u{feff}5\n"),
        said(TOKENS, "5\n", "5\0\n"),
        said(TOKENS, "a1\n", "\u{430}1\n"),
        said(TOKENS, "e\n", "e\u{301}\n"),
        said(floats, "0.123456", "0.123457"),
        said(floats, "0.5", "0.50012"),
        said(floats, "0.5", "nan"),
        said(floats, "1e308", "inf"),
    ];
    insta::assert_snapshot!(lines.join("\n"), @r"
    AC
    WA line 2: expected `28`, got `30`
    WA line 1, token 3: expected `2`, got `3`
    WA line 1, token 2: expected `Inf`, got `inf` (only the case differs)
    WA no output: expected `5`
    WA line 2: expected `28`, but the output ended
    WA line 2: expected no more output, got `done`
    PE line 1: expected a line break, got a space (only the layout differs)
    PE line 2: expected `28`, got a blank line (only the layout differs)
    PE line 1: expected `28`, got a space (only the layout differs)
    WA line 2: expected `9`, got `8`
    PE line 1: expected a line break, got the end of the output (only the layout differs)
    PE line 1: expected a line break, got `\r` (only the layout differs)
    WA line 1: expected `5`, got `\u{feff}5`
    WA line 1: expected `5`, got `5\0`
    WA line 1: expected `a1`, got `а1` (U+0430, not U+0061)
    WA line 1: expected `e`, got `é` (with U+0301)
    AC
    WA line 1: expected `0.5`, got `0.50012` (off by 1.2e-4)
    WA line 1: expected `0.5`, got `nan` (not a number)
    WA line 1: expected `1e308`, got `inf` (not a number)
    ");
}

#[test]
fn kattis_takes_its_tolerances_to_the_bit() {
    let kattis = |absolute, relative| Comparison::Kattis {
        case_sensitive: false,
        space_sensitive: false,
        tolerance: Some(Tolerance { absolute, relative }),
    };
    assert!(judged(kattis(Some(0.1), None), "1.0", "1.1").is_some());
    assert!(judged(kattis(Some(0.1), None), "100 YES", "1.0005e2 yes").is_none());
    assert!(judged(kattis(Some(0.1), None), "100", "101").is_some());
    assert!(judged(kattis(None, Some(0.1)), "100", "101").is_none());
    assert!(judged(kattis(None, Some(0.1)), "0", "1e-9").is_some());
}

#[test]
fn long_tokens_are_cut_round_the_difference() {
    for length in [PIECE - 1, PIECE, PIECE + 1, 3 * PIECE] {
        let token = |middle| format!("{}{middle}{}\n", "a".repeat(length), "z".repeat(length));
        assert_eq!(judged(LINES, &token("X"), token("X").trim_end()), None);
        let (_, found) = judged(LINES, &token("X"), &token("Y")).unwrap();
        let shown = |middle| format!("`…{}{middle}{}…`", "a".repeat(16), "z".repeat(13));
        assert_eq!(found.message, format!("line 1: expected {}, got {}", shown("X"), shown("Y")));
        assert!(found.actual.lines[0].contains("aYz") && found.actual.lines[0].len() < 80);
        let prefix = "a".repeat(length);
        assert!(judged(LINES, &prefix, &format!("{prefix}a")).is_some());
        assert!(judged(LINES, &format!("{prefix}a"), &format!("{prefix} a")).is_some());
    }
}

#[test]
fn lines_are_counted_across_many_buffers() {
    let expected: String = (1..=60_000).map(|line| format!("{line}\n")).collect();
    let windows = expected.replace('\n', "\r\n");
    assert_eq!(judged(LINES, &expected, &windows), None);
    assert_eq!(judged(TOKENS, &windows, &expected), None);
    let (_, found) = judged(LINES, &expected, &windows.replace("59000", "59\r000")).unwrap();
    assert_eq!(found.message, "line 59,000, token 1: expected `59000`, got `59`");
    assert_eq!((found.actual.first_line, found.actual.marked_line), (58_998, 59_000));
    assert_eq!(found.actual.lines, ["58998", "58999", r"59\r000", "59001"]);
}

#[test]
fn excerpts_mark_a_missing_line_and_trailing_spaces() {
    for actual in ["1\n2", "1\n2\n"] {
        let (_, found) = judged(LINES, "1\n2\n3\n", actual).unwrap();
        assert_eq!((found.actual.lines.len(), found.actual.marked_line), (2, 3));
    }
    assert_eq!(judged(Comparison::Exact, "1\n", "1  \n").unwrap().1.actual.lines, ["1··"]);
}
