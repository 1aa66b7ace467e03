//! What a `[[cases]]` entry gives a program besides its input, and asks of it besides its output.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::document::Document;
use crate::base::Result;

/// The default is a case that is only stdin and stdout.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Setup {
    pub arguments: Vec<String>,
    pub files: Vec<(String, Literal)>,
    /// Each with what it must hold, unless the reference is to say.
    pub writes: Vec<(String, Option<Literal>)>,
    pub exit_status: u8,
    /// Set when the input is a call.
    pub call_stdin: Option<String>,
}

impl Setup {
    /// Whether the reference must be run to learn what some file is to hold.
    pub fn needs_written_files(&self) -> bool {
        self.writes.iter().any(|(_, content)| content.is_none())
    }
}

/// Content that the setter wrote out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) enum Literal {
    Text(String),
    /// A path from the problem's folder.
    File(String),
}

impl Literal {
    pub(super) fn parts(&self) -> [&str; 2] {
        match self {
            Self::Text(text) => ["text", text],
            Self::File(path) => ["file", path],
        }
    }

    /// Text in `problem.toml` ends with a line break, whether or not one was typed.
    pub(super) fn text(mut text: String) -> Self {
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        Self::Text(text)
    }

    pub(super) fn file(path: String) -> Self {
        Self::File(path.replace('\\', "/"))
    }
}

/// What a file holds, as it is written. Its text is taken exactly, with no line break added.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "this is no file's content; give text, or { file = \"PATH\" }")]
pub(super) enum Content {
    Text(String),
    File { file: String },
}

impl From<Content> for Literal {
    fn from(content: Content) -> Self {
        match content {
            Content::Text(text) => Self::Text(text),
            Content::File { file } => Self::file(file),
        }
    }
}

/// `writes`, as it is written.
#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "this is no list of files; write one like [\"out.txt\"]")]
pub(super) enum Writes {
    Names(Vec<String>),
    Contents(BTreeMap<String, Content>),
}

pub(super) fn files(
    table: Option<Spanned<BTreeMap<String, Content>>>,
    document: &Document,
) -> Result<Vec<(String, Literal)>> {
    let Some(table) = table else { return Ok(Vec::new()) };
    check_names(&table, table.get_ref().keys().collect(), document)?;
    Ok(table.into_inner().into_iter().map(|(name, content)| (name, content.into())).collect())
}

pub(super) fn writes(
    list: Option<Spanned<Writes>>,
    document: &Document,
) -> Result<Vec<(String, Option<Literal>)>> {
    let Some(list) = list else { return Ok(Vec::new()) };
    let place = Spanned::new(list.span(), ());
    let writes: Vec<_> = match list.into_inner() {
        Writes::Names(names) => names.into_iter().map(|name| (name, None)).collect(),
        Writes::Contents(all) => {
            all.into_iter().map(|(name, it)| (name, Some(it.into()))).collect()
        }
    };
    check_names(&place, writes.iter().map(|(name, _)| name).collect(), document)?;
    Ok(writes)
}

fn check_names<T>(place: &Spanned<T>, names: Vec<&String>, document: &Document) -> Result<()> {
    for (index, name) in names.iter().enumerate() {
        let clashes = |other: &&String| other == name || name.starts_with(&format!("{other}/"));
        let cause = if !is_working_file(name) {
            "is not inside the program's working folder"
        } else if names.iter().enumerate().any(|(at, other)| at != index && clashes(other)) {
            "clashes with another name here"
        } else {
            continue;
        };
        let error = document.error_at(place, format!("`{name}` {cause}"));
        return Err(error.fix("give each file a path of its own, like `in.txt` or `data/in.txt`"));
    }
    Ok(())
}

/// Whether `path` names a file below the folder that it is taken from, in only one way.
pub(super) fn is_working_file(path: &str) -> bool {
    path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(['\\', '\0']))
}
