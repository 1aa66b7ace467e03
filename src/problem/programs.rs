//! The programs that come with a problem.

use std::borrow::Cow;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::{Case, Constants, Expectation, confine};
use crate::base::{Result, Source, SourceFile, files};
use crate::code::programs::{self, Form};

/// A program on disk: one file, or a folder of them.
#[derive(Clone, Debug)]
pub(crate) struct ProgramFile {
    /// What reports call it, such as `accepted/bfs.cpp`.
    pub name: String,
    pub path: PathBuf,
    /// A language's id, where the extensions should not decide.
    pub language: Option<String>,
    /// The file or class to start from, where it should not be guessed.
    pub entry: Option<String>,
    /// Headers kept elsewhere in the package. Those that it mentions are added to it.
    pub headers: Vec<PathBuf>,
    pub constants: Constants,
}

impl ProgramFile {
    /// Lower for a language that is usually faster; `None` for one that is not built in.
    pub fn speed_rank(&self) -> Option<usize> {
        const FASTEST_FIRST: [&str; 7] = ["cpp", "cc", "cxx", "c", "rs", "java", "py"];
        let extension = self.path.extension().unwrap_or_default();
        let known = FASTEST_FIRST.iter().position(|known| extension == *known);
        let known = known.filter(|_| self.language.as_deref() != Some("python2"));
        known.or(self.path.is_dir().then_some(FASTEST_FIRST.len()))
    }

    /// False for the extensions of what lies beside a program: notes, headers, data and builds.
    pub(super) fn may_end_in(extension: &str) -> bool {
        const OTHERS: [&str; 19] = [
            "", "md", "txt", "pdf", "tex", "html", "docx", "zip", "h", "hh", "hpp", "o", "exe",
            "class", "pyc", "in", "ans", "out", "ctd",
        ];
        !OTHERS.iter().any(|other| extension.eq_ignore_ascii_case(other))
    }

    pub fn new(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self {
            name: name.into(),
            path: path.into(),
            language: None,
            entry: None,
            headers: Vec::new(),
            constants: Constants::default(),
        }
    }

    pub fn read(&self) -> Result<Source> {
        let mut source = programs::read(&self.path, &self.name, &Form::Whole)?;
        // A program's files cannot hold a link, so a script stands for it.
        if let Some(target) = confine::built_target(&self.path.join("run")) {
            let target =
                shlex::try_quote(&target.to_string_lossy()).unwrap_or_default().into_owned();
            let script = format!("#!/bin/sh\nexec \"$(dirname \"$0\")\"/{target} \"$@\"\n");
            source.files.push(SourceFile::new("run", script));
        }
        source.language.clone_from(&self.language);
        source.entry.clone_from(&self.entry);
        for path in &self.headers {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let wanted = source.files.iter().any(|file| file.text().contains(&*name));
            if wanted && source.file(&name).is_none() {
                source.files.push(SourceFile::new(name, files::read_text(path)?));
            }
        }
        for file in &mut source.files {
            let text = str::from_utf8(&file.bytes).unwrap_or_default();
            if let Cow::Owned(filled) = self.constants.apply(text) {
                file.bytes = filled.as_bytes().into();
            }
        }
        Ok(source)
    }
}

/// A program that says whether an input is valid.
#[derive(Clone, Debug)]
pub(crate) struct Validator {
    pub program: ProgramFile,
    /// `None` takes either convention's accepting status, 0 or 42.
    pub convention: Option<Convention>,
    /// Its arguments for an input that is not one of the cases.
    pub args: Vec<String>,
}

impl Validator {
    pub fn new(program: ProgramFile, convention: Option<Convention>) -> Self {
        Self { program, convention, args: Vec::new() }
    }

    /// Its arguments for one of the problem's cases.
    pub fn args_for<'a>(&'a self, case: &'a Case) -> &'a [String] {
        case.settings.validator_args.get(&self.program.name).unwrap_or(&self.args)
    }
}

/// An example solution, right or wrong.
#[derive(Clone, Debug)]
pub(crate) struct Submission {
    pub program: ProgramFile,
    pub expectation: Expectation,
}

/// Files that are laid over a candidate's own before it is built.
#[derive(Clone, Debug)]
pub(crate) struct Include {
    /// A language's id; `None` stands for every language that has no files of its own.
    pub language: Option<String>,
    pub files: ProgramFile,
}

/// How a problem's program takes its files and reports its decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Convention {
    /// Exit status 42 accepts and 43 rejects.
    Kattis,
    /// Exit status 0 accepts.
    Testlib,
}
