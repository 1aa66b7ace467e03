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
const C: &str = r#"extern int kibitzer_open(const char *, int, ...) __asm__("open");
extern int kibitzer_dprintf(int, const char *, ...) __asm__("dprintf");
extern int kibitzer_fflush(void *) __asm__("fflush");
extern long kibitzer_lseek(int, long, int) __asm__("lseek");
__attribute__((unused)) static void kibitzer_note(int site, double value) {
    static unsigned long counts[$SITES], tick;
    static int file;
    unsigned long count = ++counts[site];
    tick++;
    if (count > $DENSE && (count & (count - 1))) return;
    if (!file) file = kibitzer_open("$FILE", 02101, 0600);
    kibitzer_fflush(0);
    kibitzer_dprintf(file, "%d %lu %ld %.15g\n", site, tick, kibitzer_lseek(1, 0, 1), value);
}
"#;

const PYTHON: &str = r#"import os as kibitzer_os, reprlib as kibitzer_reprlib, sys as kibitzer_sys
kibitzer_counts: "list[int]" = [0] * ($SITES + 1)
kibitzer_file: int = kibitzer_os.open("$FILE", 0o2101, 0o600)
def kibitzer_note(site: int, value: object) -> None:
    kibitzer_counts[site] += 1
    kibitzer_counts[-1] += 1
    count = kibitzer_counts[site]
    if count <= $DENSE or not count & (count - 1):
        kibitzer_sys.__stdout__.flush()
        is_plain = value.__class__.__name__ in ("int", "float", "bool", "str", "list", "tuple")
        shown = kibitzer_reprlib.repr(value) if is_plain else "?"
        printed = kibitzer_os.lseek(1, 0, 1)
        kibitzer_os.write(kibitzer_file, f"{site} {kibitzer_counts[-1]} {printed} {shown}\n".encode())
"#;

const JAVA: &str = r#"
class KibitzerNotes {
    static long[] counts = new long[$SITES];
    static long tick;
    static java.io.FileOutputStream file, out = new java.io.FileOutputStream(java.io.FileDescriptor.out);
    static void note(int site, Object value) {
        long count = ++counts[site];
        tick++;
        if (count > $DENSE && (count & (count - 1)) != 0) return;
        try {
            if (file == null) file = new java.io.FileOutputStream("$FILE");
            System.out.flush();
            StringBuilder line = new StringBuilder().append(site).append(' ').append(tick).append(' ');
            line.append(out.getChannel().position()).append(' ').append(value).append('\n');
            file.write(line.toString().getBytes());
        } catch (java.io.IOException lost) {}
    }
}
"#;

const RUST: &str = r#"
fn kibitzer_note(site: usize, value: impl std::fmt::Debug) {
    use std::io::{Seek, Write};
    static COUNTS: std::sync::Mutex<[u64; $SITES + 1]> = std::sync::Mutex::new([0; $SITES + 1]);
    let mut counts = COUNTS.lock().unwrap();
    counts[site] += 1;
    counts[$SITES] += 1;
    if counts[site] <= $DENSE || counts[site].is_power_of_two() {
        let _ = std::io::stdout().flush();
        let out = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned().unwrap();
        let printed = std::fs::File::from(out).stream_position().unwrap_or(0);
        let mut file = std::fs::OpenOptions::new().append(true).create(true).open("$FILE").unwrap();
        let _ = file.write_all(format!("{} {} {} {:?}\n", site, counts[$SITES], printed, value).as_bytes());
    }
}
"#;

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
