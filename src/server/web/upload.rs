//! From the body of a request to a program.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

use super::refusal::{Answer, Refusal};
use crate::base::{Source, SourceFile, text};
use crate::code::programs::{self, Form};
use crate::server::limits;

/// What `POST /api/submissions` and `POST /api/runs` take.
#[derive(Deserialize)]
pub(super) struct Upload {
    /// It may be left out where there is no course.
    pub assignment: Option<String>,
    pub problem: String,
    files: Vec<File>,
    /// The file to start from, where there are several programs.
    entry: Option<String>,
    /// For a trial run.
    #[serde(default)]
    pub input: String,
}

#[derive(Deserialize)]
struct File {
    name: String,
    content: String,
    #[serde(default)]
    encoding: Encoding,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Encoding {
    #[default]
    #[serde(rename = "utf-8")]
    Text,
    /// For a zip, or a file whose encoding the sender does not know.
    Base64,
}

/// A program, and the id of its language.
pub(super) struct Program {
    pub source: Source,
    pub language: String,
    /// What was done to the files to read them.
    pub repairs: Vec<String>,
}

impl Upload {
    pub fn parse(body: &[u8]) -> Answer<Self> {
        let upload: Self = serde_json::from_slice(body).map_err(|error| {
            Refusal::malformed(format!(
                "the request cannot be read: {}",
                text::clip(error.to_string(), 200)
            ))
            .fix(r#"send {"assignment", "problem", "files": [{"name", "content"}]} as JSON"#)
        })?;
        if upload.input.len() as u64 > limits::INPUT.0 {
            return Err(Refusal::too_large("the input", limits::INPUT).fix("try a smaller one"));
        }
        if upload.files.len() > limits::FILES {
            return Err(Refusal::too_large("the number of files", limits::FILES));
        }
        Ok(upload)
    }

    /// `language_of` gives the id of a program's language, if it has one.
    pub fn program(
        &self,
        form: &Form,
        language_of: &dyn Fn(&Source) -> Option<String>,
    ) -> Answer<Program> {
        let files = self.files.iter().map(|file| Ok((file.name.clone(), file.bytes()?)));
        let is_source =
            |name: &str| language_of(&Source::new(name, vec![SourceFile::new(name, "")])).is_some();
        let read = programs::from_upload(
            files.collect::<Answer<_>>()?,
            form,
            self.entry.as_deref(),
            &is_source,
        );
        let (source, repairs) =
            read.map(|read| (read.source, read.repairs)).map_err(Refusal::shown)?;
        let size: usize = source.files.iter().map(|file| file.bytes.len()).sum();
        if size as u64 > limits::PROGRAM.0 {
            return Err(Refusal::too_large("the program", limits::PROGRAM));
        }
        let language = language_of(&source).ok_or_else(|| {
            Refusal::malformed("none of the files is in a language that is known here")
                .fix("hand in source code, in a file with its usual extension")
        })?;
        Ok(Program { source, language, repairs })
    }
}

impl File {
    fn bytes(&self) -> Answer<Vec<u8>> {
        match self.encoding {
            Encoding::Text => Ok(self.content.clone().into_bytes()),
            Encoding::Base64 => STANDARD.decode(&self.content).map_err(|_| {
                Refusal::malformed(format!("`{}` is not in base64", text::clip(&self.name, 60)))
            }),
        }
    }
}
