//! Joining a student's functions or classes to a teacher's driver, or to the calls of some cases.
//!
//! The student's files keep their names and line numbers, so that every message points at what they
//! wrote. `docs/assignments.md` describes the result.

mod c;
mod call;
mod java;
mod mismatch;
mod names;
mod parts;
mod python;
mod rust;

pub(crate) use c::CALLS_HEADER;
pub(crate) use mismatch::Interface;
pub(crate) use parts::Parts;
pub(crate) use python::CALL_FILE;

use crate::base::Source;
use crate::code::syntax::Language;

/// The whole program. In a language that is not known here, the driver is only laid over it.
pub(crate) fn assemble(parts: &Parts) -> Source {
    let files = parts.overlay();
    match parts.dialect() {
        Some(Language::C | Language::Cpp) => c::assemble(parts, files),
        Some(Language::Java) => java::assemble(parts, files),
        Some(Language::Python) => python::assemble(parts, files),
        Some(Language::Rust) => rust::assemble(parts, files),
        None => parts.laid_over(),
    }
}

/// How a call reaches a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Delivery {
    /// It is built in with others, and the program's argument is its place among them.
    Compiled,
    /// The program reads it from [`CALL_FILE`].
    Interpreted,
}

impl Delivery {
    /// `None` for a language in which calls cannot be made.
    pub fn of(language: &str) -> Option<Self> {
        parts::dialect(language).map(|dialect| match dialect {
            Language::Python => Self::Interpreted,
            _ => Self::Compiled,
        })
    }
}
