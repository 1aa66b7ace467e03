//! A problem's driver for each language, and what to say when a program does not fit it.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use regex::regex;

use crate::base::{Result, Source, SourceFile};
use crate::code::drivers::Interface;
use crate::problem::Problem;
use crate::run::engine::{CompileFailure, Engine};

pub(super) struct Driver<'a> {
    engine: &'a Engine,
    problem: &'a Problem,
    /// By the language's id.
    languages: BTreeMap<&'a str, ForLanguage>,
}

struct ForLanguage {
    files: Vec<SourceFile>,
    /// Whether any of the files is code in this language, or was put in its own folder.
    is_meant: bool,
    interface: OnceLock<Option<Interface>>,
}

impl<'a> Driver<'a> {
    /// A problem without a driver has one with no files, since calls too can fail to fit.
    pub fn read(engine: &'a Engine, problem: &'a Problem) -> Result<Self> {
        let all = problem.driver_files()?;
        let below = |file: &SourceFile, id: &str| {
            let path = file.path.strip_prefix(id)?.strip_prefix('/')?;
            Some(SourceFile { path: path.into(), ..file.clone() })
        };
        let is_shared =
            |file: &&SourceFile| engine.languages().iter().all(|it| below(file, &it.id).is_none());
        let shared = Source::new("", all.iter().filter(is_shared).cloned().collect());
        let languages = engine.languages().iter().map(|language| {
            let own: Vec<_> = all.iter().filter_map(|file| below(file, &language.id)).collect();
            let is_meant = !own.is_empty() || shared.files.iter().any(|file| language.owns(file));
            let files = own.into_iter().fold(shared.clone(), |all, file| all.with_file(file)).files;
            (language.id.as_str(), ForLanguage { files, is_meant, interface: OnceLock::new() })
        });
        Ok(Self { engine, problem, languages: languages.collect() })
    }

    pub fn files(&self, language: &str) -> &[SourceFile] {
        self.languages.get(language).map_or(&[], |it| &it.files)
    }

    /// The ids of the languages that it has code for.
    pub fn languages(&self) -> Vec<&str> {
        self.languages.iter().filter(|(_, it)| it.is_meant).map(|(id, _)| *id).collect()
    }

    /// Whether it can drive a program in this language. One with only headers or data suits all.
    pub fn serves(&self, language: &str) -> bool {
        let meant = self.languages();
        meant.is_empty() || meant.contains(&language) || self.problem.build.make.is_some()
    }

    fn interface(&self, own: &Source) -> Option<&Interface> {
        let language = self.engine.language_of(own)?;
        let found = self.languages.get(language)?;
        let read = || {
            let mut solutions =
                self.problem.solutions().into_iter().filter_map(|it| it.read().ok());
            let solution = solutions.find(|it| self.engine.language_of(it) == Some(language));
            Interface::new(language, &found.files, &solution.map(|it| it.files).unwrap_or_default())
        };
        found.interface.get_or_init(read).as_ref()
    }

    /// What `call` needs that the program plainly does not have.
    pub fn lack(&self, own: &Source, call: &str) -> Option<String> {
        self.interface(own)?.lack(&own.files, call)
    }

    /// Says what was expected, where the compiler's first complaint is that a name or a signature
    /// does not fit the teacher's code.
    pub fn reword(&self, failure: &mut CompileFailure, own: &Source, calls: &[String]) {
        let complaint = regex!(r"(?m)^.*(error(\[\w+\])?:|undefined reference).*(\n.*){0,4}");
        let Some(first) = complaint.find(&failure.log).map(|found| found.as_str()) else { return };
        let is_clash = regex!(
            "undefined reference|conflicting types|no declaration matches|ambiguating|does not override|cannot implement"
        );
        let line = regex!(r"([^\s:]+):[0-9]+").captures(first);
        let is_own = line.is_some_and(|line| {
            let name = line[1].rsplit('/').next().unwrap_or_default();
            let is_named = |file: &SourceFile| file.file_name() == name;
            let provided = self.files(self.engine.language_of(own).unwrap_or_default());
            own.files.iter().any(is_named)
                && !(own.files.len() > 1 && provided.iter().any(is_named))
        });
        if (!is_own || is_clash.is_match(first))
            && let Some(message) =
                self.interface(own).and_then(|it| it.mismatch(&own.files, calls, first))
        {
            failure.message = message;
        }
    }

    /// The same for Python, which finds out only while it runs. `stderr` has no frame of `own`.
    pub fn mismatch(&self, own: &Source, call: Option<String>, stderr: &str) -> Option<String> {
        let error = stderr.lines().next_back()?;
        let is_mismatch = regex!(
            r"^(NameError|ImportError|AttributeError|TypeError: [\w.]+\(\) (takes|missing|got))"
        );
        let is_builtin = regex!(r"^AttributeError: '([a-z]+|NoneType)' object");
        let error =
            Some(error).filter(|it| is_mismatch.is_match(it) && !is_builtin.is_match(it))?;
        self.interface(own)?.mismatch(&own.files, call.as_slice(), error)
    }
}
