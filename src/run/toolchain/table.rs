//! The table of languages: the built-in one, with a workspace's changes laid over it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use toml::{Table, Value};

use super::Language;
use super::install::matching;
use crate::base::{Error, Result, Source, SourceFile, files};

const BUILT_IN: &str = include_str!("languages.toml");
const FILE_NAME: &str = "languages.toml";
const VERSION: i64 = 1;

/// Every language that a workspace knows.
pub(crate) struct Languages {
    all: Vec<Language>,
    /// The real paths of what any of them may read, besides its own programs.
    pub reads: Vec<PathBuf>,
    /// The languages whose extensions the workspace has set. They win where two claim a file.
    preferred: BTreeSet<String>,
    /// The workspace's file, if it has one.
    file: Option<PathBuf>,
}

impl Languages {
    pub fn load(workspace: Option<&Path>) -> Result<Self> {
        let mut table: Table = BUILT_IN.parse().map_err(Error::harness)?;
        let file = workspace.map(|root| root.join(FILE_NAME)).filter(|path| path.exists());
        let changes = file.as_deref().map(read_changes).transpose()?.unwrap_or_default();
        let preferred = changes.iter().filter(|(_, change)| change.get("extensions").is_some());
        let preferred = preferred.map(|(id, _)| id.clone()).collect();
        for (id, change) in &changes {
            make_way(&mut table, id, change);
        }
        lay_over(&mut table, changes.clone());
        table.remove("version");
        let mut all = Vec::new();
        for (id, settings) in table {
            let mistake = |cause: &str| {
                Error::problem(format!("[{id}] {cause}")).in_file(file.clone().unwrap_or_default())
            };
            let mut language: Language =
                settings.try_into().map_err(|error: toml::de::Error| mistake(error.message()))?;
            if let Some(flaw) = language.flaw() {
                return Err(mistake(flaw).fix("see docs/languages.md for an example"));
            }
            if changes.contains_key(&id) && !language.has_valid_quirks() {
                return Err(mistake("has a quirk whose `version` is not a regular expression"));
            }
            if language.name.is_empty() {
                language.name.clone_from(&id);
            }
            language.id = id;
            all.push(language);
        }
        all.sort_by_key(|language| language.optional);
        let patterns: BTreeSet<_> = all.iter().flat_map(|language| &language.reads).collect();
        let reads = patterns.into_iter().flat_map(|pattern| matching(Path::new(pattern)));
        let reads = reads.filter_map(|path| path.canonicalize().ok()).collect();
        Ok(Self { all, reads, preferred, file })
    }

    pub fn all(&self) -> &[Language] {
        &self.all
    }

    pub fn with_id(&self, id: &str) -> Option<&Language> {
        self.all.iter().find(|language| language.id == id)
    }

    /// The nearest `languages.toml` in or just above a problem's folder, unless it is in force.
    pub fn unused_file(&self, problem: &Path) -> Option<PathBuf> {
        let problem = problem.canonicalize().ok()?;
        // A workspace keeps its file beside `problems/`, two folders up.
        let places = problem.ancestors().take(3).map(|folder| folder.join(FILE_NAME));
        let nearest = places.filter_map(|file| file.canonicalize().ok()).next()?;
        let used = self.file.as_ref().and_then(|file| file.canonicalize().ok());
        Some(nearest).filter(|nearest| Some(nearest) != used.as_ref())
    }

    /// The language that a source names, else its entry file's, else the one with most of its
    /// files, else its `#!` line's.
    pub fn of(&self, source: &Source) -> Option<&Language> {
        if let Some(id) = &source.language {
            return self.with_id(id);
        }
        let owners: Vec<_> = source.files.iter().filter_map(|file| self.of_file(file)).collect();
        let share = |language: &Language| owners.iter().filter(|it| it.id == language.id).count();
        let entry = source.entry.as_deref().and_then(|path| self.of_file(source.file(path)?));
        // A stray script among a Java program's files does not make it JavaScript.
        let commonest =
            || owners.iter().copied().max_by_key(|it| (!it.optional, share(it), &it.id));
        entry.or_else(commonest).or_else(|| self.of_script(source))
    }

    fn of_file(&self, file: &SourceFile) -> Option<&Language> {
        static ONLY_IN_CPP: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[ \t]*(#[ \t]*include[ \t]*<([a-z_]+|bits/.*)>|using namespace )")
                .expect("the pattern is valid")
        });
        // To GCC a `.C` file is C++, but on Windows it is as likely to be C in capitals.
        if file.extension() == "C" && ONLY_IN_CPP.is_match(&file.text()) {
            return self.with_id("cpp");
        }
        let owners = self.all.iter().filter(|language| language.owns(file));
        owners.max_by_key(|language| self.preferred.contains(&language.id))
    }

    fn of_script(&self, source: &Source) -> Option<&Language> {
        let [script] = source.files.as_slice() else { return None };
        let line = script.bytes.strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let interpreter = str::from_utf8(line).ok()?.trim_end().rsplit(['/', ' ']).next()?;
        self.all.iter().find(|language| language.run.first().is_some_and(|it| it == interpreter))
    }
}

/// Drops the built-in keys that would not fit with a workspace's `change` to a language.
fn make_way(table: &mut Table, id: &str, change: &Value) {
    let sets = |key| change.get(key).is_some();
    let Some(Value::Table(built_in)) = table.get_mut(id) else { return };
    if built_in.contains_key("optional") && sets("extensions") && sets("run") {
        // A whole definition, perhaps from before the language was built in.
        built_in.clear();
    }
    if sets("compile") {
        built_in.remove("batch");
    }
    if sets("run") || sets("flags") {
        built_in.remove("shortcut");
    }
}

fn read_changes(path: &Path) -> Result<Table> {
    /// Read only so that a mistake is reported with its line.
    type Typed = BTreeMap<String, Language>;
    let text = files::read_text(path)?;
    let located = |error: toml::de::Error| {
        let report = Error::problem(error.message()).in_file(path);
        report.at(text.as_bytes(), error.span().map_or(0, |span| span.start))
    };
    let mut document = toml::de::DeTable::parse(&text).map_err(located)?;
    let changes: Table = text.parse().map_err(located)?;
    match changes.get("version").and_then(Value::as_integer) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            let cause = format!("it has version {newer}, and this kibitzer reads up to {VERSION}");
            return Err(Error::problem(cause).in_file(path).fix("install a newer kibitzer"));
        }
        _ => {
            let fix = format!("start it with the line `version = {VERSION}`");
            return Err(Error::problem("it has no valid version").in_file(path).fix(fix));
        }
    }
    document.get_mut().remove("version");
    Typed::deserialize(toml::de::Deserializer::from(document)).map_err(located)?;
    Ok(changes)
}

fn lay_over(base: &mut Table, changes: Table) {
    for (key, change) in changes {
        match (base.get_mut(&key), change) {
            (Some(Value::Table(inner)), Value::Table(change)) => lay_over(inner, change),
            (_, change) => _ = base.insert(key, change),
        }
    }
}
