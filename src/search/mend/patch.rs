//! The difference between a program and its mended form, shared out among the changes that made it.

use std::ops::Range;
use std::rc::Rc;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::draft::Change;
use crate::base::{Source, SourceFile};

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
