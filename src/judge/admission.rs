//! What a package does to a candidate before it is built: its limits on source, and its own files.

use std::borrow::Cow;

use super::Judge;
use crate::base::{ByteSize, Result, Source, SourceFile};
use crate::problem::Problem;
use crate::run::engine::CompileFailure;

/// The files that a problem adds to candidates, read once.
pub(super) struct Included(Vec<(Option<String>, Vec<SourceFile>)>);

impl Included {
    pub fn read(problem: &Problem) -> Result<Self> {
        let each =
            problem.includes.iter().map(|one| Ok((one.language.clone(), one.files.read()?.files)));
        each.collect::<Result<_>>().map(Self)
    }

    pub fn for_language(&self, id: &str) -> &[SourceFile] {
        let find = |wanted| self.0.iter().find(|(language, _)| language.as_deref() == wanted);
        find(Some(id)).or_else(|| find(None)).map_or(&[], |(_, files)| files)
    }
}

impl Judge<'_> {
    /// Why the problem does not take this source, if it does not. It counts as a compile error.
    pub(super) fn refusal(&self, source: &Source) -> Option<CompileFailure> {
        let (language, allowed) = (self.engine.language_of(source)?, &self.problem.languages);
        let included = self.included.for_language(language);
        let own = source.files.iter().filter(|file| !included.contains(file));
        let size = ByteSize(own.map(|file| file.bytes.len() as u64).sum());
        let message = if !allowed.is_empty() && !allowed.iter().any(|id| id == language) {
            format!("the problem allows only these languages: {}", allowed.join(", "))
        } else {
            let limit = self.problem.source_limit.filter(|&limit| size > limit)?;
            format!("its source takes {}; the limit is {limit}", size.rounded())
        };
        Some(CompileFailure { message, log: String::new() })
    }

    /// The source with the problem's files laid over it.
    pub(super) fn completed<'s>(&self, source: &'s Source) -> Cow<'s, Source> {
        let Some(language) = self.engine.language_of(source) else { return Cow::Borrowed(source) };
        let included = self.included.for_language(language);
        if included.is_empty() {
            return Cow::Borrowed(source);
        }
        let mut whole =
            included.iter().fold(source.clone(), |whole, file| whole.with_file(file.clone()));
        whole.language = Some(language.to_owned());
        // A script starts from the candidate's file, unless the problem brings a driver.
        let has_driver =
            included.iter().any(|file| ["main.py", "__main__.py"].contains(&&*file.path));
        if let ("python", [only], false) = (language, &source.files[..], has_driver) {
            whole.entry = Some(only.path.clone());
        }
        Cow::Owned(whole)
    }
}
