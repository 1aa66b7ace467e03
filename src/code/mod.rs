//! Reading and rewriting source, and reading crash reports. Nothing here builds or runs a program.

pub(crate) mod edits;
pub(crate) mod probes;
pub(crate) mod subscripts;
pub(crate) mod symptoms;
pub(crate) mod syntax;
