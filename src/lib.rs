//! A judge for programming problems that says why a program fails.

mod audit;
mod compare;
mod diagnose;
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
mod scaffold;
mod snapshot;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod verify;
mod workspace;

pub use model::{CandidateResult, CaseResult, Error, Fault, Isolation, Result, Verdict};
