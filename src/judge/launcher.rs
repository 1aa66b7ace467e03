//! How a problem builds a program and starts it on a case: with its driver, flags, call, arguments
//! and files. Candidates, the reference and every experiment all go through here.

use std::borrow::Cow;
use std::collections::HashMap;

use super::driver::Driver;
use crate::base::{BuildRules, ByteSize, Digest, Limits, Result, Source, SourceFile};
use crate::code::drivers::{self, CALL_FILE, CALLS_HEADER, Delivery, Parts};
use crate::code::symptoms;
use crate::problem::{Case, Data, Format, Problem};
use crate::run::engine::{
    Build, BuildMode, BuildSpec, CompileFailure, Engine, Invocation, Program,
};

/// What a build is for. Only one for marks is held to the limit on source and fails on warnings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Marks,
    Experiment,
}

pub(super) struct Launcher<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// A package's included files, by language. `None` stands for all the others.
    included: HashMap<Option<String>, Vec<SourceFile>>,
    pub driver: Driver<'a>,
    /// A program can read its own build, so the samples' calls and the secret ones never share one.
    samples: Batch,
    secrets: Batch,
}

/// Calls that are compiled together, with the names of their cases.
#[derive(Default)]
struct Batch {
    calls: Vec<String>,
    places: HashMap<String, usize>,
}

/// A program as it is built for one case, with all that the case gives it but stdin.
pub(super) struct Ready<'a> {
    pub program: Cow<'a, Program>,
    pub args: Vec<String>,
    pub files: Vec<(String, Data)>,
    pub collect: Vec<String>,
    input_file: Option<&'a str>,
}

impl Ready<'_> {
    pub fn invocation(&self, input: Data, limits: Limits) -> Invocation {
        let Self { args, files, collect, .. } = self;
        let (args, mut files, collect) = (args.clone(), files.clone(), collect.clone());
        let stdin = match self.input_file {
            Some(name) => {
                files.push((name.to_owned(), input));
                Data::of("")
            }
            None => input,
        };
        Invocation { args, files, collect, ..Invocation::new(stdin, limits) }
    }
}

impl Batch {
    fn add(&mut self, case: &str, call: String) {
        self.places.insert(case.to_owned(), self.calls.len());
        self.calls.push(call);
    }

    fn place_of(&self, case: &Case, call: &str) -> Option<usize> {
        self.places.get(&case.name).copied().filter(|&place| self.calls[place] == call)
    }
}

impl<'a> Launcher<'a> {
    /// `cases` are those that it will mostly be asked for. Their calls are compiled together.
    pub fn new(engine: &'a Engine, problem: &'a Problem, cases: &[Case]) -> Result<Self> {
        let included =
            problem.includes.iter().map(|one| Ok((one.language.clone(), one.files.read()?.files)));
        let (mut samples, mut secrets) = (Batch::default(), Batch::default());
        for case in cases {
            if let Some(call) = case.call()? {
                if case.sample { &mut samples } else { &mut secrets }.add(&case.name, call);
            }
        }
        let (included, driver) = (included.collect::<Result<_>>()?, Driver::read(engine, problem)?);
        Ok(Self { engine, problem, included, driver, samples, secrets })
    }

    /// Every call of the cases.
    pub fn calls(&self) -> impl Iterator<Item = &str> {
        self.samples.calls.iter().chain(&self.secrets.calls).map(String::as_str)
    }

    /// The calls of a program's first build, whose errors a student may see.
    fn first_calls(&self) -> Option<&[String]> {
        self.calls().next().map(|_| &self.samples.calls[..])
    }

    /// Whether a program is built from more than its own files.
    pub fn adds_code(&self) -> bool {
        !self.included.is_empty() || self.problem.driver.is_some() || self.first_calls().is_some()
    }

    fn included(&self, language: &str) -> &[SourceFile] {
        let own = self.included.get(&Some(language.to_owned()));
        own.or_else(|| self.included.get(&None)).map_or(&[], Vec::as_slice)
    }

    /// The teacher's files for a language, from the driver or from a package.
    pub fn provided(&self, language: &str) -> &[SourceFile] {
        if self.problem.driver.is_some() {
            self.driver.files(language)
        } else {
            self.included(language)
        }
    }

    /// The source with the problem's files, as it is first built.
    pub fn completed<'s>(&self, own: &'s Source) -> Cow<'s, Source> {
        self.assembled(own, self.first_calls())
    }

    fn assembled<'s>(&self, own: &'s Source, calls: Option<&[String]>) -> Cow<'s, Source> {
        let language = self.engine.language_of(own).unwrap_or_default();
        let parts = Parts { own, language, driver: self.provided(language), calls };
        if language.is_empty() || parts.driver.is_empty() && calls.is_none() {
            return Cow::Borrowed(own);
        }
        if self.included.is_empty() && self.problem.build.make.is_none() {
            return Cow::Owned(drivers::assemble(&parts));
        }
        let mut whole = parts.laid_over();
        // A script starts from the candidate's file, unless the package brings a driver.
        let main =
            parts.driver.iter().find(|file| ["main.py", "__main__.py"].contains(&&*file.path));
        match (language, main, &own.files[..]) {
            ("python", Some(main), _) => whole.entry = Some(main.path.clone()),
            ("python", None, [only]) => whole.entry = Some(only.path.clone()),
            _ => {}
        }
        Cow::Owned(whole)
    }

    /// Why the problem does not take this source, if it does not. It counts as a compile error.
    fn refusal(&self, own: &Source, purpose: Purpose) -> Option<CompileFailure> {
        let (problem, has_calls) = (self.problem, self.first_calls().is_some());
        let allowed = &problem.languages;
        let message = match self.engine.language_of(own) {
            None if problem.format == Format::Native
                && (self.adds_code() || !allowed.is_empty()) =>
            {
                "the problem needs source code, and this is a ready-made program".to_owned()
            }
            None => return None,
            Some(id) if purpose == Purpose::Marks && !problem.allows(id) => {
                format!("the problem allows only these languages: {}", allowed.join(", "))
            }
            Some(id) if has_calls && Delivery::of(id).is_none() => {
                "the problem's calls can be made only in C, C++, Java, Python and Rust".to_owned()
            }
            Some(id) if !has_calls && !self.driver.serves(id) => {
                format!("the problem has a driver only for: {}", self.driver.languages().join(", "))
            }
            Some(id) => {
                let counted = own.files.iter().filter(|file| !self.provided(id).contains(file));
                let size = ByteSize(counted.map(|file| file.bytes.len() as u64).sum());
                let limit = problem.source_limit.filter(|_| purpose == Purpose::Marks);
                let limit = limit.filter(|&limit| size > limit)?;
                format!("its source takes {}; the limit is {limit}", size.rounded())
            }
        };
        Some(CompileFailure { message, log: String::new() })
    }

    fn spec(&self, mode: BuildMode, purpose: Purpose) -> BuildSpec {
        BuildSpec::new(mode, &self.rules(purpose))
    }

    fn rules(&self, purpose: Purpose) -> BuildRules {
        let mut rules = self.problem.build.clone();
        for (language, flags) in &mut rules.flags {
            if purpose == Purpose::Experiment {
                let is_strict = |flag: &str| {
                    flag.starts_with("-Werror")
                        || ["-pedantic-errors", "-Dwarnings"].contains(&flag)
                };
                flags.retain(|flag| !is_strict(flag));
            }
            // A build holds only some of the calls, so a function can be unused in it and yet needed.
            if self.first_calls().is_some() && matches!(language.as_str(), "c" | "cpp") {
                flags.push("-Wno-unused-function".into());
            }
        }
        rules
    }

    /// Covers all that the first build depends on.
    pub fn build_key(&self, own: &Source, mode: BuildMode) -> Result<Digest> {
        self.engine.build_key(&self.completed(own), self.spec(mode, Purpose::Marks))
    }

    /// The program's `source` is `own`, without the problem's files.
    pub fn build(&self, own: &Source, mode: BuildMode, purpose: Purpose) -> Result<Build> {
        match self.refusal(own, purpose) {
            Some(refusal) => Ok(Build::Failed(refusal)),
            None => self.build_with(own, self.first_calls(), self.spec(mode, purpose)),
        }
    }

    pub fn build_all(&self, sources: &[&Source], mode: BuildMode) -> Result<Vec<Build>> {
        let completed: Vec<_> = sources.iter().map(|own| self.completed(own)).collect();
        let completed: Vec<_> = completed.iter().map(AsRef::as_ref).collect();
        let builds = self.engine.build_all(&completed, self.spec(mode, Purpose::Marks))?;
        let admitted = |(own, build)| match self.refusal(own, Purpose::Marks) {
            Some(refusal) => Ok(Build::Failed(refusal)),
            None => self.in_own_terms(build, own, self.first_calls()),
        };
        sources.iter().copied().zip(builds).map(admitted).collect()
    }

    fn build_with(&self, own: &Source, calls: Option<&[String]>, spec: BuildSpec) -> Result<Build> {
        let build = self.engine.build(&self.assembled(own, calls), spec)?;
        self.in_own_terms(build, own, calls)
    }

    fn in_own_terms(
        &self,
        mut build: Build,
        own: &Source,
        calls: Option<&[String]>,
    ) -> Result<Build> {
        match &mut build {
            Build::Ready(program) => program.source = own.clone(),
            Build::Failed(failure) if self.problem.driver.is_some() || calls.is_some() => {
                match self.failure_without_calls(own, &failure.log)? {
                    Some(own_failure) => *failure = own_failure,
                    None => self.driver.reword(failure, own, calls.unwrap_or_default()),
                }
            }
            _ => {}
        }
        Ok(build)
    }

    /// In C and C++ the calls follow the student's last line, so a brace that was left open shows as
    /// errors in them. Without them, the compiler says what is really wrong.
    fn failure_without_calls(&self, own: &Source, log: &str) -> Result<Option<CompileFailure>> {
        if !log.contains(CALLS_HEADER) {
            return Ok(None);
        }
        let alone = self.assembled(own, None);
        Ok(match self.engine.build(&alone, self.spec(BuildMode::Plain, Purpose::Experiment))? {
            Build::Failed(failure) if symptoms::first_error(&failure.log, own).is_some() => {
                Some(failure)
            }
            _ => None,
        })
    }

    /// The program with what `case` gives it, or why the case's call cannot be made on it. This may
    /// build, so it must come before a turn is taken.
    pub fn ready<'p>(
        &'p self,
        program: &'p Program,
        case: &Case,
    ) -> Result<Result<Ready<'p>, String>> {
        let (problem, settings, own) = (self.problem, &case.settings, &program.source);
        let language = program.language().id.as_str();
        let is_kattis = matches!(problem.format, Format::Kattis2025 | Format::KattisLegacy);
        let beside = own.files.iter().filter(|_| is_kattis).chain(self.provided(language));
        let beside = beside.map(|file| (file.path.clone(), Data::Bytes(file.bytes.clone())));
        let written = settings.writes.iter().map(|(name, _)| name);
        let mut ready = Ready {
            program: Cow::Borrowed(program),
            args: settings.args.clone(),
            files: beside.chain(settings.files.iter().cloned()).collect(),
            collect: problem.output_file.iter().chain(written.clone()).cloned().collect(),
            input_file: problem.input_file.as_deref(),
        };
        // A program is told where to write, but not expected to make the folders.
        let folders = written.filter_map(|name| name.rsplit_once('/'));
        ready.files.extend(folders.map(|(folder, _)| (format!("{folder}/"), Data::of(""))));

        let rebuilt = |calls| match self.build_with(own, calls, program.spec(program.mode))? {
            Build::Ready(program) => Ok(Ok(Cow::Owned(program))),
            Build::Failed(failure) => Ok(Err(failure.message)),
            Build::Unavailable(reason) => Err(reason),
        };
        let Some(call) = case.call()? else {
            return Ok(match self.first_calls() {
                Some(_) => rebuilt(None)?.map(|program| Ready { program, ..ready }),
                None => Ok(ready),
            });
        };
        if let Some(lack) = self.driver.lack(own, &call) {
            return Ok(Err(lack));
        }
        if Delivery::of(language) == Some(Delivery::Interpreted) {
            ready.files.push((CALL_FILE.into(), Data::of(call)));
            return Ok(Ok(ready));
        }
        let at = |place: usize, program| Ready { program, args: vec![place.to_string()], ..ready };
        if let Some(place) = self.samples.place_of(case, &call) {
            return Ok(Ok(at(place, Cow::Borrowed(program))));
        }
        // If one call does not compile, the others must still count, so each is then built alone.
        if let Some(place) = self.secrets.place_of(case, &call)
            && let Ok(program) = rebuilt(Some(&self.secrets.calls))?
        {
            return Ok(Ok(at(place, program)));
        }
        Ok(rebuilt(Some(&[call]))?.map(|program| at(0, program)))
    }
}
