//! A judge for programming problems that says why a program fails.

mod audit;
mod cache;
mod cli;
mod compare;
mod diagnose;
mod engine;
mod explain;
mod export;
mod files;
mod generate;
mod grade;
mod grammar;
mod hunt;
mod judge;
mod jury;
mod model;
mod problem;
mod report;
mod sandbox;
mod scaffold;
mod snapshot;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod toolchain;
mod verify;
mod workspace;

#[doc(hidden)]
pub use cli::main;
pub use model::{CandidateResult, CaseResult, Error, Fault, Isolation, Result, Verdict};
