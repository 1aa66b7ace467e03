//! Reading and rewriting source, and reading crash reports. Nothing here builds or runs a program.

pub(crate) mod drivers;
pub(crate) mod edits;
pub(crate) mod lexical;
pub(crate) mod outline;
mod preprocessor;
pub(crate) mod probes;
pub(crate) mod programs;
pub(crate) mod prompts;
pub(crate) mod rules;
pub(crate) mod schema;
pub(crate) mod subscripts;
pub(crate) mod symptoms;
pub(crate) mod syntax;
