//! A problem's own programs and grammars, which make inputs, validate them and answer them.
//!
//! Each is built when it is first needed. When one fails, that is the problem's fault.

mod tool;
mod validation;

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use tool::{Role, Tool};
pub(crate) use validation::Objection;
use validation::Validators;

use crate::base::{Error, Result};
use crate::problem::grammar::Grammar;
use crate::problem::native::{InputRecipe, Manifest};
use crate::problem::{Case, Data, Format, Problem, ProgramFile};
use crate::run::engine::{Build, Engine};

pub(crate) struct Jury<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// Whether to do without a generator or a reference whose compiler is missing.
    tolerates_missing_compilers: bool,
    validators: OnceLock<Result<Validators<'a>>>,
    grammars: OnceLock<Result<Vec<Grammar>>>,
    generator: OnceLock<Result<Tool<'a>>>,
    reference: OnceLock<Result<Option<Tool<'a>>>>,
}

impl<'a> Jury<'a> {
    pub fn new(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self {
            engine,
            problem,
            tolerates_missing_compilers: false,
            validators: OnceLock::new(),
            grammars: OnceLock::new(),
            generator: OnceLock::new(),
            reference: OnceLock::new(),
        }
    }

    /// A student may lack the compiler of the problem's own programs, and a search can go on anyway.
    pub fn for_search(engine: &'a Engine, problem: &'a Problem) -> Self {
        Self { tolerates_missing_compilers: true, ..Self::new(engine, problem) }
    }

    /// The grammar that makes and shrinks inputs.
    pub fn grammar(&self) -> Result<Option<&Grammar>> {
        Ok(self.grammars()?.first())
    }

    /// Whether anything could object to an input.
    pub fn can_validate(&self) -> Result<bool> {
        Ok(self.grammar()?.is_some() || !self.validators()?.is_empty())
    }

    /// Why `input` is not valid, or `None` if every grammar and validator accepts it.
    pub fn validate(&self, input: &[u8]) -> Result<Option<Objection>> {
        self.objection(input, None)
    }

    /// Like [`Self::validate`], with the validator arguments and files of that case.
    pub fn validate_case(&self, case: &Case) -> Result<Option<Objection>> {
        self.objection(&case.input.read()?, Some(case))
    }

    /// The validators that cannot run on this machine, each with the reason.
    pub fn skipped(&self) -> Result<Vec<String>> {
        Ok(self.validators()?.skipped.clone())
    }

    pub fn has_generator(&self) -> bool {
        self.problem.generator.as_ref().is_some_and(|file| !self.does_without(file))
    }

    /// The distinct `args` of `problem.toml`, which give new inputs under other seeds.
    pub fn generator_args(&self) -> Result<Vec<Vec<String>>> {
        if self.problem.format != Format::Native {
            return Ok(Vec::new());
        }
        let recipes = Manifest::read(&self.problem.root.join(Manifest::FILE))?.cases;
        let mut seen = HashSet::new();
        let distinct = recipes.into_iter().filter_map(|recipe| match recipe.input {
            InputRecipe::Generated { args, .. } => seen.insert(args.clone()).then_some(args),
            _ => None,
        });
        Ok(distinct.collect())
    }

    /// What `generator SEED ARGS...` prints.
    pub fn generate(&self, seed: u64, args: &[String]) -> Result<Arc<[u8]>> {
        let generator = once(&self.generator, || {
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

    /// What the reference prints for `input`.
    pub fn answer(&self, input: &[u8]) -> Result<Arc<[u8]>> {
        let solver = self.solver()?.ok_or_else(|| self.lacks(Role::Reference))?;
        let mut invocation = solver.invocation(Vec::new(), Data::of(input));
        let Problem { input_file, output_file, .. } = self.problem;
        invocation.files.extend(input_file.clone().map(|name| (name, invocation.stdin.clone())));
        invocation.collect.extend(output_file.clone());
        solver.output(self.engine, invocation)
    }

    fn objection(&self, input: &[u8], case: Option<&Case>) -> Result<Option<Objection>> {
        match self.grammars()?.iter().find_map(|grammar| grammar.validate(input).err()) {
            Some(rejection) => Ok(Some(rejection.into())),
            None => self.validators()?.objection(self.engine, input, case),
        }
    }

    fn grammars(&self) -> Result<&Vec<Grammar>> {
        once(&self.grammars, || {
            let paths = self.problem.grammars.iter();
            paths.map(|path| Grammar::parse(&self.problem.grammar_text(path)?, path)).collect()
        })
    }

    fn validators(&self) -> Result<&Validators<'a>> {
        once(&self.validators, || Validators::build(self.engine, self.problem))
    }

    fn solver(&self) -> Result<Option<&Tool<'a>>> {
        once(&self.reference, || self.build_solver()).map(Option::as_ref)
    }

    fn build_solver(&self) -> Result<Option<Tool<'a>>> {
        let problem = self.problem;
        let ready = |file, program| Ok(Some(Tool::new(Role::Reference, file, program, problem)));
        if is_dialogue(problem) || !problem.includes.is_empty() {
            return Ok(None);
        }
        let own = problem.reference.as_ref().filter(|_| problem.format == Format::Native);
        if let Some(file) = own.filter(|file| !self.does_without(file)) {
            return ready(file, self.engine.tool(file)?);
        }
        let accepted = problem.submissions.iter().filter(|one| one.expectation.is_accepted());
        let mut accepted: Vec<_> = accepted.map(|one| &one.program).collect();
        accepted.sort_by_key(|file| file.speed_rank().unwrap_or(usize::MAX));
        for file in problem.reference.iter().chain(accepted) {
            if let Build::Ready(program) = self.engine.build_tool(file)? {
                if let Some(ProgramFile { name, .. }) = own {
                    let warning = format!("{name} has no compiler here, so {} answers", file.name);
                    self.engine.events().warn(warning);
                }
                return ready(file, program);
            }
        }
        Ok(None)
    }

    fn does_without(&self, file: &ProgramFile) -> bool {
        self.tolerates_missing_compilers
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

/// Whether a solution needs an interactor or further passes, and cannot answer an input alone.
pub(crate) fn is_dialogue(problem: &Problem) -> bool {
    problem.is_interactive() || problem.passes > 1
}

/// A failure is remembered too, so that a broken program is built only once.
fn once<T>(cell: &OnceLock<Result<T>>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    cell.get_or_init(make).as_ref().map_err(Error::clone)
}
