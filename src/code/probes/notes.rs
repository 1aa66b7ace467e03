//! How an instrumented program reports: by notes in a file, which is collected after the run.
//!
//! Its own output stays as it was, so the same run still shows the failure.

use crate::base::SourceFile;
use crate::code::syntax::{Edit, Language, Tree};

/// In the program's working folder.
pub(crate) const FILE: &str = "kibitzer.notes";
/// The most places of one program that can make notes.
pub(super) const SITES: usize = 2048;

/// The library is reached under other names, since a header could clash with the program's own.
const C: &str = include_str!("writers/notes.c.in");
const PYTHON: &str = include_str!("writers/notes.py.in");
const JAVA: &str = include_str!("writers/Notes.java.in");
const RUST: &str = include_str!("writers/notes.rs.in");

/// That a run passed one of a probe's sites.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Note {
    pub site: usize,
    /// How many times the run had passed any site, written or not.
    pub tick: u64,
    /// How many bytes it had printed.
    pub printed: usize,
    pub value: String,
}

/// The notes in a collected file. The program can write there too, so other lines are passed over.
pub(crate) fn read(file: &[u8]) -> Vec<Note> {
    let note = |line: &str| {
        let mut parts = line.splitn(4, ' ');
        Some(Note {
            site: parts.next()?.parse().ok()?,
            tick: parts.next()?.parse().ok()?,
            printed: parts.next()?.parse().ok()?,
            value: parts.next()?.to_owned(),
        })
    };
    String::from_utf8_lossy(file).lines().filter_map(note).collect()
}

/// The statement that makes a note of `value`, which in C must be a number.
pub(super) fn statement(language: Language, site: usize, value: &str) -> String {
    match language {
        Language::C | Language::Cpp => format!("kibitzer_note({site}, {value});"),
        Language::Python => format!("kibitzer_note({site}, {value})"),
        Language::Java => format!("KibitzerNotes.note({site}, {value});"),
        Language::Rust => format!("kibitzer_note({site}, &{value});"),
    }
}

/// The file with `edits` made, and able to make notes. Each site writes its first `dense` notes and
/// then ever fewer, so that an endless loop fills no disk. `helpers` is more code for C or Python.
pub(super) fn noting(tree: &Tree, dense: usize, helpers: &str, edits: Vec<Edit>) -> SourceFile {
    let end = tree.text().len();
    let (writer, at) = match tree.language() {
        Language::C | Language::Cpp => (C, 0),
        Language::Python => (PYTHON, 0),
        Language::Java => (JAVA, end),
        Language::Rust => (RUST, end),
    };
    let writer = (writer.replace("$SITES", &SITES.to_string()))
        .replace("$DENSE", &dense.to_string())
        .replace("$FILE", FILE);
    tree.rewritten(&[vec![Edit::new(at..at, writer + helpers)], edits].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_no_note_is_passed_over() {
        let note = Note { site: 3, tick: 9, printed: 0, value: "[1, 2]".to_owned() };
        assert_eq!(read(b"3 9 0 [1, 2]\n-1 2 3 4\n\xff\n5 6"), [note]);
    }
}
