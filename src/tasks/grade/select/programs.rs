//! Telling a student's programs apart: which files start one, and which others each needs.
//!
//! This reads the text loosely instead of parsing it, since it has to work on sources that do not
//! compile and on languages that a workspace adds.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::tasks::grade::intake::HandedFile;
use crate::tasks::grade::names::{file_name, find_word, pattern, split_extension};

/// A string is matched only so that what is in it is not taken for a comment.
static COMMENT: LazyLock<Regex> = pattern!(r#"("(?:\\.|[^"\\\n])*")|(?s:/\*.*?\*/)|//.*"#);
static MAIN: LazyLock<Regex> = pattern!(r"(?-u:\b)main[ \t\n]*\(");
static IMPORT: LazyLock<Regex> =
    pattern!(r#"(?m)^[ \t]*(?:#[ \t]*include[ \t]*"|(?:import|from|(?:pub )?mod|uses) )(.*)"#);
/// A class, or a function with its body.
static DEFINITION: LazyLock<Regex> = pattern!(concat!(
    r"(?-u:\b)(?:(?:class|interface|enum|record) +([A-Za-z0-9_]+)",
    r"|([A-Za-z0-9_]+) *\([^;{}()]*\)[ \t\n]*(?:const[ \t\n]*)?\{)",
));
const NOT_FUNCTIONS: [&str; 6] = ["if", "for", "while", "switch", "catch", "main"];
/// Languages in which a file can use another without naming it.
const LINKED: [&str; 4] = ["c", "cpp", "java", "go"];
const WITH_HEADERS: [&str; 2] = ["c", "cpp"];

/// A file, and the name that other files know it by.
pub(super) struct Unit<'a> {
    pub handed: &'a HandedFile,
    /// Its path before any renaming.
    pub original: String,
    outline: OnceCell<Outline>,
}

struct Outline {
    has_main: bool,
    imports: String,
    defines: HashSet<String>,
    words: HashSet<String>,
}

impl<'a> Unit<'a> {
    pub fn new(handed: &'a HandedFile, original: String) -> Self {
        Self { handed, original, outline: OnceCell::new() }
    }

    pub fn path(&self) -> &str {
        &self.handed.file.path
    }

    /// Whether any file of its language can be run, so that `main` says nothing.
    pub fn is_script(&self) -> bool {
        !self.is_in(&LINKED) && !self.is_in(&["rust"])
    }

    /// Whether it needs a `main` in order to run, and has none.
    pub fn is_scrap(&self) -> bool {
        !self.is_script() && !self.outline().has_main
    }

    fn is_in(&self, languages: &[&str]) -> bool {
        self.handed.language.as_deref().is_some_and(|language| languages.contains(&language))
    }

    fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            let text = self.handed.file.text();
            let code = COMMENT.replace_all(&text, "$1");
            let imports = IMPORT.captures_iter(&code).map(|line| line.extract::<1>().1[0]);
            let defined = DEFINITION.captures_iter(&code).map(|found| found.extract::<1>().1[0]);
            Outline {
                has_main: MAIN.is_match(&code) && !self.is_script(),
                imports: imports.collect::<Vec<_>>().join("\n").to_ascii_lowercase(),
                defines: defined.filter(|n| !NOT_FUNCTIONS.contains(n)).map(Into::into).collect(),
                words: code.split(|c| !is_word(c)).map(Into::into).collect(),
            }
        })
    }

    /// What an import calls it: `list` for `list.h`, `list/mod.rs` and `list/__init__.py`.
    fn module(&self) -> &str {
        let mut stems = self.original.rsplit('/').map(|name| split_extension(name).0);
        stems.find(|stem| !["mod", "__init__"].contains(stem)).unwrap_or_default()
    }

    fn imports(&self, other: &Self) -> bool {
        // Windows finds a header whatever the case of its name.
        let (imports, module) = (&self.outline().imports, other.module().to_ascii_lowercase());
        imports.match_indices(&module).any(|(at, _)| {
            !imports[..at].ends_with(is_word) && !imports[at + module.len()..].starts_with(is_word)
        })
    }

    /// A script's tests import it, which would make them look like the program.
    fn tests(&self, other: &Self) -> bool {
        let is_named_test = |unit: &Self| {
            find_word(unit.module(), "test").or(find_word(unit.module(), "tests")).is_some()
        };
        self.is_script() && is_named_test(self) && !is_named_test(other) && self.imports(other)
    }

    fn is_namesake_of(&self, other: &Self) -> bool {
        self.module() == other.module() && file_name(&self.original) == file_name(&other.original)
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The files that could start a program: those with a `main`, and those that no other needs.
pub(super) fn entries<'a, 'b>(units: &'b [Unit<'a>]) -> Vec<&'b Unit<'a>> {
    let mut sources: Vec<_> = units.iter().filter(|unit| unit.handed.language.is_some()).collect();
    if sources.len() == 1 {
        return sources;
    }
    sources.retain(|source| !units.iter().any(|other| source.tests(other)));
    let starts = || sources.iter().copied().filter(|unit| !unit.is_scrap());
    let needed: HashSet<_> =
        starts().flat_map(|start| program(start, units).split_off(1)).map(Unit::path).collect();
    let is_entry = |unit: &&Unit<'_>| {
        !needed.contains(unit.path()) && !unit.handed.file.bytes.trim_ascii().is_empty()
    };
    let entries: Vec<_> = sources.iter().copied().filter(is_entry).collect();
    if entries.is_empty() { sources } else { entries }
}

/// `entry`, then every file that it needs, however indirectly.
pub(super) fn program<'a, 'b>(entry: &'b Unit<'a>, units: &'b [Unit<'a>]) -> Vec<&'b Unit<'a>> {
    let could_help = |unit: &&Unit<'_>| {
        let is_header = unit.handed.language.is_none() && entry.is_in(&WITH_HEADERS);
        let is_part = || unit.handed.language == entry.handed.language && !unit.outline().has_main;
        unit.path() != entry.path() && (is_header || is_part())
    };
    let mut rest: Vec<_> = units.iter().filter(could_help).collect();
    // Of two files called `list.h`, the one nearer to the entry is meant.
    rest.sort_by_key(|unit| distance(entry.path(), unit.path()));
    let mut program = vec![entry];
    let mut scanned = 0;
    while let Some(&user) = program.get(scanned) {
        rest.retain(|&unit| {
            let is_needed = (user.imports(unit) || supplies(unit, user, &program))
                && !program.iter().any(|other| other.is_namesake_of(unit));
            program.extend(is_needed.then_some(unit));
            !is_needed
        });
        scanned += 1;
    }
    program
}

/// Whether `unit` defines something that `user` mentions and the program so far lacks.
fn supplies(unit: &Unit<'_>, user: &Unit<'_>, program: &[&Unit<'_>]) -> bool {
    let is_lacking = |name| program.iter().all(|other| !other.outline().defines.contains(name));
    let mut mentioned = unit.outline().defines.iter().filter(|n| user.outline().words.contains(*n));
    unit.is_in(&LINKED) && mentioned.any(is_lacking)
}

/// How many folders lie between two files.
fn distance(a: &str, b: &str) -> usize {
    let shared = a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count();
    a.split('/').count() + b.split('/').count() - 2 * shared
}
