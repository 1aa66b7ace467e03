//! The difference between a program and its mended form, shared out among the changes that made it.

use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::draft::Change;
use crate::base::{Source, SourceFile};

/// The most unchanged lines that a patch shows on each side.
const CONTEXT: usize = 3;

/// Lines of one file, counted from 0, and what takes their place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hunk {
    pub path: String,
    pub old: Range<usize>,
    pub new: Vec<String>,
}

fn lines(file: &SourceFile) -> Vec<String> {
    file.text().split_inclusive('\n').map(str::to_owned).collect()
}

fn differences(old: &[String], new: &[String]) -> Vec<DiffOp> {
    capture_diff_slices(Algorithm::Myers, old, new)
}

/// In the order of the files and their lines, with an unchanged line between any two.
pub(super) fn hunks(original: &Source, mended: &Source) -> Vec<Hunk> {
    let mut all: Vec<Hunk> = Vec::new();
    for file in &original.files {
        let Some(new) = mended.file(&file.path).filter(|it| it.bytes != file.bytes).map(lines)
        else {
            continue;
        };
        for (tag, old, added) in differences(&lines(file), &new).iter().map(DiffOp::as_tag_tuple) {
            match all.last_mut() {
                _ if tag == DiffTag::Equal => {}
                Some(last) if last.path == file.path && last.old.end == old.start => {
                    last.old.end = old.end;
                    last.new.extend_from_slice(&new[added]);
                }
                _ => all.push(Hunk { path: file.path.clone(), old, new: new[added].to_vec() }),
            }
        }
    }
    all
}

/// A line that is replaced counts once.
pub(super) fn lines_changed(original: &Source, mended: &Source) -> usize {
    hunks(original, mended).iter().map(|hunk| hunk.old.len().max(hunk.new.len())).sum()
}

/// Where a line of a changed program was in the original, counted from 0.
pub(super) fn origin(original: &Source, change: &Change, line: usize) -> usize {
    let [old, new] =
        [original, &change.source].map(|it| it.file(&change.path).map(lines).unwrap_or_default());
    let mut steps = differences(&old, &new).into_iter().map(|step| step.as_tag_tuple());
    let found = steps.find(|(.., new)| new.contains(&line));
    found.map_or(old.len(), |(_, old, new)| {
        old.start + (line - new.start).min(old.len().saturating_sub(1))
    })
}

/// The changes that a hunk comes from: those that touched a line nearest to it.
pub(super) fn makers<'c>(
    original: &Source,
    hunk: &Hunk,
    changes: &'c [Rc<Change>],
) -> Vec<&'c Rc<Change>> {
    let distance = |change: &Change| {
        let text = change.source.file(&change.path).filter(|_| change.path == hunk.path)?.text();
        let line = |offset: usize| origin(original, change, text[..offset].matches('\n').count());
        let lines = change.mutation.edits.iter().map(|edit| line(edit.range.start));
        lines
            .map(|line| {
                hunk.old
                    .start
                    .saturating_sub(line)
                    .max((line + 1).saturating_sub(hunk.old.end.max(hunk.old.start + 1)))
            })
            .min()
    };
    let nearest = changes.iter().filter_map(|change| distance(change)).min();
    changes.iter().filter(|change| nearest.is_some() && distance(change) == nearest).collect()
}

/// The mended program without one of its changes, unless that one shares its lines with another.
pub(super) fn without(
    original: &Source,
    mended: &Source,
    changes: &[Rc<Change>],
    dropped: &Rc<Change>,
) -> Option<Source> {
    let all = hunks(original, mended);
    let is_kept =
        |hunk: &&Hunk| makers(original, hunk, changes).iter().any(|it| !Rc::ptr_eq(it, dropped));
    let kept: Vec<_> = all.iter().filter(is_kept).collect();
    let patched = |source: Source, file: &SourceFile| {
        let mut text = lines(file);
        for hunk in kept.iter().rev().filter(|hunk| hunk.path == file.path) {
            text.splice(hunk.old.clone(), hunk.new.iter().cloned());
        }
        source.with_file(SourceFile::new(&file.path, text.concat()))
    };
    let changed =
        original.files.iter().filter(|file| kept.iter().any(|hunk| hunk.path == file.path));
    (!kept.is_empty() && kept.len() < all.len()).then(|| changed.fold(original.clone(), patched))
}

/// A unified diff of some hunks of one file. Its context keeps clear of all the others, so that
/// it applies whether or not they have been.
pub(super) fn unified(file: &SourceFile, own: &[&Hunk], all: &[Hunk]) -> String {
    let old = lines(file);
    let others: Vec<_> =
        all.iter().filter(|it| it.path == file.path && !own.contains(it)).collect();
    let mut patch = format!("--- a/{0}\n+++ b/{0}\n", file.path);
    let mut shift = 0_isize;
    for group in own.chunk_by(|a, b| {
        b.old.start - a.old.end <= 2 * CONTEXT
            && !others.iter().any(|it| a.old.end <= it.old.start && it.old.end <= b.old.start)
    }) {
        let (start, end) = (group[0].old.start, group[group.len() - 1].old.end);
        // Tools take a hunk with less context on one side to lie at that end of the file.
        let room = others
            .iter()
            .map(|it| start.saturating_sub(it.old.end).max(it.old.start.saturating_sub(end)));
        let context = room.min().unwrap_or(CONTEXT).min(CONTEXT);
        let shown = start.saturating_sub(context)..old.len().min(end + context);
        let (mut body, mut copied, mut length) = (String::new(), shown.start, shown.len());
        for hunk in group {
            (copied..hunk.old.start).for_each(|at| push_line(&mut body, file, ' ', &old[at], at));
            hunk.old.clone().for_each(|at| push_line(&mut body, file, '-', &old[at], at));
            (hunk.old.start..)
                .zip(&hunk.new)
                .for_each(|(at, line)| push_line(&mut body, file, '+', line, at));
            (copied, length) = (hunk.old.end, length + hunk.new.len() - hunk.old.len());
        }
        (copied..shown.end).for_each(|at| push_line(&mut body, file, ' ', &old[at], at));
        let first = shown.start + 1;
        let _ = write!(
            patch,
            "@@ -{first},{} +{},{length} @@\n{body}",
            shown.len(),
            first.saturating_add_signed(shift)
        );
        shift += length as isize - shown.len() as isize;
    }
    patch
}

/// One line of a hunk, as the file was saved.
fn push_line(body: &mut String, file: &SourceFile, sign: char, line: &str, index: usize) {
    body.push(sign);
    body.extend((file.bom && index == 0).then_some('\u{feff}'));
    match line.strip_suffix('\n') {
        Some(text) => body.extend([text, if file.crlf { "\r\n" } else { "\n" }]),
        None => body.extend([line, "\n\\ No newline at end of file\n"]),
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 24, ..crate::base::testing::seeded() })]

        #[test]
        fn git_applies_the_patches_one_after_another(
            kinds in prop::collection::vec(0..8_u8, 1..14),
            crlf: bool,
            has_last_break: bool,
        ) {
            let text = |line: &dyn Fn(usize, u8) -> String| {
                let text: String = kinds.iter().enumerate().map(|(at, &kind)| line(at, kind)).collect();
                format!("first\n{text}last{}", if has_last_break { "\n" } else { "" })
            };
            let old = text(&|at, _| format!("line {at}\n"));
            let new = text(&|at, kind| match kind {
                0 => String::new(),
                1 => format!("other {at}\n"),
                2 => format!("line {at}\nmore {at}\n"),
                _ => format!("line {at}\n"),
            });
            let [original, mended] = [&old, &new].map(|text| Source::new("", vec![SourceFile { crlf, ..SourceFile::new("a.c", text) }]));
            let saved = |text: &str| if crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
            let folder = tempfile::tempdir().unwrap();
            std::fs::write(folder.path().join("a.c"), saved(&old)).unwrap();
            let all = hunks(&original, &mended);
            for turn in 0..2 {
                let own: Vec<_> = all.iter().skip(turn).step_by(2).collect();
                std::fs::write(folder.path().join("patch"), unified(&original.files[0], &own, &all)).unwrap();
                let applied = Command::new("git").args(["apply", "patch"]).current_dir(&folder).output().unwrap();
                prop_assert!(own.is_empty() || applied.status.success(), "{applied:?}");
            }
            prop_assert_eq!(std::fs::read_to_string(folder.path().join("a.c")).unwrap(), saved(&new));
        }
    }
}
