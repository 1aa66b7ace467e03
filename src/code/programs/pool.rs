//! The files among which a program's parts are looked for.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;
use std::rc::Rc;

use super::family::{Family, extension};
use super::unit::Unit;
use crate::base::files::is_litter;
use crate::base::files::paths::{below, file_name, folder_of, join};
use crate::base::{Error, Result, check_interrupt};

/// Folders of a project that its files use without naming them.
const USUAL_FOLDERS: [&str; 8] =
    ["src", "source", "include", "includes", "inc", "headers", "lib", "libs"];
const PROBLEM_FILES: [&str; 3] = ["problem.toml", "problem.yaml", "problem.xml"];

/// The most comparisons that one person's files get, since they could be made to need billions.
const MAX_STEPS: usize = 20_000_000;

/// Where to look.
pub(crate) enum Pool {
    /// Everything that one person handed in. Any of it may belong to a program.
    Own { units: Vec<Rc<Unit>>, steps: Cell<usize> },
    /// The disk, where the next file may be anyone's, so it takes more evidence to use one.
    Disk(Folders),
}

/// The folders that have been listed so far.
#[derive(Default)]
pub(crate) struct Folders(RefCell<HashMap<String, Rc<Listing>>>);

/// Links are left out, since one could name an answer file.
#[derive(Default)]
struct Listing {
    files: Vec<Rc<Unit>>,
    folders: Vec<String>,
    is_problem: bool,
}

impl Pool {
    pub fn of(units: impl IntoIterator<Item = Unit>) -> Self {
        Self::Own { units: units.into_iter().map(Rc::new).collect(), steps: Cell::new(0) }
    }

    /// What was handed in. The disk is never listed whole.
    pub fn units(&self) -> &[Rc<Unit>] {
        if let Self::Own { units, .. } = self { units } else { &[] }
    }

    pub(super) fn has_one_author(&self) -> bool {
        matches!(self, Self::Own { .. })
    }

    /// Counts the steps of a search, and stops one that is too long or has been interrupted.
    pub(super) fn spend(&self, more: usize) -> Result<()> {
        if let Self::Own { steps, .. } = self
            && steps.replace(steps.get() + more) + more > MAX_STEPS
        {
            return Err(Error::usage("the files use each other in too many ways to follow")
                .fix("keep only the program's own files, or say which one starts it"));
        }
        check_interrupt()
    }

    /// Whether a C or C++ file plainly has nothing to use. Most have not, and need not be scanned.
    pub(super) fn is_alone(&self, entry: &Unit) -> bool {
        let is_other = |unit: &Rc<Unit>| unit.path != entry.path && unit.family.has_headers();
        let is_usual = |name: &str| USUAL_FOLDERS.contains(&name);
        let has_company = match self {
            Self::Own { units, .. } => units.iter().any(is_other),
            Self::Disk(disk) => {
                let Listing { files, folders, .. } = &*disk.list(entry.folder());
                files.iter().any(is_other)
                    || folders.iter().any(|name| is_usual(name))
                    || is_usual(file_name(entry.folder()))
                    || entry
                        .file()
                        .text()
                        .lines()
                        .any(|it| it.contains("include") && it.contains(['"', '/', '\\']))
            }
        };
        entry.family.has_headers() && !has_company
    }

    /// The files that `user` could use, nearest to `entry` first, but for the folders in `seen`.
    pub(super) fn near(
        &self,
        entry: &Unit,
        user: &Unit,
        seen: &mut HashSet<String>,
    ) -> Vec<Rc<Unit>> {
        match self {
            Self::Own { units, .. } if seen.insert(String::new()) => {
                let mut units = units.clone();
                units.sort_by_cached_key(|unit| distance(&entry.path, &unit.path));
                units
            }
            Self::Own { .. } => Vec::new(),
            Self::Disk(disk) => {
                let folders = disk.used_by(entry, user).into_iter();
                let unseen = folders.filter(|folder| seen.insert(folder.clone()));
                unseen.flat_map(|folder| disk.list(&folder).files.clone()).collect()
            }
        }
    }
}

impl Folders {
    /// The unit that is listed at `path`, so that a file is scanned only once.
    pub(super) fn unit(&self, path: &str) -> Option<Rc<Unit>> {
        let listing = self.list(folder_of(path));
        let at = listing.files.binary_search_by(|unit| unit.path.as_str().cmp(path)).ok()?;
        Some(Rc::clone(&listing.files[at]))
    }

    fn list(&self, folder: &str) -> Rc<Listing> {
        let mut listed = self.0.borrow_mut();
        Rc::clone(listed.entry(folder.to_owned()).or_insert_with(|| Listing::of(folder).into()))
    }

    fn used_by(&self, entry: &Unit, user: &Unit) -> Vec<String> {
        let (home, inventory) = (home(entry), user.inventory());
        let mut folders = vec![user.folder().to_owned()];
        if user.family.has_headers() || inventory.code.contains("sys.path") {
            folders.extend(USUAL_FOLDERS.iter().filter_map(|name| join(home, name)));
            folders.push(home.to_owned());
        }
        if user.family.has_headers() {
            let paths = inventory.includes.iter().filter(|include| include.name.contains('/'));
            let paths = paths.flat_map(|it| folders.iter().filter_map(|from| join(from, &it.name)));
            let found: Vec<_> = paths.filter_map(|path| self.folder_with(entry, &path)).collect();
            folders.extend(found);
        } else {
            folders.extend([source_root(entry), home].map(str::to_owned));
            folders.dedup();
            let is_named = |name: &&String| {
                inventory.words.contains(*name) || inventory.imports.contains(&format!("{name}/"))
            };
            let mut next = 0;
            while let Some(folder) = folders.get(next).cloned() {
                let listing = self.list(&folder);
                let named = listing.folders.iter().filter(is_named);
                folders.extend(named.filter_map(|name| join(&folder, name)));
                next += 1;
            }
        }
        folders.retain(|folder| self.is_open_to(entry, folder));
        folders
    }

    /// The folder of the file that an include names, in whatever case. Outside the entry's own
    /// project, only a header counts.
    fn folder_with(&self, entry: &Unit, path: &str) -> Option<String> {
        let own = path.match_indices('/').map(|(at, _)| &path[..at]);
        let start = own.rev().find(|it| below(it, &entry.path).is_some()).unwrap_or_default();
        let mut folder = start.to_owned();
        for name in folder_of(below(start, path)?).split('/').filter(|name| !name.is_empty()) {
            let listing = self.list(&folder);
            let alike = || listing.folders.iter().find(|it| it.eq_ignore_ascii_case(name));
            folder = join(&folder, listing.folders.iter().find(|it| *it == name).or_else(alike)?)?;
        }
        let is_it = |unit: &Rc<Unit>| unit.name().eq_ignore_ascii_case(file_name(path));
        let is_allowed = Family::of(path) == Family::Header || below(home(entry), path).is_some();
        (is_allowed && self.list(&folder).files.iter().any(is_it)).then_some(folder)
    }

    /// Whether the way from `entry` to `folder` passes no link, and enters no problem's folder.
    fn is_open_to(&self, entry: &Unit, folder: &str) -> bool {
        let parent = folder_of(folder);
        below(folder, &entry.path).is_some()
            || (self.is_open_to(entry, parent)
                && self.list(parent).folders.iter().any(|name| name == file_name(folder))
                && !self.list(folder).is_problem)
    }
}

impl Listing {
    fn of(folder: &str) -> Self {
        let mut listing = Self::default();
        for entry in fs::read_dir(Path::new("/").join(folder)).into_iter().flatten().flatten() {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            let is_case = matches!(&*extension(&name), "in" | "ans");
            listing.is_problem |= PROBLEM_FILES.contains(&name.as_str())
                || (is_case && !USUAL_FOLDERS.contains(&file_name(folder)));
            if kind.is_dir() && !is_litter(&name) {
                listing.folders.push(name);
            } else if kind.is_file() && !is_litter(&name) {
                listing.files.extend(join(folder, &name).map(|path| Unit::on_disk(path).into()));
            }
        }
        listing.files.sort_by(|a, b| a.path.cmp(&b.path));
        listing
    }
}

/// The top folder of the project that `entry` is in.
pub(super) fn home(entry: &Unit) -> &str {
    let root = source_root(entry);
    let is_inner = entry.family.has_headers() && USUAL_FOLDERS.contains(&file_name(root));
    if is_inner { folder_of(root) } else { root }
}

/// The folder of `unit`, without the folders of its package.
fn source_root(unit: &Unit) -> &str {
    let package = format!("/{}", unit.inventory().package.replace('.', "/"));
    unit.folder().strip_suffix(&package).unwrap_or(unit.folder())
}

/// How many folders lie between two files.
fn distance(a: &str, b: &str) -> usize {
    let shared = a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count();
    a.split('/').count() + b.split('/').count() - 2 * shared
}
