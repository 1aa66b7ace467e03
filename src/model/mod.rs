//! The vocabulary that every other layer shares. Nothing here does I/O.

mod comparison;
mod digest;
mod error;
mod event;
mod finding;
mod limits;
mod result;
mod source;
mod units;
mod verdict;

pub(crate) use comparison::{Comparison, Difference, Excerpt, Tolerance};
pub(crate) use digest::{Digest, Digester};
pub use error::{Error, Fault, Result};
pub(crate) use error::{IoContext, Position, closest};
pub(crate) use event::{Event, Events};
pub(crate) use finding::{FindingKind, Hint, SourceLine};
pub use limits::Isolation;
pub(crate) use limits::Limits;
pub use result::{CandidateResult, CaseResult};
pub(crate) use result::{Evidence, GroupResult, Score};
pub(crate) use source::{Source, SourceFile};
pub(crate) use units::{ByteSize, TimeSpan};
pub use verdict::Verdict;
