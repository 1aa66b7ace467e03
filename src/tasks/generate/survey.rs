//! The state of a problem's cases: `problem.toml`, the lock and the files, side by side.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::origins::{MAX_CASE, Origins, Sources};
use crate::base::{Result, files};
use crate::judge::jury::Jury;
use crate::problem::native::{
    CaseFiles, CaseName, Definition, InputRecipe, Lock, Recipe, Record, Setup, Side, Stamp,
    link_error,
};
use crate::problem::{Case, Data};
use crate::run::engine::Engine;

/// One way in which the cases are not what `generate` would leave.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Flaw {
    pub case: String,
    pub kind: FlawKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FlawKind {
    Missing,
    Stale,
    Edited,
    Invalid,
}

impl FlawKind {
    /// What to do about it, given the `command` that regenerates the problem.
    pub fn fix(self, command: &str) -> String {
        match self {
            Self::Missing | Self::Stale => format!("run `{command}`"),
            Self::Edited => {
                format!("run `{command}` with --restore to undo the edits, or --keep to keep them")
            }
            Self::Invalid => {
                "mend or remove what was added by hand; each input needs its .ans".into()
            }
        }
    }
}

impl Flaw {
    fn new(case: impl fmt::Display, kind: FlawKind, message: impl fmt::Display) -> Self {
        Self { case: case.to_string(), kind, message: message.to_string() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is {}: {}", self.case, self.kind, self.message)
    }
}

impl fmt::Display for FlawKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// What is known of one listed case before anything runs.
pub(super) struct CaseState<'a> {
    pub recipe: &'a Recipe,
    pub origins: Origins,
    pub record: Option<Record>,
    input: Option<Stamp>,
    answer: Option<Stamp>,
    written: Option<Stamp>,
}

impl CaseState<'_> {
    pub fn on_disk(&self, side: Side) -> Option<Stamp> {
        match side {
            Side::Input => self.input,
            Side::Answer => self.answer,
            Side::Written => self.written,
        }
    }

    /// Whether the file is there, just as `generate` wrote it.
    pub fn is_intact(&self, side: Side) -> bool {
        self.record.is_some_and(|record| self.on_disk(side) == record.content(side))
    }

    /// Whether the file holds something that `generate` did not write.
    pub fn is_edited(&self, side: Side) -> bool {
        side != Side::Written && self.on_disk(side).is_some() && !self.is_intact(side)
    }

    /// Whether the input on disk is the one that its recipe gives.
    pub fn has_current_input(&self) -> bool {
        self.is_intact(Side::Input)
            && self.record.is_some_and(|record| record.input_from == self.origins.input_from)
    }

    pub fn flaw(&self) -> Option<Flaw> {
        let name = &self.recipe.name;
        let side_that = |test: &dyn Fn(Side) -> bool| Side::BOTH.into_iter().find(|&s| test(s));
        let edited = side_that(&|side| self.is_edited(side));
        let missing = side_that(&|side| self.on_disk(side).is_none());
        let (kind, message) = match (self.record, edited, missing) {
            (None, _, Some(_)) => (FlawKind::Missing, "it has not been generated".into()),
            (None, _, None) => (FlawKind::Stale, "the lock has no record of it".into()),
            (_, Some(side), _) => (FlawKind::Edited, format!("its {side} was changed by hand")),
            (_, _, Some(side)) => (FlawKind::Missing, format!("its {side} is not there")),
            (Some(record), None, None)
                if record.written.is_some() && !self.is_intact(Side::Written) =>
            {
                (FlawKind::Stale, format!("its {} is not as it was made", Side::Written))
            }
            (Some(record), None, None) => {
                (FlawKind::Stale, format!("{} changed", self.change_since(record)?))
            }
        };
        Some(Flaw::new(name, kind, message))
    }

    fn change_since(&self, record: Record) -> Option<&'static str> {
        let now = self.origins;
        let input_source = match self.recipe.input {
            InputRecipe::Given(_) => "its input file",
            InputRecipe::Generated { .. } => "the generator",
            InputRecipe::Drawn { .. } => "the grammar",
        };
        let answer_source = match (&self.recipe.answer, self.recipe.setup == Setup::default()) {
            (Some(_), _) => "its answer file",
            (None, true) => "the reference",
            (None, false) => "the reference or a file of the case",
        };
        let changes = [
            (now.recipe != record.recipe, "its entry in problem.toml"),
            (now.input_from != record.input_from, input_source),
            (now.answer_from != record.answer_from, answer_source),
            (now.valid_by != record.valid_by, "the grammar or a validator"),
        ];
        changes.into_iter().find_map(|(changed, what)| changed.then_some(what))
    }
}

/// A problem's cases folder as it stands.
pub(super) struct Survey<'a> {
    pub definition: &'a Definition,
    pub lock: Lock,
    /// In the order of `problem.toml`.
    pub cases: Vec<CaseState<'a>>,
    files: CaseFiles,
}

impl<'a> Survey<'a> {
    pub fn take(engine: &Engine, definition: &'a Definition) -> Result<Self> {
        let folder = &definition.cases_folder;
        let files = CaseFiles::scan(folder)?;
        let lock = Lock::read(folder)?;
        let sources = Sources::read(definition)?;
        let cases = engine.parallel(&definition.manifest.cases, |recipe| {
            Ok(CaseState {
                recipe,
                origins: sources.origins(recipe)?,
                record: lock.cases.get(&recipe.name).copied(),
                input: stamp(folder, &recipe.name, Side::Input)?,
                answer: stamp(folder, &recipe.name, Side::Answer)?,
                written: stamp(folder, &recipe.name, Side::Written)?,
            })
        })?;
        let mut names = files.added_by_hand(definition, &lock);
        names.extend(definition.manifest.cases.iter().map(|recipe| recipe.name.as_str()));
        definition.manifest.check_patterns(&names)?;
        Ok(Self { definition, lock, cases, files })
    }

    /// The generated cases that `problem.toml` lists no more.
    pub fn dropped(&self) -> Vec<&CaseName> {
        let mut dropped: BTreeSet<_> = self.lock.cases.keys().collect();
        for case in &self.cases {
            dropped.remove(&case.recipe.name);
        }
        dropped.into_iter().collect()
    }

    /// What a run of `generate` would mend.
    pub fn generated_flaws(&self) -> Vec<Flaw> {
        let dropped = self.dropped().into_iter();
        let dropped =
            dropped.map(|name| Flaw::new(name, FlawKind::Stale, "it is no longer listed"));
        self.cases.iter().filter_map(CaseState::flaw).chain(dropped).collect()
    }

    /// The lock does not vouch for cases that were added by hand, so they are validated each time.
    pub fn hand_added_flaws(&self, engine: &Engine, jury: &Jury) -> Result<Vec<Flaw>> {
        let names = self.files.added_by_hand(self.definition, &self.lock);
        let flaws = engine.parallel(&names, |&name| {
            let paths = Side::BOTH.map(|side| self.files.path(name, side));
            let [Some(input), Some(_)] = paths else {
                let why = "it was added by hand, and its input has no answer";
                return Ok(Some(Flaw::new(name, FlawKind::Invalid, why)));
            };
            let case = Case::new(name, Data::Text(input.to_owned()), Data::of(""));
            let objection = jury.validate_case(&case)?;
            Ok(objection.map(|objection| Flaw::new(name, FlawKind::Invalid, objection)))
        })?;
        Ok(flaws.into_iter().flatten().collect())
    }
}

/// The stamp of one of a case's files, if it is there.
pub(super) fn stamp(folder: &Path, case: &CaseName, side: Side) -> Result<Option<Stamp>> {
    let path = folder.join(side.file(case));
    match path.symlink_metadata() {
        Err(_) => Ok(None),
        Ok(found) if found.is_symlink() => Err(link_error(&path)),
        Ok(_) => Ok(Some(Stamp::of_case(&files::read(&path, MAX_CASE)?))),
    }
}
