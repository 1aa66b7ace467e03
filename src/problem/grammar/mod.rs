//! The Checktestdata language. One grammar validates inputs, draws random ones, and gives the
//! shrinker a tree to cut.
//!
//! There is one interpreter, in `run`. It works on a tape that either reads an input (`read`) or
//! writes one (`write`), so the three uses cannot disagree on what a grammar means.

mod analysis;
mod pattern;
mod read;
mod rng;
mod run;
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

/// The grammar of a problem's input.
#[derive(Debug)]
pub(crate) struct Grammar {
    path: PathBuf,
    text: String,
    program: Program,
    analysis: OnceLock<Analysis>,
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
        Ok(Self { path: path.into(), text: text.into(), program, analysis: OnceLock::new() })
    }

    /// Validation needs none of this, so it is worked out on first use.
    fn analysis(&self) -> &Analysis {
        self.analysis.get_or_init(|| Analysis::of(&self.program))
    }
}
