//! One input with its answer.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Seek};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use super::unix_lines::UnixLines;
use crate::base::{ByteSize, Comparison, Digest, IoContext, Result, encoding, files};

const BOM: &[u8] = "\u{feff}".as_bytes();
/// How much of a file is looked at to tell how it was saved.
const HEAD: usize = 8192;

/// One test of a problem.
#[derive(Clone, Debug)]
pub(crate) struct Case {
    /// The path without its extension: `secret/far-corner`.
    pub name: String,
    pub input: Data,
    pub answer: Data,
    /// Whether students may see it.
    pub sample: bool,
    /// Shared between the cases of a group.
    pub settings: Arc<CaseSettings>,
}

/// What a package sets for some of its cases only. By default the problem's settings hold.
#[derive(Clone, Debug, Default)]
pub(crate) struct CaseSettings {
    /// The candidate's arguments.
    pub args: Vec<String>,
    /// Files for the working folder of the candidate and of the validators.
    pub files: Vec<(String, Data)>,
    /// The files that the candidate must write, each with what it must hold.
    pub writes: Vec<(String, Data)>,
    /// The status that the candidate must exit with.
    pub exit_status: u8,
    /// Set when the case's input is the text of a call, and not what the program reads.
    pub call: Option<Call>,
    pub shown: Shown,
    /// Replaces the problem's comparison.
    pub comparison: Option<Comparison>,
    /// Replaces the arguments of each checker or interactor.
    pub checker_args: Option<Vec<String>>,
    /// Replaces the arguments of the validators, by their names.
    pub validator_args: BTreeMap<String, Vec<String>>,
    pub award: Award,
}

/// What goes with a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Call {
    /// What the called code can read.
    pub stdin: String,
}

/// What students see in place of a sample's own files.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown {
    pub input: Option<Data>,
    pub answer: Option<Data>,
    pub interaction: Option<Data>,
}

/// Which points a checker may give for an accepted case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) enum Award {
    /// None: any that it gives are passed over.
    #[default]
    Ignored,
    /// Up to what the case is worth, or a share of that.
    UpTo(f64),
    /// A percentage of what the case is worth.
    Percent(f64),
    /// None. A checker that gives points accepts the case only by giving this many.
    Full(f64),
    /// Any number, if it likes.
    Any,
    /// Any number, which it must give.
    Required,
}

impl Case {
    pub fn new(name: impl Into<String>, input: Data, answer: Data) -> Self {
        let name = name.into();
        Self { sample: name.starts_with("sample/"), name, input, answer, settings: Arc::default() }
    }

    /// Whether students see its real input and answer, and not other files in their place.
    pub fn is_shown_whole(&self) -> bool {
        let Shown { input, answer, .. } = &self.settings.shown;
        self.sample && input.is_none() && answer.is_none()
    }

    /// The text of its call, if it is one.
    pub fn call(&self) -> Result<Option<String>> {
        let text = self.settings.call.as_ref().map(|_| self.input.read()).transpose()?;
        Ok(text.map(|text| String::from_utf8_lossy(&text).trim_end().to_owned()))
    }

    /// What the program reads.
    pub fn stdin(&self) -> Data {
        self.settings.call.as_ref().map_or_else(|| self.input.clone(), |call| Data::of(&call.stdin))
    }

    pub(super) fn set_award(&mut self, award: Award) {
        Arc::make_mut(&mut self.settings).award = award;
    }
}

/// The content of an input or an answer.
#[derive(Clone, Debug)]
pub(crate) enum Data {
    /// A text file, read without the BOM, CRLF or UTF-16 that an editor may have given it.
    Text(PathBuf),
    /// A file that is read byte for byte.
    Raw(PathBuf),
    Bytes(Arc<[u8]>),
}

/// Anything that a case can be read from, more than once.
pub(crate) trait Content: Read + Seek {}

impl<T: Read + Seek> Content for T {}

impl Data {
    /// The most that is held in memory of one case file.
    const MAX: ByteSize = ByteSize::mib(2048);

    pub fn of(bytes: impl AsRef<[u8]>) -> Self {
        Self::Bytes(bytes.as_ref().into())
    }

    /// Reads it as a stream. Only a text file in UTF-16 is held in memory.
    pub fn open(&self) -> Result<Box<dyn Content + Send>> {
        match self {
            Self::Bytes(bytes) => Ok(Box::new(Cursor::new(Arc::clone(bytes)))),
            Self::Raw(path) => Ok(Box::new(files::open(path)?)),
            Self::Text(path) => {
                let file = files::open(path)?;
                let mut head = [0; HEAD];
                let length = file.read_at(&mut head, 0).reading(path)?;
                let head = &head[..length];
                // A first line may be so long that its end is not among these bytes.
                let is_unseen = length == HEAD && !head.contains(&b'\n') && !head.contains(&0);
                if !is_unseen && !encoding::needs_cleaning(head) {
                    Ok(Box::new(file))
                } else if head.contains(&0) || matches!(head, [0xfe, 0xff, ..] | [0xff, 0xfe, ..]) {
                    Ok(Box::new(Cursor::new(self.read()?)))
                } else {
                    let start = if head.starts_with(BOM) { BOM.len() as u64 } else { 0 };
                    Ok(Box::new(UnixLines::new(file, start).reading(path)?))
                }
            }
        }
    }

    pub fn read(&self) -> Result<Arc<[u8]>> {
        Ok(match self {
            Self::Bytes(bytes) => Arc::clone(bytes),
            Self::Raw(path) => files::read(path, Self::MAX)?.into(),
            Self::Text(path) => encoding::clean_case(&files::read(path, Self::MAX)?).into(),
        })
    }

    pub fn digest(&self) -> Result<Digest> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(self.open()?).reading(self.path())?;
        Ok(hasher.finalize().into())
    }

    /// The size as stored, for putting small cases first; zero if the file is gone.
    pub fn size(&self) -> ByteSize {
        ByteSize(match self {
            Self::Bytes(bytes) => bytes.len() as u64,
            Self::Text(path) | Self::Raw(path) => path.metadata().map_or(0, |file| file.len()),
        })
    }

    /// What an error calls it.
    pub fn path(&self) -> &std::path::Path {
        match self {
            Self::Text(path) | Self::Raw(path) => path,
            Self::Bytes(_) => "(generated input)".as_ref(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn streaming_drops_carriage_returns_however_long_the_first_line_is() {
        let folder = tempfile::tempdir().unwrap();
        for length in [1, HEAD - 1, HEAD, 3 * HEAD] {
            let (path, line) = (folder.path().join("1.in"), "7".repeat(length));
            std::fs::write(&path, format!("{line}\r\n2\r\n")).unwrap();
            let read = std::io::read_to_string(Data::Text(path).open().unwrap()).unwrap();
            assert!(read == format!("{line}\n2\n"), "after a line of {length}");
        }
    }
}
