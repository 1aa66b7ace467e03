//! Making a problem's cases from `problem.toml`, and checking that they are current.
//!
//! A run surveys the files, makes what is missing or stale into a staging folder, and commits all
//! of it with the new lock. See `docs/problems.md`.

mod amend;
mod batch;
mod make;
mod origins;
mod staging;
mod survey;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::Path;

use serde::Serialize;

use amend::Amendment;
use batch::Batch;
use staging::Staging;
use survey::Survey;
pub(crate) use survey::{Flaw, FlawKind};

use crate::base::{Digest, Error, Result};
use crate::judge::{self, jury::Jury};
use crate::problem::native::{self, Definition, Lock, Recipe, Record, Stamp};
use crate::problem::{Case, CaseSettings, Checking, Format, Problem, Subtask, workspace};
use crate::run::engine::Engine;

/// What to do with a case file that was edited by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnEdit {
    Refuse,
    /// Overwrite it with what its recipe gives.
    Restore,
    /// Change its recipe to give it.
    Keep,
}

/// What a run did to one problem, or what a check found.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Summary {
    pub problem: String,
    /// The command that regenerates it.
    #[serde(skip)]
    pub command: String,
    /// How many cases `problem.toml` lists.
    pub cases: usize,
    pub written: Vec<String>,
    pub removed: Vec<String>,
    /// The edited files that were recorded in `problem.toml`.
    pub kept: Vec<String>,
    /// The edited files that were overwritten.
    pub restored: Vec<String>,
    /// What a check found, or what is wrong with the cases that were added by hand.
    pub flaws: Vec<Flaw>,
}

impl Summary {
    /// A summary of no changes.
    pub fn of(definition: &Definition) -> Self {
        Self {
            problem: definition.problem.name.clone(),
            command: definition.generate_command(),
            cases: definition.manifest.cases.len(),
            ..Self::default()
        }
    }
}

/// Reads a problem whose cases can be generated.
pub(crate) fn definition(folder: &Path) -> Result<Definition> {
    if !native::is_problem(folder) {
        return Err(Error::usage("it has no problem.toml, so kibitzer does not make its cases")
            .in_file(folder)
            .fix("add its cases by hand, or start a problem with `kibitzer new`"));
    }
    Definition::read(folder)
}

/// Every missing, stale, edited or invalid case. It writes nothing.
pub(crate) fn check(engine: &Engine, definition: &Definition) -> Result<Vec<Flaw>> {
    if Lock::is_mid_commit(&definition.cases_folder) {
        let message = "`generate` has not finished moving new cases in".into();
        return Ok(vec![Flaw { case: Lock::FILE.into(), kind: FlawKind::Stale, message }]);
    }
    let survey = Survey::take(engine, definition)?;
    let by_hand = survey.hand_added_flaws(engine, &Jury::new(engine, &definition.problem))?;
    Ok([survey.generated_flaws(), by_hand].concat())
}

/// Brings the cases up to date. If it fails, they stay as they were.
pub(crate) fn run(engine: &Engine, definition: &Definition, on_edit: OnEdit) -> Result<Summary> {
    workspace::require_writable(&definition.problem.root)?;
    judge::require_known_languages(engine, &definition.problem)?;
    let calls = definition.calls();
    let jury = Jury::for_generating(engine, &definition.problem, &calls);
    let staging = Staging::begin(definition)?;
    let survey = Survey::take(engine, definition)?;
    let flaws = survey.hand_added_flaws(engine, &jury)?;
    let mut summary = Summary { flaws, ..Summary::of(definition) };
    let batch = Batch::make(engine, &jury, &staging, &survey, |_| true)?;
    let (mut lock, written) = match on_edit {
        OnEdit::Keep if !batch.edited_files().is_empty() => {
            summary.kept = batch.edited_files();
            let mut amendment = Amendment::new(definition)?;
            batch.keep_edits(&mut amendment, engine.events())?;
            staging.discard();
            make_amended(engine, &staging, amendment, |_| true)?
        }
        OnEdit::Restore => {
            summary.restored = batch.edited_files();
            (batch.lock, batch.written)
        }
        _ => batch.require_no_edits().map(|()| (batch.lock, batch.written))?,
    };
    summary.written = written;
    for case in survey.dropped() {
        match lock.cases.remove(case) {
            Some(record) if staging.has_edits(case, &record)? => engine.events().warn(format!(
                "{case} is no longer listed, but was edited: it stays, as a case added by hand"
            )),
            _ => summary.removed.push(case.to_string()),
        }
    }
    if lock != survey.lock || !summary.written.is_empty() {
        staging.commit(&lock, on_edit == OnEdit::Restore)?;
        warn_if_unanswered(engine, definition, &lock);
    }
    Ok(summary)
}

fn warn_if_unanswered(engine: &Engine, definition: &Definition, lock: &Lock) {
    let is_empty = |record: &Record| record.answer == Stamp::of_case(b"");
    let is_compared = matches!(definition.problem.checking, Checking::Compare(_));
    // A case that asks for a file or a status may well print nothing.
    let is_plain =
        |recipe: &Recipe| recipe.setup.writes.is_empty() && recipe.setup.exit_status == 0;
    if is_compared
        && definition.manifest.cases.iter().all(is_plain)
        && !lock.cases.is_empty()
        && lock.cases.values().all(is_empty)
    {
        let name = &definition.problem.name;
        engine.events().warn(format!("{name}: every answer is empty; does the reference print?"));
    }
}

/// Refuses a problem of our own whose cases are not what `generate` would leave.
pub(crate) fn require_current(engine: &Engine, problem: &Problem) -> Result<()> {
    if problem.format != Format::Native {
        return Ok(());
    }
    let definition = Definition::read(&problem.root)?;
    match check(engine, &definition)?.first() {
        Some(flaw) => Err(Error::problem(flaw)
            .in_file(&definition.cases_folder)
            .fix(flaw.kind.fix(&definition.generate_command()))),
        None => Ok(()),
    }
}

/// Adds secret cases, each named after its own name and listed in its group if it has one, and gives
/// their names. One that is a case already keeps that case's name. No other case is touched.
pub(crate) fn save_cases(
    engine: &Engine,
    problem: &Problem,
    cases: &[(Case, Option<String>)],
) -> Result<Vec<String>> {
    workspace::require_writable(&problem.root)?;
    let staging = Staging::begin(&definition(&problem.root)?)?;
    // Read again, since another run may have changed it during the wait.
    let definition = Definition::read(&problem.root)?;
    let lock = Lock::read(&definition.cases_folder)?;
    let mut known = HashMap::new();
    for recipe in definition.manifest.cases.iter().rev() {
        if let Some(record) = lock.cases.get(&recipe.name) {
            known.insert(
                identity(record.input, &definition.settings(recipe)?)?,
                recipe.name.clone(),
            );
        }
    }
    let mut amendment = Amendment::new(&definition)?;
    let (mut names, mut new) = (Vec::new(), HashSet::new());
    for (case, group) in cases {
        let name = match known.entry(identity(Stamp::of_case(&case.input.read()?), &case.settings)?)
        {
            Entry::Occupied(old) => old.into_mut(),
            Entry::Vacant(place) => {
                let name = amendment.add(case)?;
                group.iter().try_for_each(|group| amendment.join(&name, group))?;
                new.insert(name.clone());
                place.insert(name)
            }
        };
        names.push(name.to_string());
    }
    if !new.is_empty() {
        let groups = amendment.definition()?.problem.subtasks;
        let (lock, _) = make_amended(engine, &staging, amendment, |case| new.contains(case))?;
        staging.commit(&lock, false)?;
        warn_if_worthless(engine, &groups, &names);
    }
    Ok(names)
}

/// Equal for two cases that give a program the same.
fn identity(input: Stamp, settings: &CaseSettings) -> Result<Digest> {
    let files = settings.files.iter().map(|(name, data)| Ok((name, data.digest()?)));
    let given = (input, &settings.args, &settings.call, files.collect::<Result<Vec<_>>>()?);
    Ok(Digest::keyed("case").with_value(given).finish())
}

fn warn_if_worthless(engine: &Engine, groups: &[Subtask], names: &[String]) {
    let is_loose =
        |name: &&String| !groups.is_empty() && groups.iter().all(|it| !it.cases.is_match(name));
    for name in names.iter().filter(is_loose) {
        engine.events().warn(format!(
            "{name} is in no group, so failing it costs no points; add \"{name}\" to the `cases` \
             of a group in problem.toml"
        ));
    }
}

/// Makes the `wanted` cases of the amended problem, and saves the amendment only if that works.
fn make_amended(
    engine: &Engine,
    staging: &Staging,
    amendment: Amendment,
    wanted: impl Fn(&native::CaseName) -> bool,
) -> Result<(Lock, Vec<String>)> {
    let amended = amendment.definition()?;
    let survey = Survey::take(engine, &amended)?;
    let calls = amended.calls();
    let jury = &Jury::for_generating(engine, &amended.problem, &calls);
    let batch = Batch::make(engine, jury, staging, &survey, |case| wanted(&case.recipe.name))?;
    batch.require_no_edits()?;
    amendment.save()?;
    Ok((batch.lock, batch.written))
}
