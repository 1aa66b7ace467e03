//! Making one case, redoing only the steps whose sources changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::origins::{content, given_answer};
use super::staging::Staging;
use super::survey::CaseState;
use crate::base::{Error, Result, encoding, text};
use crate::judge::jury::Jury;
use crate::problem::native::{
    Definition, InputRecipe, Literal, Recipe, Record, Side, Stamp, written,
};
use crate::problem::{Case, Data};

/// A case as its recipe gives it.
pub(super) struct Made {
    pub record: Record,
    /// The files that differ from those on disk. They wait in the staging folder.
    pub staged: Vec<Side>,
}

pub(super) struct Maker<'a, 'j> {
    definition: &'a Definition,
    jury: &'a Jury<'j>,
    staging: &'a Staging,
    generator_tried: AtomicBool,
}

impl<'a, 'j> Maker<'a, 'j> {
    pub fn new(definition: &'a Definition, jury: &'a Jury<'j>, staging: &'a Staging) -> Self {
        Self { definition, jury, staging, generator_tried: AtomicBool::new(false) }
    }

    pub fn make(&self, case: &CaseState) -> Result<Made> {
        let name = &case.recipe.name;
        let mut staged = Vec::new();
        let mut stage = |side, bytes: &[u8]| -> Result<Stamp> {
            let stamp = Stamp::of_case(bytes);
            if case.on_disk(side) != Some(stamp) {
                self.staging.put(name, side, bytes)?;
                staged.push(side);
            }
            Ok(stamp)
        };

        let input = if case.has_current_input() {
            Data::Text(self.definition.cases_folder.join(Side::Input.file(name))).read()?
        } else {
            cleaned(&self.input(case.recipe).map_err(|error| during(error, case.recipe))?)
        };
        let input_stamp = stage(Side::Input, &input)?;
        let unanswered = Case {
            settings: self.definition.settings(case.recipe)?.into(),
            ..Case::new(name.as_str(), Data::Bytes(input), Data::of(""))
        };
        let earlier = case.record.filter(|record| record.input == input_stamp);
        if earlier.is_none_or(|record| record.valid_by != case.origins.valid_by) {
            self.require_valid(case.recipe, &unanswered)?;
        }
        let still_right = earlier.filter(|record| {
            record.answer_from == case.origins.answer_from
                && case.is_intact(Side::Answer)
                && (record.written.is_none() || case.is_intact(Side::Written))
        });
        let (answer_stamp, written_stamp) = match still_right {
            Some(record) => (record.answer, record.written),
            None => {
                let answered = self.answer(case.recipe, unanswered);
                let (answer, written) = answered.map_err(|error| during(error, case.recipe))?;
                let answer_stamp = stage(Side::Answer, &cleaned(&answer))?;
                (answer_stamp, written.map(|it| stage(Side::Written, it.as_bytes())).transpose()?)
            }
        };
        Ok(Made { record: case.origins.record(input_stamp, answer_stamp, written_stamp), staged })
    }

    fn input(&self, recipe: &Recipe) -> Result<Arc<[u8]>> {
        match &recipe.input {
            InputRecipe::Given(literal) => content(self.definition, literal).map(Arc::from),
            InputRecipe::Generated { seed, args } => self.generate(*seed, args),
            InputRecipe::Drawn { seed, size } => {
                let subtask = self.definition.problem.subtask_with_grammar(recipe.name.as_str());
                let grammar =
                    subtask.map_or_else(|| self.jury.grammar(), |it| self.jury.grammar_of(it))?;
                let grammar = grammar.ok_or_else(|| Error::problem("there is no input.ctd"))?;
                grammar.draw(*seed, *size).map(Arc::from)
            }
        }
    }

    /// The first input is made twice, which catches a generator that ignores its seed.
    fn generate(&self, seed: u64, args: &[String]) -> Result<Arc<[u8]>> {
        let input = self.jury.generate(seed, args)?;
        let is_first = !self.generator_tried.swap(true, Ordering::Relaxed);
        match &self.definition.problem.generator {
            Some(generator) if is_first && self.jury.generate(seed, args)? != input => {
                Err(Error::problem("the generator printed two different inputs for one seed")
                    .in_file(&generator.path)
                    .fix("take all randomness from the seed, which is its first argument"))
            }
            _ => Ok(input),
        }
    }

    /// The answer, and the text of the files that the reference wrote if the case asks for any.
    fn answer(&self, recipe: &Recipe, case: Case) -> Result<(Arc<[u8]>, Option<String>)> {
        let needs_files = recipe.setup.needs_written_files();
        let given = match given_answer(self.definition, recipe)? {
            Some(answer) if !needs_files => return Ok((answer.into(), None)),
            given => given,
        };
        let answered = self.jury.answered(case)?;
        let written = needs_files.then(|| written::text(&answered.settings.writes)).transpose()?;
        Ok((given.map_or_else(|| answered.answer.read(), |it| Ok(it.into()))?, written))
    }

    fn require_valid(&self, recipe: &Recipe, case: &Case) -> Result<()> {
        let objection = self.jury.validate_case(case).map_err(|error| during(error, recipe))?;
        let Some(objection) = objection else { return Ok(()) };
        let input = &case.input.read()?;
        let culprit = match recipe.input {
            InputRecipe::Given(_) => "the input",
            InputRecipe::Generated { .. } => "the generator or the case's `args`",
            InputRecipe::Drawn { .. } => "the case's `seed`",
        };
        let file = match &recipe.input {
            InputRecipe::Given(Literal::File(path)) => self.definition.file(path)?,
            _ => self.definition.manifest.path().to_owned(),
        };
        Err(Error::problem(format!("the input of {} is not valid: {objection}", recipe.name))
            .in_file(file)
            .detail(format!("It begins:\n{}", text::head(input, 5, 70)))
            .fix(format!("correct {culprit}, or the rule that rejects it")))
    }
}

fn cleaned(bytes: &[u8]) -> Arc<[u8]> {
    encoding::clean_case(bytes).into()
}

/// Says which case was being made.
fn during(error: Error, recipe: &Recipe) -> Error {
    if error.is_interrupt() {
        return error;
    }
    let detail = error.detail_text().map(|detail| format!("{}\n", detail.trim_end()));
    error.detail(format!("{}(while making {})", detail.unwrap_or_default(), recipe.name))
}
