//! A program before it is built.

use std::borrow::Cow;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Digest;

/// The files of one program, or one ready executable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Source {
    /// What reports call it. It has no bearing on the build.
    pub name: String,
    pub files: Vec<SourceFile>,
    /// A language's id, where the extensions should not decide.
    pub language: Option<String>,
    /// The path of the file to start from, if there are several. A package may name a class.
    pub entry: Option<String>,
}

/// One file of a program. Text has been decoded to UTF-8 with LF line ends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "StoredFile", try_from = "StoredFile")]
pub(crate) struct SourceFile {
    /// Relative, with `/` between folders.
    pub path: String,
    pub bytes: Arc<[u8]>,
    /// The bytes as they were saved, if decoding changed them. A patch for its author has to fit these.
    pub saved: Option<Arc<[u8]>>,
}

impl Source {
    pub fn new(name: impl Into<String>, files: Vec<SourceFile>) -> Self {
        Self { name: name.into(), files, language: None, entry: None }
    }

    /// One empty file, for asking what language a name is in.
    pub fn of_name(name: &str) -> Self {
        Self::new(name, vec![SourceFile::new(name, "")])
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
        Self { path: path.into(), bytes: bytes.as_ref().into(), saved: None }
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

/// A file as JSON holds it.
#[derive(Serialize, Deserialize)]
struct StoredFile {
    path: String,
    #[serde(flatten)]
    content: Content,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    saved: Option<Content>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Content {
    Text(String),
    Bytes(Vec<u8>),
}

impl Content {
    fn of(bytes: Arc<[u8]>) -> Self {
        String::from_utf8(bytes.to_vec()).map_or_else(|it| Self::Bytes(it.into_bytes()), Self::Text)
    }

    fn into_bytes(self) -> Arc<[u8]> {
        match self {
            Self::Text(text) => text.into_bytes().into(),
            Self::Bytes(bytes) => bytes.into(),
        }
    }
}

impl From<SourceFile> for StoredFile {
    fn from(SourceFile { path, bytes, saved }: SourceFile) -> Self {
        Self { path, content: Content::of(bytes), saved: saved.map(Content::of) }
    }
}

impl TryFrom<StoredFile> for SourceFile {
    type Error = String;

    /// The path will be written below a build's folder, and may have come from another machine.
    fn try_from(StoredFile { path, content, saved }: StoredFile) -> Result<Self, String> {
        if path.contains('\0') || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
            return Err(format!("{path:?} is not a plain relative path"));
        }
        Ok(Self { path, bytes: content.into_bytes(), saved: saved.map(Content::into_bytes) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_survives_json_unless_a_path_leaves_its_folder() {
        let again = |path: &str| {
            let files = vec![SourceFile::new(path, "é\n"), SourceFile::new("b", b"\0\xff")];
            let source = Source { entry: Some(path.into()), ..Source::new("name", files) };
            let read = serde_json::from_value::<Source>(serde_json::json!(source));
            read.map(|read| assert_eq!(read, source))
        };
        assert!(again("src/a.c").is_ok());
        assert!(["../a.c", "/a.c", ""].into_iter().all(|path| again(path).is_err()));
    }
}
