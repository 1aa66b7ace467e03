//! A problem's own programs and grammars, which make inputs, validate them and answer them.
//!
//! Each is built when it is first needed. When one fails, that is the problem's fault.

mod once;
mod reference;
mod tool;
mod validation;

use std::path::Path;
use std::sync::Arc;

pub(crate) use once::Once;
use reference::Trust;
use tool::{Role, Tool};
pub(crate) use validation::Objection;
use validation::Validators;

use super::launcher::Launcher;
use crate::base::{Error, Result, Source};
use crate::problem::grammar::Grammar;
use crate::problem::{Case, Data, Format, Problem, ProgramFile, Subtask};
use crate::run::engine::Engine;

pub(crate) struct Jury<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    trust: Trust,
    /// The cases that the reference will mostly be asked about.
    cases: &'a [Case],
    launcher: Once<Launcher<'a>>,
    validators: Once<Validators<'a>>,
    grammars: Once<Vec<Grammar>>,
    /// In the order of the problem's subtasks.
    subtask_grammars: Once<Vec<Option<Grammar>>>,
    generator: Once<Tool<'a>>,
    reference: Once<Option<Tool<'a>>>,
}

impl<'a> Jury<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self {
            engine,
            problem,
            trust: Trust::Blind,
            cases: &problem.cases,
            launcher: Once::default(),
            validators: Once::default(),
            grammars: Once::default(),
            subtask_grammars: Once::default(),
            generator: Once::default(),
            reference: Once::default(),
        }
    }

    /// A search goes on without a program whose compiler a student lacks, and believes no solution
    /// until it has passed the cases.
    pub fn for_search(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self { trust: Trust::Earned, ..Self::new(engine, problem) }
    }

    /// For a problem whose cases are yet to be made. `calls` are those of them that are calls.
    pub fn for_generating(engine: &'a Engine, problem: &'a Problem, calls: &'a [Case]) -> Self {
        Self { cases: calls, ..Self::new(engine, problem) }
    }

    pub fn problem(&self) -> &'a Problem {
        self.problem
    }

    /// The grammar that makes and shrinks inputs.
    pub fn grammar(&self) -> Result<Option<&Grammar>> {
        Ok(self.grammars()?.first())
    }

    /// Whether anything could object to an input.
    pub fn can_validate(&self) -> Result<bool> {
        Ok(self.grammar()?.is_some() || !self.validators()?.is_empty())
    }

    /// Whether anything that a person wrote could object to one of the cases.
    pub fn can_validate_cases(&self) -> Result<bool> {
        let is_written = self.grammars()?.iter().any(|grammar| !grammar.is_inferred());
        let has_constraints = self.problem.subtasks.iter().any(Subtask::is_constrained);
        Ok(is_written || has_constraints || !self.validators()?.is_empty())
    }

    /// Why `input` is not valid, or `None` if every grammar and validator accepts it.
    pub fn validate(&self, input: &[u8]) -> Result<Option<Objection>> {
        self.objection(input, None)
    }

    /// Like [`Self::validate`], with that case's validator arguments and files, and with the
    /// constraints of each group that its name puts it in.
    pub fn validate_case(&self, case: &Case) -> Result<Option<Objection>> {
        let input = case.input.read()?;
        if let Some(objection) = self.objection(&input, Some(case))? {
            return Ok(Some(objection));
        }
        let own = self.problem.subtasks.iter().filter(|it| it.cases.is_match(&case.name));
        own.map(|subtask| self.validate_in(subtask, case)).find_map(Result::transpose).transpose()
    }

    /// Why a case does not keep a group's own constraints, whatever its name.
    fn validate_in(&self, subtask: &Subtask, case: &Case) -> Result<Option<Objection>> {
        let input = case.input.read()?;
        let mut objection = rejection(self.grammar_of(subtask)?, &input)?;
        if let (None, Some(args)) = (&objection, &subtask.validator_args) {
            objection =
                self.validators()?.objection(self.engine, &input, Some(case), Some(args))?;
        }
        Ok(objection.map(|objection| objection.in_group(&subtask.name)))
    }

    /// A group's own grammar.
    pub fn grammar_of(&self, subtask: &Subtask) -> Result<Option<&Grammar>> {
        let all = &self.problem.subtasks;
        let parsed = |it: &Subtask| it.grammar.as_deref().map(|path| self.parse(path)).transpose();
        let grammars = self.subtask_grammars.get(|| all.iter().map(parsed).collect())?;
        Ok(all
            .iter()
            .zip(grammars)
            .find(|(it, _)| it.name == subtask.name)
            .and_then(|(_, it)| it.as_ref()))
    }

    /// The validators that cannot run on this machine, each with the reason.
    pub fn skipped(&self) -> Result<Vec<String>> {
        Ok(self.validators()?.skipped.clone())
    }

    pub fn has_generator(&self) -> bool {
        self.problem.generator.as_ref().is_some_and(|file| !self.does_without(file))
    }

    /// What `generator SEED ARGS...` prints.
    pub fn generate(&self, seed: u64, args: &[String]) -> Result<Arc<[u8]>> {
        let generator = self.generator.get(|| {
            let file =
                self.problem.generator.as_ref().ok_or_else(|| self.lacks(Role::Generator))?;
            Ok(Tool::new(Role::Generator, file, self.engine.tool(file)?, self.problem))
        })?;
        let args = [&[seed.to_string()], args].concat();
        generator.output(self.engine, generator.invocation(args, Data::of("")))
    }

    /// The program that gives answers: the reference, else an accepted submission that builds here.
    pub fn reference(&self) -> Result<Option<&'a ProgramFile>> {
        Ok(self.solver()?.map(|tool| tool.file))
    }

    pub fn can_answer(&self) -> Result<bool> {
        Ok(self.solver()?.is_some())
    }

    /// The sources of the reference and the accepted submissions that can be read, for a mend to
    /// take ingredients from. None is built, and none may be shown.
    pub fn solutions(&self) -> Vec<Source> {
        self.problem.solutions().into_iter().filter_map(|file| file.read().ok()).collect()
    }

    /// The case with the reference's answer and written files. The reference gets the case's call,
    /// arguments and files, and must exit with its status; if it does not, the problem is at fault.
    pub fn answered(&self, case: Case) -> Result<Case> {
        let solver = self.solver()?.ok_or_else(|| self.lacks(Role::Reference))?;
        reference::answer(self.engine, self.problem, self.launcher()?, solver, case)
    }

    fn objection(&self, input: &[u8], case: Option<&Case>) -> Result<Option<Objection>> {
        // A grammar that was only guessed from the cases has no say over them.
        let grammars = self.grammars()?.iter().filter(|it| case.is_none() || !it.is_inferred());
        match rejection(grammars, input)? {
            Some(objection) => Ok(Some(objection)),
            None => self.validators()?.objection(self.engine, input, case, None),
        }
    }

    fn parse(&self, path: &Path) -> Result<Grammar> {
        let grammar = Grammar::parse(&self.problem.grammar_text(path)?, path)?;
        // A package's grammar was written for checktestdata itself.
        if self.problem.format != Format::Native {
            grammar.dialect_warnings().into_iter().for_each(|it| self.engine.events().warn(it));
        }
        Ok(grammar)
    }

    fn grammars(&self) -> Result<&Vec<Grammar>> {
        self.grammars.get(|| self.problem.grammars.iter().map(|path| self.parse(path)).collect())
    }

    fn validators(&self) -> Result<&Validators<'a>> {
        self.validators.get(|| Validators::build(self.engine, self.problem))
    }

    fn launcher(&self) -> Result<&Launcher<'a>> {
        self.launcher.get(|| Launcher::new(self.engine, self.problem, self.cases))
    }

    fn solver(&self) -> Result<Option<&Tool<'a>>> {
        if self.problem.is_dialogue() {
            return Ok(None);
        }
        let choose = || reference::choose(self.engine, self.problem, self.launcher()?, self.trust);
        self.reference.get(choose).map(Option::as_ref)
    }

    fn does_without(&self, file: &ProgramFile) -> bool {
        self.trust == Trust::Earned
            && file.read().is_ok_and(|source| {
                self.engine.language_of(&source).is_some()
                    && self.engine.installed_for(&source).is_err()
            })
    }

    fn lacks(&self, role: Role) -> Error {
        Error::problem(format!("the problem has no {role} that can run here"))
            .in_file(&self.problem.root)
            .fix("add one, or install its compiler; `kibitzer doctor` lists those it finds")
    }
}

/// The first objection of any of the grammars.
fn rejection<'g>(
    grammars: impl IntoIterator<Item = &'g Grammar>,
    input: &[u8],
) -> Result<Option<Objection>> {
    let first = grammars.into_iter().find_map(|grammar| grammar.rejection(input).transpose());
    Ok(first.transpose()?.map(Objection::from))
}
