//! Sources as a page shows them: numbered, with the lines at fault marked.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::base::{SourceFile, SourceLine};

/// How much of a student's sources a page shows. All of them are in `sources/`.
const MAX_LISTED: usize = 128 << 10;

/// A source, in runs of lines that are marked or not.
#[derive(Serialize)]
pub(super) struct Listing<'a> {
    path: &'a str,
    numbers: String,
    runs: Vec<(bool, String)>,
    is_cut: bool,
}

pub(super) fn listings<'a>(files: &'a [SourceFile], places: &[&SourceLine]) -> Vec<Listing<'a>> {
    let mut room = MAX_LISTED;
    let listing = |file: &'a SourceFile| {
        let marked: BTreeSet<_> =
            places.iter().filter(|place| place.file == file.path).map(|place| place.line).collect();
        let text = file.text();
        let shown = &text[..text.floor_char_boundary(room)];
        room -= shown.len();
        let mut listing = Listing {
            path: &file.path,
            numbers: String::new(),
            runs: Vec::new(),
            is_cut: shown.len() < text.len(),
        };
        for (number, line) in (1..).zip(shown.lines()) {
            listing.push(number, line, marked.contains(&number));
        }
        listing
    };
    files.iter().map(listing).collect()
}

impl Listing<'_> {
    fn push(&mut self, number: usize, line: &str, is_marked: bool) {
        self.numbers.extend([&number.to_string(), "\n"]);
        // A browser would break the line at a stray carriage return, and misplace every number.
        let line = line.replace('\r', "␍") + "\n";
        match self.runs.last_mut() {
            Some((marked, run)) if *marked == is_marked => run.push_str(&line),
            _ => self.runs.push((is_marked, line)),
        }
    }
}
