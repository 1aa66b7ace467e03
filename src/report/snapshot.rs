//! What `snapshot` prints.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Page, Span, Tone, WIDTH};
use crate::base::{Isolation, text};
use crate::tasks::snapshot::{Review, State};

const INDENT: usize = 4;
const DIFF_LINES: usize = 100;

#[derive(Serialize)]
pub(crate) struct Document<'a> {
    pub problem: &'a str,
    pub isolation: Isolation,
    pub snapshots: &'a [Review],
}

pub(crate) fn page(document: &Document<'_>) -> Page {
    let mut page = Page::default();
    let mut tally = BTreeMap::new();
    for review in document.snapshots {
        let (tone, word) = label(review);
        *tally.entry(word).or_insert(0) += 1;
        let verdict = review.verdict.map(|verdict| format!(" ({verdict})")).unwrap_or_default();
        page.item(0, Span::new(tone, format!("{word:9}")), &(review.candidate.clone() + &verdict));
        if review.written {
            page.paragraph(INDENT, Tone::Faint, &review.file.to_string_lossy());
        }
        if let Some(message) = &review.message {
            page.paragraph(INDENT, Tone::Plain, message);
        }
        // A first recording has nothing to be compared with, and its file is there to read.
        if !(review.written && review.status == State::Missing) {
            diff(&mut page, INDENT, &review.diff, DIFF_LINES);
        }
    }
    let counts: Vec<_> = tally.iter().map(|(word, count)| format!("{count} {word}")).collect();
    page.gap().paragraph(0, Tone::Strong, &format!("{}: {}", document.problem, counts.join(", ")));
    if document.snapshots.iter().any(Review::is_pending) {
        page.paragraph(0, Tone::Plain, "To record this behaviour, run again with --accept.");
    }
    page
}

fn label(review: &Review) -> (Tone, &'static str) {
    match review.status {
        _ if review.written => (Tone::Good, "written"),
        State::Same => (Tone::Good, "same"),
        State::Missing => (Tone::Bad, "missing"),
        State::Different => (Tone::Bad, "different"),
        State::Damaged => (Tone::Bad, "damaged"),
        State::Unstable => (Tone::Bad, "unstable"),
        State::JudgeError => (Tone::Caution, "unjudged"),
        State::Skipped => (Tone::Faint, "skipped"),
    }
}

/// The first `most` lines of a diff. A long line is folded, since its end may be what changed.
pub(super) fn diff(page: &mut Page, indent: usize, lines: &[String], most: usize) {
    for line in lines.iter().take(most) {
        let (sign, rest) = line.split_at_checked(1).unwrap_or_default();
        let tone = match sign {
            "+" => Tone::Good,
            "-" => Tone::Bad,
            _ => Tone::Plain,
        };
        let whole = [textwrap::core::Word::from(rest)];
        for piece in textwrap::core::break_words(whole, WIDTH - indent - sign.len()) {
            page.line(indent, [Span::new(tone, format!("{sign}{}", piece.word))]);
        }
    }
    if lines.len() > most {
        let hidden = text::count(lines.len() - most, "more line");
        page.paragraph(indent, Tone::Faint, &format!("and {hidden}, which --json shows"));
    }
}
