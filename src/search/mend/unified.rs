//! Unified diffs that `git apply` and `patch` take for a file as its author saved it.

use std::fmt::Write;

use super::patch::Hunk;
use crate::base::SourceFile;

/// The most unchanged lines that a patch shows on each side.
const CONTEXT: usize = 3;
const BYTE_ORDER_MARK: char = '\u{feff}';

/// One line of the file, with its own line end.
struct Line {
    text: String,
    /// False if it was saved in another encoding than UTF-8, so that no patch of ours can match it.
    is_exact: bool,
}

/// A diff of some hunks of one file. Its context keeps clear of all the others, so that it applies
/// whether or not they have been.
pub(super) fn diff(file: &SourceFile, own: &[&Hunk], all: &[Hunk]) -> String {
    let old = saved_lines(file);
    let others = all.iter().filter(|it| it.path == file.path && !own.contains(it));
    let inexact = (0..old.len()).filter(|&at| !old[at].is_exact).map(|at| at..at + 1);
    let avoided: Vec<_> = others.map(|it| it.old.clone()).chain(inexact).collect();
    let mut patch = format!("--- a/{0}\n+++ b/{0}\n", file.path);
    let mut shift = 0_isize;
    for group in own.chunk_by(|a, b| {
        b.old.start - a.old.end <= 2 * CONTEXT
            && !avoided.iter().any(|it| a.old.end <= it.start && it.end <= b.old.start)
    }) {
        let (start, end) = (group[0].old.start, group[group.len() - 1].old.end);
        // Tools take a hunk with less context on one side to lie at that end of the file.
        let room =
            avoided.iter().map(|it| start.saturating_sub(it.end).max(it.start.saturating_sub(end)));
        let context = room.min().unwrap_or(CONTEXT).min(CONTEXT);
        let shown = start.saturating_sub(context)..old.len().min(end + context);
        let (mut body, mut copied, mut length) = (String::new(), shown.start, shown.len());
        for hunk in group {
            old[copied..hunk.old.start].iter().for_each(|it| push_line(&mut body, ' ', &it.text));
            old[hunk.old.clone()].iter().for_each(|it| push_line(&mut body, '-', &it.text));
            new_lines(hunk, &old).for_each(|line| push_line(&mut body, '+', &line));
            (copied, length) = (hunk.old.end, length + hunk.new.len() - hunk.old.len());
        }
        old[copied..shown.end].iter().for_each(|it| push_line(&mut body, ' ', &it.text));
        let (first, count) = (shown.start + 1, shown.len());
        let moved = first.saturating_add_signed(shift);
        let _ = write!(patch, "@@ -{first},{count} +{moved},{length} @@\n{body}");
        shift += length as isize - count as isize;
    }
    patch
}

fn saved_lines(file: &SourceFile) -> Vec<Line> {
    let bytes = file.saved.as_ref().unwrap_or(&file.bytes);
    let mut saved = bytes.split_inclusive(|&byte| byte == b'\n');
    let line = |decoded: &str| {
        let saved = saved.next().unwrap_or_default();
        let is_same = |it: &&str| it.trim_start_matches(BYTE_ORDER_MARK).trim() == decoded.trim();
        let exact = str::from_utf8(saved).ok().filter(is_same);
        Line { text: exact.unwrap_or(decoded).to_owned(), is_exact: exact.is_some() }
    };
    file.text().split_inclusive('\n').map(line).collect()
}

/// What a hunk adds, written like the line that it replaces or goes before.
fn new_lines(hunk: &Hunk, old: &[Line]) -> impl Iterator<Item = String> {
    let mut earlier = old.iter().take(hunk.old.start + 1).map(|line| &line.text);
    let has_crlf = earlier.rfind(|it| it.ends_with('\n')).is_some_and(|it| it.ends_with("\r\n"));
    let replaced = old[hunk.old.clone()].first();
    let mut mark = replaced.and_then(|it| it.text.chars().next()).filter(|&c| c == BYTE_ORDER_MARK);
    hunk.new.iter().map(move |line| {
        let line = if has_crlf { line.replace('\n', "\r\n") } else { line.clone() };
        mark.take().into_iter().chain(line.chars()).collect()
    })
}

fn push_line(body: &mut String, sign: char, line: &str) {
    body.push(sign);
    body.push_str(line);
    if !line.ends_with('\n') {
        body.push_str("\n\\ No newline at end of file\n");
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use proptest::prelude::*;

    use super::*;
    use crate::base::{Source, encoding, files};
    use crate::search::mend::patch::hunks;

    /// What git makes of a saved file, given every other hunk and then the rest.
    fn patched(saved: &[u8], new: &str) -> Vec<u8> {
        let original = Source::new("", vec![files::source::decoded("a.c", saved)]);
        let all = hunks(&original, &Source::new("", vec![SourceFile::new("a.c", new)]));
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.c"), saved).unwrap();
        for turn in 0..all.len().min(2) {
            let own: Vec<_> = all.iter().skip(turn).step_by(2).collect();
            std::fs::write(folder.path().join("patch"), diff(&original.files[0], &own, &all))
                .unwrap();
            let mut git = Command::new("git");
            let applied = git.args(["apply", "patch"]).current_dir(&folder).output().unwrap();
            assert!(applied.status.success(), "{applied:?}");
        }
        std::fs::read(folder.path().join("a.c")).unwrap()
    }

    #[test]
    fn a_file_keeps_its_line_ends_its_byte_order_mark_and_its_encoding() {
        assert_eq!(patched(b"a\r\nb\r\nc\n", "a\nx\nb\ny\n"), b"a\r\nx\r\nb\r\ny\n");
        assert_eq!(patched(b"\xef\xbb\xbfa\nb\n", "x\nb\n"), b"\xef\xbb\xbfx\nb\n");
        let latin = b"/* m\xe9dia */\na\nb\nc\n";
        let new = encoding::decode(latin).replace('b', "x");
        assert_eq!(patched(latin, &new), b"/* m\xe9dia */\na\nx\nc\n");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..crate::base::testing::seeded() })]

        #[test]
        fn git_applies_the_patches_one_after_another(
            lines in prop::collection::vec((0..8_u8, "\r?\n"), 1..14),
            last in "last\n?",
        ) {
            let numbered = || lines.iter().enumerate();
            let old: String = numbered().map(|(at, (_, end))| format!("line {at}{end}")).collect();
            let changed = |(at, (kind, _)): (usize, &(u8, String))| match kind {
                0 => String::new(),
                1 => format!("other {at}\n"),
                2 => format!("line {at}\nmore {at}\n"),
                _ => format!("line {at}\n"),
            };
            let new = format!("first\n{}{last}", numbered().map(changed).collect::<String>());
            prop_assert_eq!(encoding::decode(&patched(format!("first\n{old}{last}").as_bytes(), &new)), new);
        }
    }
}
