//! What every other layer shares: its types, files, text and the cache.

pub(crate) mod cache;
mod comparison;
mod digest;
mod error;
mod event;
pub(crate) mod files;
mod finding;
mod limits;
mod result;
mod source;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod text;
mod units;
mod verdict;

pub(crate) use comparison::{Comparison, Difference, Excerpt, Tolerance};
pub(crate) use digest::{Digest, Digester};
pub use error::{Error, Fault, Result};
pub(crate) use error::{IoContext, Position, closest};
pub(crate) use event::{Event, Events};
pub(crate) use finding::{FindingKind, Hint, HintLevel, SourceLine};
pub use limits::Isolation;
pub(crate) use limits::Limits;
pub use result::{CandidateResult, CaseResult};
pub(crate) use result::{Evidence, GroupResult, Score};
pub(crate) use source::{Source, SourceFile};
pub(crate) use units::{ByteSize, TimeSpan};
pub use verdict::Verdict;
