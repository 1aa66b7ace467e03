//! Guessing a grammar from a problem's cases.
//!
//! [`lines`] or [`calls`] finds their layout, [`facts`] what they all show of its fields, and
//! [`text`] writes that down. The guess is narrow on purpose: an input that it wrongly rules out
//! costs little, but one that it wrongly allows could make a correct program look wrong.

mod calls;
mod facts;
mod layout;
mod lines;
mod numbers;
#[cfg(test)]
mod tests;
mod text;
mod words;

use std::path::Path;

use super::spelling::Spelling;
use super::{Grammar, INFERRED, LOOSE_SPACING};
use layout::{Cursor, Part, Samples};

/// The smallest cases are read, up to this many bytes in all.
pub(crate) const MAX_BYTES: usize = 1 << 20;
/// The search for a layout reads its cases over and over, so it gets fewer.
const LAYOUT_BYTES: usize = 8 << 10;
const LAYOUT_CASES: usize = 16;
/// With so many cases, one that spoils a simple layout is taken to be a slip.
const CASES_TO_SPARE_ONE: usize = 5;

/// What the cases hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    /// Text for a program to read.
    Input,
    /// Source code that calls a function.
    Call,
}

/// A grammar for `cases`, which come smallest first. `reference` is the source of a solution.
pub(crate) fn grammar(cases: &[&str], content: Content, reference: &str) -> Option<Grammar> {
    let (spelling, parts) = match content {
        Content::Call => {
            let calls = respelt(cases, Spelling::Code);
            (Spelling::Code, calls::layout(&borrowed(&calls))?)
        }
        Content::Input => layout_of_lines(cases)?,
    };
    let cases = respelt(cases, spelling);
    let mut samples = Samples::default();
    let fitting: Vec<_> = cases.iter().filter(|case| fits(case, &parts)).collect();
    for case in &fitting {
        Cursor::new(case).read(&parts, &mut samples)?;
    }
    let text = format!(
        "{INFERRED}\n\
         # This was guessed from the cases. Widen its ranges to the statement's,\n\
         # check its assertions, and then delete the line above.\n\
         {LOOSE_SPACING}\n{}",
        text::grammar(&parts, &samples, reference)
    );
    let grammar = Grammar::parse(&text, Path::new("(inferred input.ctd)")).ok()?;
    let valid = fitting.iter().filter(|case| grammar.validate(case.as_bytes()).is_ok()).count();
    (!parts.is_empty() && 3 * valid >= 2 * cases.len()).then_some(grammar)
}

fn layout_of_lines(cases: &[&str]) -> Option<(Spelling, Vec<Part>)> {
    let mut bytes = 0;
    let small = cases.iter().enumerate().take(LAYOUT_CASES).take_while(|(nth, case)| {
        bytes += case.len();
        *nth < 2 || bytes <= LAYOUT_BYTES
    });
    let small = &cases[..small.count()];
    let (cost, spelling, parts) = simplest(small)?;
    if cost < lines::OPEN_LIST || small.len() < CASES_TO_SPARE_ONE {
        return Some((spelling, parts));
    }
    let others =
        (0..small.len()).filter_map(|nth| simplest(&[&small[..nth], &small[nth + 1..]].concat()));
    let better = others.filter(|other| other.0 + lines::OPEN_LIST / 2 < cost).min_by_key(|it| it.0);
    Some(better.map_or((spelling, parts), |(_, spelling, parts)| (spelling, parts)))
}

/// The cheapest layout with its cost. Line breaks are kept unless they hide a much simpler one.
fn simplest(cases: &[&str]) -> Option<(usize, Spelling, Vec<Part>)> {
    let mut best: Option<(usize, Spelling, Vec<Part>)> = None;
    let mut tried = Vec::new();
    for spelling in [Spelling::Tidy, Spelling::Dense, Spelling::OneLine] {
        let texts = respelt(cases, spelling);
        let to_beat =
            best.as_ref().map_or(usize::MAX, |it| it.0.saturating_sub(lines::OPEN_LIST / 2));
        if to_beat > 0 && !tried.contains(&texts) {
            let draft = lines::simplest(&borrowed(&texts)).filter(|draft| draft.cost < to_beat);
            best = draft.map(|draft| (draft.cost, spelling, draft.parts)).or(best);
            tried.push(texts);
        }
    }
    best
}

fn fits(case: &str, parts: &[Part]) -> bool {
    let mut cursor = Cursor::new(case);
    cursor.read(parts, &mut Samples::default()).is_some() && cursor.rest.is_empty()
}

fn respelt(cases: &[&str], spelling: Spelling) -> Vec<String> {
    cases.iter().map(|case| spelling.of(case)).collect()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
