//! What goes into a program that has a driver or calls, and whose file wins when two share a name.

use super::names::{self, Definition};
use crate::base::{Source, SourceFile};
use crate::code::syntax::Language;

/// The pieces of one program.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub own: &'a Source,
    /// A language's id.
    pub language: &'a str,
    pub driver: &'a [SourceFile],
    /// The calls that the program must be able to make. `None` starts it from the driver.
    pub calls: Option<&'a [String]>,
}

/// The student's files and the teacher's, with no path in both.
pub(super) struct Files {
    pub own: Vec<SourceFile>,
    pub driver: Vec<SourceFile>,
}

/// What is put before the name of a teacher's file that gives way to a student's.
pub(super) const MOVED: &str = "driver_";

pub(super) fn dialect(language: &str) -> Option<Language> {
    Language::with_id(if language == "pypy" { "python" } else { language })
}

impl Parts<'_> {
    pub(super) fn dialect(&self) -> Option<Language> {
        dialect(self.language)
    }

    pub(super) fn definitions(&self, file: &SourceFile) -> Vec<Definition> {
        self.dialect().map(|dialect| names::definitions(file, dialect)).unwrap_or_default()
    }

    /// The student's files with the teacher's in place of those of the same path, and no other change.
    pub fn laid_over(&self) -> Source {
        let laid = self.driver.iter().cloned();
        let whole = laid.fold(self.own.clone(), |whole, file| whole.with_file(file));
        Source { language: Some(self.language.to_owned()), ..whole }
    }

    /// The student's files that are built, and the teacher's, before any is rewritten.
    pub fn side_by_side(&self) -> (Vec<SourceFile>, Vec<SourceFile>) {
        let Files { own, driver } = self.overlay();
        (own, driver)
    }

    /// A teacher's file replaces the student's of that name. But many students write everything in
    /// `main.c`, so a file that holds what the teacher's code needs stays, and the teacher's moves.
    pub(super) fn overlay(&self) -> Files {
        let mut files = Files { own: Vec::new(), driver: self.driver.to_vec() };
        for file in &self.own.files {
            let Some(rival) = files.driver.iter_mut().find(|it| it.file_name() == file.file_name())
            else {
                files.own.push(file.clone());
                continue;
            };
            if !names::is_header(file) && self.is_needed(file) {
                let folder = &rival.path[..rival.path.len() - rival.file_name().len()];
                rival.path = format!("{folder}{MOVED}{}", rival.file_name());
                files.own.push(file.clone());
            } else if file.path != rival.path {
                // The student's other files include it from where they keep it.
                let copy = SourceFile { path: file.path.clone(), ..rival.clone() };
                files.driver.extend(Some(copy).filter(names::is_header));
            }
        }
        files
    }

    /// Whether the file defines something that the teacher's code uses and no other file defines.
    fn is_needed(&self, file: &SourceFile) -> bool {
        let others = self.own.files.iter().filter(|other| other.file_name() != file.file_name());
        let elsewhere: Vec<_> =
            self.driver.iter().chain(others).flat_map(|other| self.definitions(other)).collect();
        let is_used = |name: &str| {
            // Which calls are secret must not decide, so with calls every name counts as used.
            self.calls.is_some() || self.driver.iter().any(|it| names::mentions(&it.text(), name))
        };
        self.definitions(file).iter().any(|definition| {
            definition.name != "main"
                && is_used(&definition.name)
                && elsewhere.iter().all(|other| other.name != definition.name)
        })
    }

    /// The file that defines most of what the calls or the driver use; else the program's entry.
    pub(super) fn host<'f>(
        &self,
        files: impl IntoIterator<Item = &'f SourceFile>,
    ) -> Option<&'f SourceFile> {
        let driver = self.driver.iter().map(|file| file.text().into_owned());
        let users: Vec<_> = self.calls.unwrap_or_default().iter().cloned().chain(driver).collect();
        let mut files: Vec<_> = files.into_iter().collect();
        if files.len() > 1 {
            files.sort_by_cached_key(|file| {
                let mut used = self.definitions(file);
                used.retain(|it| {
                    it.name != "main" && users.iter().any(|text| names::mentions(text, &it.name))
                });
                (std::cmp::Reverse(used.len()), self.own.entry.as_ref() != Some(&file.path))
            });
        }
        files.first().copied()
    }

    pub(super) fn source(&self, Files { own, driver }: Files, entry: Option<String>) -> Source {
        let whole = Source::new(&self.own.name, [own, driver].concat());
        Source { language: Some(self.language.to_owned()), entry, ..whole }
    }
}

/// The path by which `from` names the file at `to`.
pub(super) fn relative(from: &str, to: &str) -> String {
    "../".repeat(from.matches('/').count()) + to
}
