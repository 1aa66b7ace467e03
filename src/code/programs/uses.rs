//! Following what an entry file uses, however indirectly.

use std::collections::HashSet;
use std::rc::Rc;

use regex::regex;

use super::family::Family;
use super::inventory::{Include, is_word};
use super::pool::{Pool, home};
use super::unit::Unit;
use crate::base::Result;
use crate::base::files::paths::{below, file_name, folder_of, join, split_extension};

/// The most C files of one folder that are taken for one project, if only one has a `main`.
const SMALL_PROJECT: usize = 12;
/// Modules of Python's own that people also name a solution after.
const STANDARD_MODULES: [&str; 16] = [
    "array",
    "bisect",
    "collections",
    "copy",
    "decimal",
    "fractions",
    "functools",
    "heapq",
    "itertools",
    "math",
    "numbers",
    "queue",
    "random",
    "re",
    "statistics",
    "string",
];

/// `entry`, then every file that it needs.
pub(super) fn files_of(entry: &Rc<Unit>, pool: &Pool) -> Result<Vec<Rc<Unit>>> {
    if pool.is_alone(entry) {
        return Ok(vec![Rc::clone(entry)]);
    }
    let mut search = Search {
        pool,
        entry,
        files: Vec::new(),
        rest: Vec::new(),
        seen: HashSet::new(),
        defined: HashSet::new(),
    };
    search.add(Rc::clone(entry));
    // What is named outright comes first, since it may define what would else seem to be lacking.
    let (mut followed, mut linked) = (0, 0);
    while linked < search.files.len() {
        if let Some(user) = search.files.get(followed).cloned() {
            search.follow_names(&user)?;
            followed += 1;
        } else {
            search.link(&Rc::clone(&search.files[linked]))?;
            linked += 1;
        }
    }
    Ok(search.files)
}

/// The file among `units` that an include in `user` means. Windows finds it in any case.
pub(super) fn included<'a>(
    user: &Unit,
    include: &Include,
    units: impl Iterator<Item = &'a Rc<Unit>>,
) -> Option<&'a Rc<Unit>> {
    let beside = join(user.folder(), &include.name).unwrap_or_default();
    let tail = include.name.trim_start_matches("../").trim_start_matches("./");
    let ending = format!("/{tail}").to_ascii_lowercase();
    let is_meant = |unit: &&Rc<Unit>| {
        unit.name().eq_ignore_ascii_case(file_name(tail))
            && unit.family.has_headers()
            && (include.is_quoted || unit.known_as.split('/').any(|name| name == "include"))
            && (unit.known_as == beside
                || format!("/{}", unit.known_as).to_ascii_lowercase().ends_with(&ending))
    };
    let is_exact = |unit: &Unit| unit.name() == file_name(tail);
    units.filter(is_meant).min_by_key(|unit| (unit.known_as != beside, !is_exact(unit)))
}

struct Search<'a> {
    pool: &'a Pool,
    entry: &'a Unit,
    files: Vec<Rc<Unit>>,
    /// The files that could still join, nearest first.
    rest: Vec<Rc<Unit>>,
    seen: HashSet<String>,
    /// The names that `files` define.
    defined: HashSet<String>,
}

impl Search<'_> {
    fn add(&mut self, unit: Rc<Unit>) {
        let inventory = unit.inventory();
        self.defined.extend(inventory.defines.iter().chain(&inventory.variables).cloned());
        let near = self.pool.near(self.entry, &unit, &mut self.seen);
        // An include may name a file of C from C++.
        let could_help = |other: &Rc<Unit>| {
            other.is_built_with(self.entry)
                || (other.family.has_headers() && unit.family.has_headers())
        };
        self.rest.extend(near.into_iter().filter(could_help));
        self.rest.retain(|other| other.known_as != unit.known_as);
        self.files.push(unit);
    }

    fn follow_names(&mut self, user: &Unit) -> Result<()> {
        self.pool.spend(user.inventory().code.len() / 16)?;
        for include in &user.inventory().includes {
            self.pool.spend(self.files.len() + self.rest.len())?;
            let found = included(user, include, self.files.iter().chain(&self.rest));
            if let Some(unit) = found.filter(|unit| self.may_include(unit)).cloned() {
                self.add(unit);
            }
        }
        match user.family {
            Family::Python => self.follow_python(user),
            Family::Rust | Family::Script => {
                let imports = user.inventory().imports.to_ascii_lowercase();
                let named: HashSet<_> = imports.split(|c| !is_word(c) && c != '-').collect();
                let is_named = |unit: &Unit| named.contains(&*unit.module().to_ascii_lowercase());
                self.add_each(|search, unit| {
                    is_named(unit) && !unit.has_main() && search.is_new(unit)
                })
            }
            _ => Ok(()),
        }
    }

    fn may_include(&self, unit: &Unit) -> bool {
        let is_within = self.pool.has_one_author() || below(home(self.entry), &unit.path).is_some();
        (is_within || unit.family == Family::Header)
            && self.files.iter().all(|other| other.known_as != unit.known_as)
    }

    /// Adds the files that are wanted, nearest first. Each may make a later one needless.
    fn add_each(&mut self, is_wanted: impl Fn(&Self, &Unit) -> bool) -> Result<()> {
        for unit in self.rest.clone() {
            let is_added =
                is_wanted(self, &unit) && self.rest.iter().any(|it| Rc::ptr_eq(it, &unit));
            self.pool.spend(1 + unit.names_listed())?;
            if is_added {
                self.add(unit);
            }
        }
        Ok(())
    }

    /// Of two files with one name, the nearer is meant, and the other is a copy.
    fn is_new(&self, unit: &Unit) -> bool {
        !self.files.iter().any(|it| it.name() == unit.name() && it.module() == unit.module())
    }

    fn follow_python(&mut self, user: &Unit) -> Result<()> {
        let import = regex!(
            r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+(\.*)([[:word:][:^ascii:].]*)[ \t]+)?import[ \t]*(\([^)]*\)|(?:\\\n|[^;\n])*)"
        );
        let changes_path = user.inventory().code.contains("sys.path");
        for found in import.captures_iter(&user.inventory().code) {
            let [dots, package] = [1, 2].map(|group| found.get(group).map_or("", |it| it.as_str()));
            let names = found[3]
                .split(',')
                .filter_map(|item| regex!(r"[[:word:][:^ascii:].]+|\*").find(item));
            for name in names {
                let module = format!("{package}.{}", name.as_str());
                let mut path = String::new();
                for part in module.split('.').filter(|part| !part.is_empty()) {
                    path = format!("{path}/{part}");
                    self.pool.spend(self.files.len() + self.rest.len() + path.len())?;
                    self.import(user, dots.len(), &path, changes_path);
                }
            }
        }
        Ok(())
    }

    /// Adds the Python module at `path`, which starts with a slash, after `dots` leading dots.
    fn import(&mut self, user: &Unit, dots: usize, path: &str, changes_path: bool) {
        let above = (1..dots).fold(user.folder(), |folder, _| folder_of(folder));
        let roots = if dots > 0 { [above; 2] } else { [self.entry.folder(), user.folder()] };
        let place = |unit: &Unit| {
            let module = format!("/{}", split_extension(&unit.known_as).0);
            let root = module.trim_end_matches("/__init__").strip_suffix(path)?;
            let rank = roots.iter().position(|it| *it == root.trim_start_matches('/'));
            let is_anywhere = self.pool.has_one_author() || changes_path;
            rank.or(is_anywhere.then_some(roots.len()))
        };
        let all = self.files.iter().chain(&self.rest).filter(|it| it.module() == file_name(path));
        let found = all.filter_map(|unit| Some((place(unit)?, unit))).min_by_key(|(rank, _)| *rank);
        let is_meant = |unit: &Unit| {
            !STANDARD_MODULES.contains(&&path[1..])
                || self.pool.has_one_author()
                || unit.inventory().defines.iter().any(|name| {
                    user.inventory().code.contains(&format!("{}.{name}", &path[1..]))
                        || user.inventory().imports.split(|c| !is_word(c)).any(|word| word == name)
                })
        };
        let is_taken = |unit: &Rc<Unit>| self.files.iter().any(|other| Rc::ptr_eq(other, unit));
        if let Some((_, unit)) = found.filter(|(_, unit)| !is_taken(unit) && is_meant(unit)) {
            self.add(Rc::clone(unit));
        }
    }

    /// Adds the files that define what `user` mentions and the program lacks.
    fn link(&mut self, user: &Unit) -> Result<()> {
        if user.family == Family::Packaged {
            let is_named = |unit: &Unit| user.inventory().words.contains(unit.module());
            self.add_each(|search, unit| is_named(unit) && search.supplies_class(unit, user))?;
            self.add_each(|search, unit| search.supplies_class(unit, user))?;
        } else if user.family.has_headers() {
            let is_header = user.family == Family::Header;
            if is_header {
                self.add_each(|search, unit| search.implements(unit, user))?;
            }
            let is_loose = self.entry.family == Family::C && self.is_one_project();
            let lacks = |name: &String| self.lacks(user, name);
            if is_loose || is_header || user.inventory().declares.iter().any(lacks) {
                self.add_each(|search, unit| search.supplies_function(unit, user, is_loose))?;
            }
        }
        Ok(())
    }

    fn lacks(&self, user: &Unit, name: &str) -> bool {
        !self.defined.contains(name) && !user.inventory().private.contains(name)
    }

    /// Whether `unit` defines something that the program has: it is another answer, and no part.
    fn clashes(&self, unit: &Unit) -> bool {
        unit.inventory().defines.iter().any(|name| self.defined.contains(name))
    }

    fn is_one_project(&self) -> bool {
        let others = || self.rest.iter().filter(|unit| unit.family == Family::C);
        self.pool.has_one_author()
            || (others().count() < SMALL_PROJECT && !others().any(|unit| unit.has_main()))
    }

    fn is_linkable(&self, unit: &Unit) -> bool {
        let first = self.files.iter().find(|other| other.is_source());
        unit.is_source() && first.is_none_or(|first| first.is_built_with(unit))
    }

    /// Whether `unit` is `list.c` to the header `list.h`. A self-test's `main` may then be in it.
    fn implements(&self, unit: &Unit, header: &Unit) -> bool {
        unit.module().eq_ignore_ascii_case(header.module())
            && self.is_linkable(unit)
            && self.is_new(unit)
            && (self.is_declared_by(unit, header)
                || (!unit.has_main() && includes(unit, header) && !self.clashes(unit)))
    }

    fn is_declared_by(&self, unit: &Unit, user: &Unit) -> bool {
        let (own, theirs) = (user.inventory(), unit.inventory());
        let is_declared = |name: &String| match name.split_once("::") {
            Some((class, member)) => {
                own.words.contains(class)
                    && own.words.contains(member)
                    && !theirs.private.contains(class)
            }
            None if name.starts_with("operator ") => {
                own.words.contains("operator") && includes(unit, user)
            }
            None => own.declares.contains(name),
        };
        let mut offered = theirs.defines.iter().chain(&theirs.variables);
        offered.any(|name| is_declared(name) && self.lacks(user, name))
    }

    /// C lets a function be called with no prototype, which counts if `is_loose`.
    fn supplies_function(&self, unit: &Unit, user: &Unit, is_loose: bool) -> bool {
        let is_mentioned =
            |name: &String| user.inventory().words.contains(name) && self.lacks(user, name);
        self.is_linkable(unit)
            && !unit.has_main()
            && (self.is_declared_by(unit, user)
                || (is_loose && unit.inventory().defines.iter().any(is_mentioned)))
            && (self.pool.has_one_author() || !self.clashes(unit))
    }

    fn supplies_class(&self, unit: &Unit, user: &Unit) -> bool {
        let (own, theirs) = (user.inventory(), unit.inventory());
        let is_visible = match theirs.package.as_str() {
            package if package == own.package => {
                self.pool.has_one_author() || unit.folder() == user.folder()
            }
            "" => false,
            package => own.code.contains(&format!("{package}.")),
        };
        let is_wanted = |name: &String| {
            own.words.contains(name)
                && self.lacks(user, name)
                && (!unit.has_main()
                    || (name == unit.module() && is_used_as_class(&own.code, name)))
        };
        is_visible
            && theirs.defines.iter().any(is_wanted)
            && (!self.clashes(unit) || (self.pool.has_one_author() && !unit.has_main()))
    }
}

fn includes(unit: &Unit, header: &Unit) -> bool {
    let mut names = unit.inventory().includes.iter().map(|include| file_name(&include.name));
    names.any(|name| name.eq_ignore_ascii_case(header.name()))
}

/// Beside `A.java`, a program may well have an array called `A`.
fn is_used_as_class(code: &str, name: &str) -> bool {
    let as_class = |(at, _): (usize, &str)| {
        let (before, after) = (&code[..at], &code[at + name.len()..]);
        let keyword = before.trim_end().rsplit(|c| !is_word(c)).next().unwrap_or_default();
        !before.ends_with(is_word)
            && !after.starts_with(is_word)
            && (matches!(keyword, "new" | "extends" | "implements" | "import")
                || regex!(r"^(?:\s+\w|\.|::|\[\]|<\w*>)").is_match(after)
                    && !after.starts_with(".length"))
    };
    code.match_indices(name).any(as_class)
}
