//! Experiments on a program's source. Each probe rewrites one file so that a run tests a theory.
//!
//! Nothing here builds or runs. A rewritten program that does not compile just proves nothing.

pub(crate) mod indexes;
pub(crate) mod notes;
pub(crate) mod reset;
pub(crate) mod sizes;
pub(crate) mod trace;
pub(crate) mod turns;
pub(crate) mod zeroes;
