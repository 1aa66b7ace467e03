//! A program before it is built.

use std::borrow::Cow;
use std::sync::Arc;

use super::Digest;

/// The files of one program, or one ready executable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    /// What reports call it. It has no bearing on the build.
    pub name: String,
    pub files: Vec<SourceFile>,
    /// A language's id, where the extensions should not decide.
    pub language: Option<String>,
    /// The file or class to start from, where it should not be guessed.
    pub entry: Option<String>,
}

/// One file of a program. Text has been decoded to UTF-8 with LF line ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SourceFile {
    /// Relative, with `/` between folders.
    pub path: String,
    pub bytes: Arc<[u8]>,
}

impl Source {
    pub fn new(name: impl Into<String>, files: Vec<SourceFile>) -> Self {
        Self { name: name.into(), files, language: None, entry: None }
    }

    pub fn file(&self, path: &str) -> Option<&SourceFile> {
        self.files.iter().find(|file| file.path == path)
    }

    /// A copy in which `file` replaces the file of the same path, or is added.
    pub fn with_file(&self, file: SourceFile) -> Self {
        let mut changed = self.clone();
        match changed.files.iter_mut().find(|old| old.path == file.path) {
            Some(old) => *old = file,
            None => changed.files.push(file),
        }
        changed
    }

    /// Covers everything but `name`.
    pub fn digest(&self) -> Digest {
        let parts = self.files.iter().flat_map(|file| [file.path.as_bytes(), &file.bytes]);
        Digest::keyed("source")
            .with_each(parts)
            .with_each(&self.language)
            .with_each(&self.entry)
            .finish()
    }
}

impl SourceFile {
    pub fn new(path: impl Into<String>, bytes: impl AsRef<[u8]>) -> Self {
        Self { path: path.into(), bytes: bytes.as_ref().into() }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// The path without its folders.
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// As written, without the dot; empty if there is none.
    pub fn extension(&self) -> &str {
        self.file_name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }
}
