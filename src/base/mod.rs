//! What every other layer shares: its types, files, text and the cache.

mod build;
pub(crate) mod cache;
mod cancel;
mod comparison;
pub(crate) mod crlf;
mod digest;
pub(crate) mod encoding;
mod error;
mod event;
pub(crate) mod files;
mod finding;
mod limits;
mod result;
mod source;
mod sync;
pub(crate) mod table;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod text;
mod units;
mod verdict;

pub(crate) use build::*;
pub(crate) use cancel::*;
pub(crate) use comparison::*;
pub(crate) use digest::*;
pub use error::{Error, Fault, Result};
pub(crate) use error::{IoContext, Position, closest};
pub(crate) use event::*;
pub(crate) use finding::*;
pub use limits::Isolation;
pub(crate) use limits::*;
pub(crate) use result::*;
pub use result::{CandidateResult, CaseResult};
pub(crate) use source::*;
pub(crate) use sync::lock;
pub(crate) use units::*;
pub use verdict::Verdict;
