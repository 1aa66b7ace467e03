//! An access outside an array: which array, at which index, and how much it holds.

use super::Frame;
use super::subscript::{self, Subscript};
use crate::base::SourceFile;
use crate::base::text::{clip, thousands};
use crate::code::symptoms::{Code, language_of};
use crate::code::syntax::{Array, Tree};

/// What is known of an access outside an array. Runtimes differ in what they tell.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Overrun {
    pub index: Option<i128>,
    pub size: Option<u64>,
    pub array: Option<String>,
    /// Which pair of brackets is at fault, counted from 0.
    pub dimension: Option<usize>,
    /// The array's declaration, if it is in the file at fault.
    pub declared: Option<Array>,
    pub writes: bool,
    /// The source before the brackets at fault, and between them.
    pub(super) spelling: Option<(String, String)>,
}

impl Overrun {
    pub(super) fn new(index: Option<i128>, size: Option<u64>) -> Self {
        // A negative index that passed through an unsigned type is told as what it was.
        let wrapped = |index: i128| index >= 1 << 63;
        let index = index.map(|index| if wrapped(index) { index - (1 << 64) } else { index });
        Self { index, size, ..Self::default() }
    }

    /// Fills in what the line at fault shows. Where it could mean several arrays, none is named.
    pub(super) fn identify(&mut self, file: &SourceFile, frame: Frame) {
        let code = Code::of(file);
        let line = code.line(frame.line);
        let indent = if frame.trimmed { line.len() - line.trim_start().len() } else { 0 };
        let offset = frame.column.and_then(|column| column.saturating_add(indent).checked_sub(1));
        let mut meant = subscript::at(subscript::all(line), offset);
        meant.retain(|it| self.array.as_ref().is_none_or(|array| it.array == array));
        let arrays = arrays_of(file);
        // Java does not say which subscript failed, but the size may.
        let fits = |it: &Subscript| {
            let sizes = declaration(&arrays, it.array, frame.line).map(|array| &array.sizes);
            let size = sizes.and_then(|sizes| sizes.get(it.dimension)?.value);
            size.zip(self.size).is_none_or(|(declared, reported)| declared == reported)
        };
        if meant.iter().any(fits) {
            meant.retain(fits);
        }
        self.spell(&meant);
        let array = self.array.as_deref().and_then(|name| declaration(&arrays, name, frame.line));
        self.declared = array.cloned();
    }

    fn spell(&mut self, meant: &[Subscript]) {
        let Some(first) = meant.first() else { return };
        let all_share =
            |same: fn(&Subscript, &Subscript) -> bool| meant.iter().all(|it| same(it, first));
        if all_share(|a, b| a.array == b.array) {
            self.array = Some(first.array.to_owned());
        }
        if all_share(|a, b| (a.prefix, a.index) == (b.prefix, b.index)) {
            self.dimension = Some(first.dimension);
            self.writes |= first.writes;
            self.spelling = Some((clip(first.prefix, 40), clip(first.index, 40)));
        }
    }

    /// The predicate of a sentence that holds no value from the run.
    pub(super) fn summary(&self) -> String {
        let verb = if self.writes { "writes" } else { "goes" };
        let array = self.array_name().unwrap_or_else(|| "an array".to_owned());
        match &self.spelling {
            Some((prefix, index)) => format!("{verb} outside {array}, at {prefix}[{index}]"),
            None => format!("{verb} outside {array}"),
        }
    }

    /// The predicate of a sentence with the index and the size.
    pub(super) fn message(&self) -> String {
        let Some(index) = self.index else {
            let holds = self.size.map(|size| format!(", which holds {}", thousands(size)));
            return self.summary() + &holds.unwrap_or_default();
        };
        let verb = if self.writes { "writes" } else { "uses" };
        let access = match &self.spelling {
            Some((prefix, _)) => format!("{verb} {prefix}[{index}]"),
            None => format!("{verb} index {index}"),
        };
        let array = self.array_name().unwrap_or_else(|| "the array".to_owned());
        match (self.size, self.dimension) {
            _ if index < 0 => format!("{access}, but the indexes of {array} start at 0"),
            (None, _) => format!("{access}, which is past the end of {array}"),
            (Some(0), None | Some(0)) => format!("{access}, but {array} is empty"),
            (Some(size), Some(1..)) => {
                format!("{access}, but each row of {array} holds {}", thousands(size))
            }
            (Some(size), None) if self.declared.as_ref().is_some_and(|it| it.sizes.len() > 1) => {
                format!("{access}, but {array} holds {} in that dimension", thousands(size))
            }
            (Some(size), _) => format!("{access}, but {array} holds {}", thousands(size)),
        }
    }

    fn array_name(&self) -> Option<String> {
        let declared = self.declared.as_ref().map(|it| format!(" (line {})", it.line));
        let declared = declared.unwrap_or_default();
        self.array.as_ref().map(|array| format!("`{}`{declared}", clip(array, 40)))
    }
}

fn arrays_of(file: &SourceFile) -> Vec<Array> {
    let language = language_of(file).unwrap_or("cpp");
    let mut arrays = Tree::parse(file, language).map(|tree| tree.arrays()).unwrap_or_default();
    if matches!(language, "rust" | "python") {
        // They write the size of a row before the number of rows.
        arrays.iter_mut().for_each(|array| array.sizes.reverse());
    }
    arrays
}

/// The nearest array of that name above `line`, or else the first below.
fn declaration<'a>(arrays: &'a [Array], name: &str, line: usize) -> Option<&'a Array> {
    let named = || arrays.iter().filter(|array| array.name == name);
    named().rfind(|array| array.line <= line).or_else(|| named().next())
}
