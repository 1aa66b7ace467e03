//! Resubmissions: of `main.c`, `main-1.c` and `main (2).c`, only the latest counts.

use std::collections::{BTreeSet, HashMap, HashSet};

use regex::{Regex, regex};

use super::target::Target;
use crate::base::files::archive::Minute;
use crate::code::programs::Sifted;
use crate::tasks::grade::intake::{HandIn, Layout};
use crate::tasks::grade::names::{split_copy_number, split_extension};

/// Canvas adds a number or a UUID to a name that the student has used before.
fn canvas_copy_pattern() -> &'static Regex {
    regex!(r"^(.+?)(?:-([0-9]{1,2}))?(?:-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})?$")
}

/// Knows which endings of a name mark a copy.
pub(super) struct Versions<'a> {
    layout: Layout,
    targets: &'a [Target],
    /// Names that only look like Canvas's copies: `ex-1.c` and `ex-2.c`, with no `ex.c`.
    series: HashSet<String>,
}

/// What the versions of one file or folder have in common.
#[derive(PartialEq, Eq, Hash)]
struct Slot<'a> {
    /// The upload that it lies inside, unless it is an upload itself.
    upload: Option<u64>,
    folder: &'a str,
    original: String,
}

/// Higher is later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank<'a> {
    upload: u64,
    copy: u32,
    name: &'a str,
    saved: Option<Minute>,
}

impl Rank<'_> {
    fn is_same_version(self, other: Self) -> bool {
        (self.upload, self.name) == (other.upload, other.name)
    }

    /// Whether the dates in a zip contradict the copy numbers. Zipping can take a minute itself.
    fn was_saved_after(self, other: Self) -> bool {
        let dates = self.saved.zip(other.saved).filter(|_| self.upload == other.upload);
        dates.is_some_and(|(own, other)| own.0 > other.0 + 1)
    }
}

impl<'t> Versions<'t> {
    pub fn new(layout: Layout, targets: &'t [Target], files: &[Sifted]) -> Self {
        let mut versions = Self { layout, targets, series: HashSet::new() };
        let mut families = HashMap::<_, HashSet<_>>::new();
        for name in files.iter().filter_map(|handed| handed.file.path.split('/').next()) {
            families.entry(versions.original(name, 0).0).or_default().insert(name);
        }
        families.retain(|original, names| {
            let is_numbered = |name: &&str| versions.original(name, 0).1 > 0;
            names.len() > 1 && !names.contains(original.as_str()) && names.iter().all(is_numbered)
        });
        versions.series = families.into_values().flatten().map(str::to_owned).collect();
        versions
    }

    /// `path` as the student wrote it, before anything was renamed.
    pub fn original_path(&self, path: &str) -> String {
        let parts = path.split('/').enumerate().map(|(depth, name)| self.original(name, depth).0);
        parts.collect::<Vec<_>>().join("/")
    }

    /// A name without its copy number, and that number.
    fn original(&self, name: &str, depth: usize) -> (String, u32) {
        let (stem, extension) = split_extension(name);
        let by_canvas = || {
            let parts =
                canvas_copy_pattern().captures(stem).filter(|_| !self.series.contains(name))?;
            let number = parts.get(2).and_then(|digits| digits.as_str().parse().ok());
            Some((parts.get(1)?.as_str(), number.unwrap_or(0)))
        };
        let copy = match split_copy_number(stem) {
            None if self.layout == Layout::Canvas && depth == 0 => by_canvas(),
            copy => copy,
        };
        let (stem, number) = copy.unwrap_or((stem, 0));
        let original = format!("{stem}{extension}");
        // In `task-2.c` the number may be the problem.
        let is_meant = |target: &Target| target.is_named_in(name) && !target.is_named_in(&original);
        let is_dots = original.trim_matches('.').is_empty();
        if original == name || is_dots || self.targets.iter().any(is_meant) {
            (name.to_owned(), 0)
        } else {
            (original, number)
        }
    }

    /// Drops each file that a later version of it, or of a zip or folder round it, replaces.
    /// A version that the teacher picked stays.
    pub fn keep_latest(&self, hand_in: &mut HandIn, is_picked: impl Fn(&str) -> bool) {
        let files = std::mem::take(&mut hand_in.work.files);
        let mut latest: HashMap<_, Rank<'_>> = HashMap::new();
        let mut picked = HashSet::new();
        for file in &files {
            for (slot, rank) in self.ranks(file) {
                if is_picked(&file.file.path) {
                    picked.insert((slot.folder, rank.upload, rank.name));
                }
                latest.entry(slot).and_modify(|best| *best = rank.max(*best)).or_insert(rank);
            }
        }
        let mut repairs = BTreeSet::new();
        for file in &files {
            let replaced = self.ranks(file).find_map(|(slot, rank)| {
                let best = *latest.get(&slot)?;
                let stays = rank.is_same_version(best)
                    || rank.was_saved_after(best)
                    || picked.contains(&(slot.folder, rank.upload, rank.name));
                (!stays).then_some((best, rank))
            });
            match replaced {
                Some((new, old)) => {
                    let (new, old) = (new.name, old.name);
                    repairs.insert(format!("took `{new}` instead of its other version, `{old}`"));
                }
                None => hand_in.work.files.push(file.clone()),
            }
        }
        hand_in.work.repairs.extend(repairs);
        hand_in.work.drop_clashes();
    }

    /// One slot and rank for each part of a file's path.
    fn ranks<'a>(&self, file: &'a Sifted) -> impl Iterator<Item = (Slot<'a>, Rank<'a>)> {
        let (path, upload) = (file.file.path.as_str(), file.upload);
        let mut start = 0;
        path.split('/').enumerate().map(move |(depth, name)| {
            let folder = &path[..start];
            start += name.len() + 1;
            let (original, copy) = self.original(name, depth);
            let slot = Slot { upload: (depth > 0).then_some(upload), folder, original };
            let saved = file.saved.filter(|_| start > path.len());
            (slot, Rank { upload, copy, name, saved })
        })
    }
}
