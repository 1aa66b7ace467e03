//! The cases that one run has made, waiting to be committed together.

use super::amend::Amendment;
use super::make::Maker;
use super::staging::Staging;
use super::survey::{CaseState, Survey};
use crate::base::{Error, Events, Result, check_interrupt};
use crate::judge::jury::Jury;
use crate::problem::Data;
use crate::problem::native::{Definition, InputRecipe, Lock, Record, Side};
use crate::run::engine::Engine;

pub(super) struct Batch<'a> {
    definition: &'a Definition,
    /// The old lock, with the records of the cases that were made.
    pub lock: Lock,
    /// The cases that have a new file.
    pub written: Vec<String>,
    /// The files that would be overwritten although `generate` did not write them.
    conflicts: Vec<(&'a CaseState<'a>, Side)>,
}

impl<'a> Batch<'a> {
    /// Makes each `wanted` case that is not current.
    pub fn make(
        engine: &Engine,
        jury: &Jury,
        staging: &Staging,
        survey: &'a Survey<'a>,
        wanted: impl Fn(&CaseState) -> bool,
    ) -> Result<Self> {
        let definition = survey.definition;
        let due = survey.cases.iter().filter(|case| wanted(case) && case.flaw().is_some());
        let due: Vec<_> = due.collect();
        engine.events().stage(format!("generating {}", definition.problem.name), Some(due.len()));
        let maker = Maker::new(definition, jury, staging);
        let made = engine
            .parallel(&due, |case| maker.make(case).inspect(|_| engine.events().advance(1)))?;
        check_interrupt()?;

        let lock = survey.lock.clone();
        let mut batch = Self { definition, lock, written: Vec::new(), conflicts: Vec::new() };
        for (case, made) in due.into_iter().zip(made) {
            if case.record.is_some_and(|old| is_irreproducible(old, made.record)) {
                engine.events().warn(format!(
                    "{} came out differently from the same sources: the generator or the \
                     reference depends on the time or the machine",
                    case.recipe.name
                ));
            }
            batch.lock.cases.insert(case.recipe.name.clone(), made.record);
            batch.written.extend(made.staged.first().map(|_| case.recipe.name.to_string()));
            let edited = made.staged.into_iter().filter(|&side| case.is_edited(side));
            batch.conflicts.extend(edited.map(|side| (case, side)));
        }
        Ok(batch)
    }

    pub fn edited_files(&self) -> Vec<String> {
        self.conflicts.iter().map(|(case, side)| side.file(&case.recipe.name)).collect()
    }

    /// The refusal to overwrite, if there is anything to refuse.
    pub fn require_no_edits(&self) -> Result<()> {
        const MOST_LISTED: usize = 10;
        let files = self.edited_files();
        let (Some((first, others)), Some((case, _))) =
            (files.split_first(), self.conflicts.first())
        else {
            return Ok(());
        };
        let cause = match case.record {
            Some(_) => "it was edited by hand, so no case was changed",
            None => "`generate` did not make this file, so no case was changed",
        };
        let mut detail: Vec<_> =
            others.iter().take(MOST_LISTED).map(|file| format!("likewise {file}")).collect();
        if others.len() > MOST_LISTED {
            detail.push(format!("and {} more", others.len() - MOST_LISTED));
        }
        let command = self.definition.generate_command();
        Err(Error::problem(cause)
            .in_file(self.definition.cases_folder.join(first))
            .detail(detail.join("\n"))
            .fix(format!(
                "to restore the generated content, delete the file or run `{command} --restore`; \
                 to keep yours, run `{command} --keep`, which records it in problem.toml"
            )))
    }

    /// Writes each edited file into the problem's definition, so that it is what its case gives.
    pub fn keep_edits(&self, amendment: &mut Amendment, events: &Events) -> Result<()> {
        for &(case, side) in &self.conflicts {
            let name = &case.recipe.name;
            let mut pin = |side: Side| {
                let bytes =
                    Data::Text(self.definition.cases_folder.join(side.file(name))).read()?;
                amendment.pin(name, side, &bytes)
            };
            pin(side)?;
            if side == Side::Input && case.recipe.answer.is_some() && !case.is_edited(Side::Answer)
            {
                events.warn(format!(
                    "{name} keeps the answer that problem.toml gives it; check that it fits the \
                     edited input"
                ));
            }
            // An answer is right for one input only, so that must not follow the generator either.
            let is_fixed = matches!(case.recipe.input, InputRecipe::Given(_));
            if side == Side::Answer && case.is_intact(Side::Input) && !is_fixed {
                pin(Side::Input)?;
            }
        }
        Ok(())
    }
}

fn is_irreproducible(old: Record, new: Record) -> bool {
    if old.input == new.input {
        old.answer_from == new.answer_from && old.answer != new.answer
    } else {
        old.input_from == new.input_from
    }
}
