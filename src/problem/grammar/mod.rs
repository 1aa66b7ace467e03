//! The Checktestdata language. One grammar validates inputs, draws random ones, and gives the
//! shrinker a tree to cut.
//!
//! There is one interpreter, in `run`. It works on a tape that either reads an input (`read`) or
//! writes one (`write`), so the three uses cannot disagree on what a grammar means.

mod analysis;
mod byte_set;
pub(crate) mod infer;
mod pattern;
mod read;
mod rng;
mod run;
mod spelling;
mod syntax;

#[cfg(test)]
mod tests;
mod value;
mod write;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use read::{NodeKind, Rejection, Scenarios, Tree};
pub(crate) use rng::Rng;
pub(crate) use write::{Edit, Recipe, Shape, Size, Values};

use crate::base::{Error, Result};
use analysis::Analysis;
use syntax::Program;

/// Comments that change how a grammar is used. Other readers of Checktestdata pass over them.
const INFERRED: &str = "# kibitzer: inferred";
const LOOSE_SPACING: &str = "# kibitzer: loose spacing";

/// The grammar of a problem's input.
#[derive(Debug)]
pub(crate) struct Grammar {
    path: PathBuf,
    text: String,
    program: Program,
    analysis: OnceLock<Analysis>,
    is_inferred: bool,
    has_loose_spacing: bool,
}

impl Grammar {
    /// Parses `text`, which errors say is in the file `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let program = syntax::parse(text).map_err(|mistake| {
            Error::problem(mistake.cause)
                .in_file(path)
                .at(text.as_bytes(), mistake.offset)
                .fix(mistake.fix)
        })?;
        let has = |comment| text.lines().any(|line| line.trim() == comment);
        Ok(Self {
            path: path.into(),
            text: text.into(),
            program,
            analysis: OnceLock::new(),
            is_inferred: has(INFERRED),
            has_loose_spacing: has(LOOSE_SPACING),
        })
    }

    pub fn copy(&self) -> Result<Self> {
        Self::parse(&self.text, &self.path)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether it was guessed from the cases, and nobody has yet said that it is right.
    pub fn is_inferred(&self) -> bool {
        self.is_inferred
    }

    /// Warnings for a grammar that was written for DOMjudge's `checktestdata`, which reads a few
    /// things differently.
    pub fn dialect_warnings(&self) -> Vec<String> {
        let name = self.path.file_name().unwrap_or_default().display();
        let warning = |(offset, difference): (usize, &str)| {
            format!("{name}:{}: {difference}", self.text[..offset].matches('\n').count() + 1)
        };
        let mut warnings: Vec<_> =
            syntax::differences(&self.text).into_iter().map(warning).collect();
        warnings.dedup();
        warnings
    }

    /// Validation needs none of this, so it is worked out on first use.
    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::of(&self.program))
    }
}
