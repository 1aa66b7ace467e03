//! An existing exercise: finding its tests, its solution and its statement.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{calls, selection};
use crate::base::{Error, IoContext, Result, Source, encoding, files, text};
use crate::problem::{Format, ProgramFile, plain};

/// The usual names of a folder that holds only tests, and lies beside the solution.
const TEST_FOLDERS: [&str; 7] = ["tests", "test", "testcases", "cases", "data", "ans", "io"];

/// Where an exercise's parts are.
#[derive(Debug, Default)]
pub(crate) struct Origin {
    pub folder: Option<PathBuf>,
    /// Picks the exercise's tests among those of others.
    pub only: Option<String>,
    pub solution: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    /// A file that lists the calls.
    pub call_list: Option<PathBuf>,
    /// Whether each input in `folder` is a call.
    pub inputs_are_calls: bool,
}

pub(super) struct Exercise {
    pub tests: Vec<Test>,
    /// What picked the tests, and how many of other exercises it left.
    pub picked: Option<(String, usize)>,
    pub solution: Option<Source>,
    pub statement: Option<PathBuf>,
    pub skipped: Vec<String>,
}

pub(super) struct Test {
    pub name: String,
    pub is_sample: bool,
    pub input: Input,
    pub arguments: Vec<String>,
    /// Without one, the solution gives it.
    pub answer: Option<Arc<[u8]>>,
}

pub(super) enum Input {
    Stdin(Arc<[u8]>),
    Call(String),
}

impl Test {
    pub fn case_name(&self) -> String {
        format!("{}/{}", if self.is_sample { "sample" } else { "secret" }, self.name)
    }

    /// An empty input shows a student nothing, so it comes last.
    fn size(&self) -> (bool, usize) {
        let input = match &self.input {
            Input::Stdin(bytes) => bytes.trim_ascii().len(),
            Input::Call(call) => call.len(),
        };
        (input == 0, input + self.answer.as_ref().map_or(0, |answer| answer.len()))
    }
}

impl Exercise {
    pub fn find(name: &str, origin: &Origin) -> Result<Self> {
        let mut exercise = Self {
            tests: Vec::new(),
            picked: None,
            solution: None,
            statement: origin.statement.clone(),
            skipped: Vec::new(),
        };
        let mut nearby = Vec::new();
        if let Some(list) = &origin.call_list {
            exercise.add_calls(list)?;
            nearby.extend(origin.folder.clone());
            nearby.push(Path::new(".").join(list).with_file_name(""));
        } else if let Some(folder) = &origin.folder {
            nearby = exercise.add_tests(name, folder, origin.only.as_deref())?;
        }
        let mut solution = origin.solution.as_ref().map(|path| ProgramFile::new("", path));
        let own_name = exercise.picked.as_ref().map(|(pattern, _)| pattern.as_str());
        for folder in &nearby {
            for stem in own_name.into_iter().chain(["solution", "reference"]) {
                solution =
                    solution.map_or_else(|| plain::program_in(folder, stem), |it| Ok(Some(it)))?;
            }
            if exercise.statement.is_none() {
                exercise.statement = plain::statement_in(folder)?;
            }
        }
        if let Some(ProgramFile { path, .. }) = solution {
            exercise.solution = Some(ProgramFile::new(path.display().to_string(), path).read()?);
        }
        exercise.recognise_calls(origin.inputs_are_calls);
        if exercise.solution.is_none() && exercise.tests.iter().any(|test| test.answer.is_none()) {
            return Err(Error::usage("there is no solution to answer the calls")
                .fix("name one with --solution FILE"));
        }
        if !exercise.tests.iter().any(|test| test.is_sample) {
            exercise.tests.iter_mut().min_by_key(|test| test.size()).into_iter().for_each(|test| {
                test.is_sample = true;
            });
        }
        Ok(exercise)
    }

    pub fn has_calls(&self) -> bool {
        self.tests.iter().any(|test| matches!(test.input, Input::Call(_)))
    }

    fn add_calls(&mut self, list: &Path) -> Result<()> {
        let test = |(index, call): (usize, String)| Test {
            name: (index + 1).to_string(),
            is_sample: false,
            input: Input::Call(call),
            arguments: Vec::new(),
            answer: None,
        };
        self.tests =
            calls::split(&files::read_text(list)?).into_iter().enumerate().map(test).collect();
        if self.tests.is_empty() {
            return Err(Error::usage("it lists no calls")
                .in_file(list)
                .fix("write one call to a line, like `fib(10)`"));
        }
        Ok(())
    }

    /// Returns the folders where the solution and the statement may be, the nearest first.
    fn add_tests(&mut self, name: &str, folder: &Path, only: Option<&str>) -> Result<Vec<PathBuf>> {
        require_plain(folder)?;
        let names = plain::case_names(folder)?;
        let only = only.or(selection::is_marked_by(&names, name).then_some(name));
        let wanted: HashSet<_> = match only {
            Some(pattern) => selection::picked(&names, pattern)?,
            None => names.iter().map(String::as_str).collect(),
        };
        if let Some(pattern) = only {
            if let Some(example) = names.first().filter(|_| wanted.is_empty()) {
                return Err(Error::usage(format!("no test matches `{}`", text::clip(pattern, 40)))
                    .in_file(folder)
                    .fix(format!("its tests are named like `{example}`")));
            }
            self.picked = Some((pattern.to_owned(), names.len() - wanted.len()));
        }
        let found =
            plain::load_some(folder, name, &|case| only.is_none() || wanted.contains(case))?;
        let names: Vec<_> = found.cases.iter().map(|case| case.name.as_str()).collect();
        for (case, name) in found.cases.iter().zip(selection::short_names(&names)) {
            self.tests.push(Test {
                name,
                is_sample: case.sample,
                input: Input::Stdin(case.input.read()?),
                arguments: case.settings.args.clone(),
                answer: Some(case.answer.read()?),
            });
        }
        self.skipped = found.skipped;
        if let Some(file) = plain::foreign_settings(folder)? {
            self.skipped.push(format!(
                "{}: another judge's settings; repeat them in problem.toml",
                file.display()
            ));
        }

        let inputs: Vec<_> = found.cases.iter().map(|case| case.input.path()).collect();
        let holds_all = |outer: &&Path| inputs.iter().all(|input| input.starts_with(outer));
        let outwards = inputs[0].ancestors().skip(1).filter(holds_all);
        let mut nearby: Vec<_> =
            outwards.take_while(|it| it.starts_with(folder)).map(Path::to_owned).collect();
        let last = folder.canonicalize().reading(folder)?;
        if TEST_FOLDERS.iter().any(|usual| last.ends_with(usual)) {
            let parent = folder.parent().filter(|it| folder.file_name().is_some() && it.is_dir());
            nearby.push(parent.map_or_else(|| folder.join(".."), Path::to_owned));
        }
        Ok(nearby)
    }

    /// Takes the inputs for calls if the teacher says so, or if each calls the solution.
    fn recognise_calls(&mut self, is_stated: bool) {
        let call = |test: &Test| match &test.input {
            Input::Stdin(bytes) => encoding::decode(bytes).trim().to_owned(),
            Input::Call(call) => call.clone(),
        };
        let calls_solution = |test: &Test| {
            self.solution.as_ref().is_some_and(|solution| calls::is_call(&call(test), solution))
        };
        if is_stated || self.tests.iter().all(calls_solution) {
            self.tests.iter_mut().for_each(|test| test.input = Input::Call(call(test)));
        }
    }
}

/// A package's limits and checker would be lost if only its tests were taken.
fn require_plain(folder: &Path) -> Result<()> {
    if !folder.metadata().reading(folder)?.is_dir() {
        return Err(Error::usage("it is not a folder")
            .in_file(folder)
            .fix("name the folder that holds the tests; unzip an archive first"));
    }
    match Format::of(folder) {
        Format::Plain => Ok(()),
        _ => Err(Error::usage("it is a problem already, with settings that its tests alone lack")
            .in_file(folder)
            .fix("give its path to any command as it is, or copy it into problems/")),
    }
}
