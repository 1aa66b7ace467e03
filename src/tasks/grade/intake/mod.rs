//! Taking submissions in: from a course's download to each student's sources.

mod blackboard;
mod bundle;
mod clues;
pub(super) mod dates;
mod layout;
mod plain;
#[cfg(test)]
mod tests;
mod unknown;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub(super) use self::bundle::HandIn;
use self::bundle::{Bundle, Upload};
pub(super) use self::clues::Clues;
use self::layout::Label;
pub(crate) use self::layout::Layout;
use super::names;
use crate::base::files::archive::{Bounds, Kind};
use crate::base::files::tree::{Item, Tree};
use crate::base::{ByteSize, Error, Result, files};

/// How many folders and zips may wrap a whole download.
const MAX_WRAPPERS: usize = 8;
/// The largest download that is opened from inside another zip or a folder.
const MAX_WRAPPED_ZIP: ByteSize = ByteSize::mib(1024);

/// Everything that a class handed in.
#[derive(Debug)]
pub(super) struct Intake {
    pub layout: Layout,
    pub hand_ins: Vec<HandIn>,
    /// Repairs that concern no one student.
    pub repairs: Vec<String>,
    /// Folders, sources and archives that are named after no student.
    pub strays: BTreeSet<String>,
}

/// Reads a zip or a folder of submissions.
pub(super) fn read(path: &Path, clues: &Clues<'_>) -> Result<Intake> {
    let (tree, items) = Tree::open(path, clues.out)?;
    let mut download = Download { tree, items, repairs: BTreeSet::new(), strays: BTreeSet::new() };
    download.step_inside(clues);
    let layout = clues.layout.unwrap_or_else(|| detect(&download.items, clues));
    let mut bundles = download.bundles(layout, clues).map_err(|error| error.in_file(path))?;
    if bundles.is_empty() {
        return Err(Error::usage(format!("no submissions were found in it, as {layout}"))
            .in_file(path)
            .fix("name the course's zip, or a folder with a file or a folder per student"));
    }
    if layout == Layout::Blackboard {
        blackboard::settle(&mut download.tree, &mut bundles);
    }
    let read = |bundle: Bundle| bundle.read(&mut download.tree, clues.wanted);
    let hand_ins = bundles.into_iter().map(read).collect::<Result<_>>()?;
    let repairs = download.repairs.into_iter().collect();
    Ok(Intake { layout, hand_ins, repairs, strays: download.strays })
}

fn detect(items: &[Item], clues: &Clues<'_>) -> Layout {
    Layout::detect(&plain::top(items).into_keys().collect(), clues.is_enrolled)
}

struct Download {
    tree: Tree,
    items: Vec<Item>,
    repairs: BTreeSet<String>,
    strays: BTreeSet<String>,
}

impl Download {
    /// Steps into a lone folder or zip, as often as it takes to reach the students.
    fn step_inside(&mut self, clues: &Clues<'_>) {
        let mut wrappers = Vec::new();
        let mut inner_tree = None;
        let mut items = self.items.clone();
        while wrappers.len() < MAX_WRAPPERS && detect(&items, clues) == Layout::Plain {
            let Some(wrapper) = lone_wrapper(&items, clues) else { return };
            if let Some(zip) = items.iter().find(|i| i.path == wrapper && i.kind == Kind::File) {
                let bytes =
                    inner_tree.as_mut().unwrap_or(&mut self.tree).read(zip, MAX_WRAPPED_ZIP);
                let opened = bytes.and_then(|bytes| Tree::of_zip(bytes, &wrapper, Bounds::WHOLE));
                let Ok((tree, listed)) = opened else { return };
                (inner_tree, items) = (Some(tree), listed);
            } else {
                items = below(&items, &wrapper);
            }
            // In a zip, one folder round everything is usual. On disk it is likelier one student's.
            let is_expected = inner_tree.as_ref().unwrap_or(&self.tree).is_zip()
                || wrapper.to_lowercase().contains("submission");
            wrappers.push(wrapper);
            if is_class(&items, is_expected, clues) {
                self.repairs.insert(format!("looked inside `{}`", wrappers.join("/")));
                self.items = items;
                if let Some(tree) = inner_tree {
                    self.tree = tree;
                }
                return;
            }
        }
    }

    /// Sorts the items by student, in the order of their ids.
    fn bundles(&mut self, layout: Layout, clues: &Clues<'_>) -> Result<Vec<Bundle>> {
        let mut items = std::mem::take(&mut self.items);
        items.sort_by(|a, b| a.path.cmp(&b.path));
        let top = plain::top(&items);
        let shelves: Vec<_> = if layout == Layout::Plain && plain::is_by_problem(&top, clues) {
            top.keys().map(|&problem| (problem, below(&items, problem))).collect()
        } else {
            vec![("", items.clone())]
        };
        let mut bundles = BTreeMap::<String, Bundle>::new();
        for (shelf, items) in shelves {
            if layout == Layout::Plain && clues.layout.is_none() {
                unknown::require_students(&plain::top(&items), clues)?;
            }
            for upload in self.uploads(shelf, &items, layout, clues) {
                let Label { id, name, .. } = upload.label.clone();
                let new = || Bundle { id: id.clone(), name, ..Bundle::default() };
                // A name that is typed once for each problem is not always typed alike.
                let is_retyped = layout == Layout::Plain
                    && clues.problems.len() > 1
                    && !(shelf.is_empty() && upload.label.file.is_empty());
                let key = match layout {
                    _ if is_retyped => id.to_lowercase(),
                    // Its layout is not documented, so its numbers alone are not relied on.
                    Layout::Brightspace => format!("{id} {}", upload.label.name),
                    _ => id.clone(),
                };
                let bundle = bundles.entry(key).or_insert_with(new);
                if bundle.id != id {
                    bundle.repairs.push(format!("took `{id}` for `{}`", bundle.id));
                }
                bundle.uploads.push(upload);
            }
        }
        Ok(bundles.into_values().collect())
    }

    /// The items that are some student's, with paths that start at `shelf`.
    fn uploads(
        &mut self,
        shelf: &str,
        items: &[Item],
        layout: Layout,
        clues: &Clues<'_>,
    ) -> Vec<Upload> {
        let top = plain::top(items);
        let labels = match layout {
            Layout::Plain => plain::labels(&top, clues),
            _ => {
                // A name may end like litter, as `..._a.c~` does, and still say whose it is.
                let names = items.iter().map(|item| item.split().0);
                layout
                    .labels(&names.filter(|it| !it.starts_with("._")).collect(), clues.is_enrolled)
            }
        };
        let mut uploads = Vec::new();
        for item in items {
            let (top, rest) = item.split();
            if let Some(label) = labels.get(top).cloned() {
                let parts = [shelf, &label.file, rest].into_iter().filter(|part| !part.is_empty());
                let item = item.moved_to(parts.collect::<Vec<_>>().join("/"));
                uploads.push(Upload { item, label, stored_as: top.to_owned() });
            } else if files::is_litter(top) {
                self.repairs.insert(format!("skipped `{top}`, which a tool left behind"));
            } else {
                self.repairs.insert(format!("skipped `{top}`, which is named after no student"));
                if item.is_in_folder() || clues.is_work(top) {
                    self.strays.insert(top.to_owned());
                }
            }
        }
        uploads
    }
}

/// The only folder or zip at the top, if nothing beside it could be a student's.
fn lone_wrapper(items: &[Item], clues: &Clues<'_>) -> Option<String> {
    let top = plain::top(items);
    let work = top.iter().filter(|&(name, &is_folder)| is_folder || clues.is_work(name));
    let (&name, &is_folder) = names::only(work)?;
    (is_folder || names::has_extension(name, &["zip"])).then(|| name.to_owned())
}

/// Whether what a wrapper holds is several students' work.
fn is_class(items: &[Item], is_expected: bool, clues: &Clues<'_>) -> bool {
    const FEW_FILES: usize = 3;
    let top = plain::top(items);
    let sources = top.keys().filter(|name| clues.is_work(name)).count();
    let is_plausible =
        is_expected || sources > FEW_FILES || top.values().any(|&is_folder| is_folder);
    let holds = |folder: &&str| plain::looks_like_class(&plain::top(&below(items, folder)), clues);
    detect(items, clues) != Layout::Plain
        || (is_plausible && plain::looks_like_class(&top, clues))
        || (plain::is_by_problem(&top, clues) && top.keys().any(holds))
}

/// The items in `folder`, by their paths from there.
fn below(items: &[Item], folder: &str) -> Vec<Item> {
    let moved = |item: &Item| {
        let (top, rest) = item.split();
        (top == folder && !rest.is_empty()).then(|| item.moved_to(rest))
    };
    items.iter().filter_map(moved).collect()
}

/// Reads each line as the name of a submission, and gives the file names that would be made of it.
#[cfg(fuzzing)]
pub(crate) fn slugs_of_names(lines: &str) -> Vec<String> {
    use super::names::{slug, split_copy_number, split_extension};
    use crate::base::text;
    let names = lines.lines().collect();
    let layout = Layout::detect(&names, &|_, _| false);
    let mut slugs = Vec::new();
    for name in names {
        let label = layout.label(name).unwrap_or_default();
        let _ = (dates::date(name), dates::delay(name));
        let stem = split_extension(name).0;
        let original = split_copy_number(stem).map_or(stem, |(original, _)| original);
        let found = text::find_word(name, &label.id).map_or("", |range| &name[range]);
        slugs.extend([&*label.id, &label.name, &label.file, original, found].map(slug));
    }
    slugs
}
