//! What a case is made from today, to hold against what the lock says it was made from.

use crate::base::{BuildRules, ByteSize, Digest, Error, Result, Source, files};
use crate::problem::native::{Definition, InputRecipe, Literal, Recipe, Record, Setup, Stamp};
use crate::problem::{Problem, ProgramFile};

/// The largest case file that is read.
pub(super) const MAX_CASE: ByteSize = ByteSize::mib(2048);

/// The part of a record that is known before anything runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origins {
    pub recipe: Stamp,
    pub input_from: Stamp,
    pub valid_by: Stamp,
    pub answer_from: Stamp,
}

impl Origins {
    pub fn record(self, input: Stamp, answer: Stamp, written: Option<Stamp>) -> Record {
        let Self { recipe, input_from, valid_by, answer_from } = self;
        Record { recipe, input_from, valid_by, answer_from, input, answer, written }
    }
}

/// The digests of a problem's programs and grammar. Only their decoded text counts, so they are
/// the same on every machine and with every compiler.
pub(super) struct Sources<'a> {
    definition: &'a Definition,
    generator: Option<Digest>,
    grammar: Option<Digest>,
    validators: Stamp,
    reference: Option<Digest>,
}

impl<'a> Sources<'a> {
    pub fn read(definition: &'a Definition) -> Result<Self> {
        let problem = &definition.problem;
        let grammar = problem.grammars.first().map(|path| files::read_text(path).map(Digest::of));
        let grammar = grammar.transpose()?;
        let programs = problem.validators.iter().map(|validator| digest(&validator.program));
        let validators = Digest::keyed("validators")
            .with_each(grammar)
            .with_each(programs.collect::<Result<Vec<_>>>()?);
        Ok(Self {
            definition,
            generator: problem.generator.as_ref().map(digest).transpose()?,
            grammar,
            validators: validators.finish().into(),
            reference: problem.reference.as_ref().map(|it| with_driver(it, problem)).transpose()?,
        })
    }

    pub fn origins(&self, recipe: &Recipe) -> Result<Origins> {
        Ok(Origins {
            recipe: recipe.stamp(),
            input_from: self.input_from(recipe)?,
            valid_by: self.valid_by(recipe)?,
            answer_from: self.answer_from(recipe)?,
        })
    }

    fn input_from(&self, recipe: &Recipe) -> Result<Stamp> {
        let digester = match &recipe.input {
            InputRecipe::Given(literal) => {
                return Ok(Stamp::of_case(&content(self.definition, literal)?));
            }
            InputRecipe::Generated { seed, args } => {
                let lacking = || self.lacks(recipe, "a generator", "generator.cpp");
                let generator = self.generator.ok_or_else(lacking)?;
                Digest::keyed("args").with(generator).with(seed.to_string()).with_each(args)
            }
            InputRecipe::Drawn { seed, size } => {
                let subtask = self.definition.problem.subtask_with_grammar(recipe.name.as_str());
                let own = subtask.and_then(|it| it.grammar.as_deref()).map(files::read_text);
                let grammar = own.transpose()?.map(Digest::of).or(self.grammar);
                let grammar =
                    grammar.ok_or_else(|| self.lacks(recipe, "a grammar", "input.ctd"))?;
                Digest::keyed("draw").with(grammar).with(seed.to_string()).with(size.to_string())
            }
        };
        Ok(digester.finish().into())
    }

    fn valid_by(&self, recipe: &Recipe) -> Result<Stamp> {
        let subtasks = self.definition.problem.subtasks.iter();
        let mut own =
            subtasks.filter(|it| it.is_constrained() && it.cases.is_match(recipe.name.as_str()));
        own.try_fold(self.validators, |stamp, subtask| {
            let grammar = subtask.grammar.as_deref().map(files::read_text).transpose()?;
            let digester =
                Digest::keyed("subtask").with_value((stamp, grammar, &subtask.validator_args));
            Ok(digester.finish().into())
        })
    }

    fn answer_from(&self, recipe: &Recipe) -> Result<Stamp> {
        let given = given_answer(self.definition, recipe)?.map(|answer| Stamp::of_case(&answer));
        if let Some(stamp) = given.filter(|_| !recipe.setup.needs_written_files()) {
            return Ok(stamp);
        }
        let lacking = || self.lacks(recipe, "a reference solution", "solution.cpp");
        let reference = self.reference.ok_or_else(lacking)?;
        if recipe.setup == Setup::default() {
            return Ok(reference.into());
        }
        let files = self.definition.settings(recipe)?.files;
        let files = files.iter().map(|(_, data)| data.digest()).collect::<Result<Vec<_>>>()?;
        let digester = Digest::keyed("setup").with(reference).with_value((&recipe.setup, given));
        Ok(digester.with_each(files).finish().into())
    }

    fn lacks(&self, recipe: &Recipe, what: &str, example: &str) -> Error {
        Error::problem(format!("{} needs {what}, and the problem has none", recipe.name))
            .in_file(self.definition.manifest.path())
            .fix(format!("add one beside problem.toml, named like {example}"))
    }
}

pub(super) fn content(definition: &Definition, literal: &Literal) -> Result<Vec<u8>> {
    match literal {
        Literal::Text(text) => Ok(text.clone().into_bytes()),
        Literal::File(path) => files::read(&definition.file(path)?, MAX_CASE),
    }
}

/// The case's answer, unless the reference has to give it. That of a dialogue is empty.
pub(super) fn given_answer(definition: &Definition, recipe: &Recipe) -> Result<Option<Vec<u8>>> {
    match &recipe.answer {
        Some(literal) => content(definition, literal).map(Some),
        None => Ok(definition.problem.is_dialogue().then(Vec::new)),
    }
}

fn digest(program: &ProgramFile) -> Result<Digest> {
    let source = program.read()?;
    let parts = source.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
    Ok(Digest::keyed("program").with_each(parts).finish())
}

/// The reference's answers also depend on the driver and on how it is built.
fn with_driver(reference: &ProgramFile, problem: &Problem) -> Result<Digest> {
    let alone = digest(reference)?;
    if problem.driver.is_none() && problem.build == BuildRules::default() {
        return Ok(alone);
    }
    let driver = Source::new("", problem.driver_files()?).digest();
    Ok(Digest::keyed("driven").with(alone).with(driver).with_value(&problem.build).finish())
}
