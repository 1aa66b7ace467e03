//! A judge for programming problems that says why a program fails.
//!
//! The library does one thing of all that the `kibitzer` command does: it judges a candidate on a
//! problem, confined and under limits. That is enough to keep a solution under `cargo test`:
//!
//! ```
//! use kibitzer::{Harness, Verdict};
//!
//! let harness = Harness::new()?;
//! let problem = harness.problem("2243")?;
//! let result = harness.judge_source(&problem, "silent.rs", "fn main() {}")?;
//!
//! assert_eq!(result.verdict(), Verdict::WrongAnswer);
//! insta::assert_snapshot!(result.cases()[0].name(), @"sample/1");
//! # Ok::<(), kibitzer::Error>(())
//! ```
//!
//! # The helper process
//!
//! Programs are started by a helper, which is the calling executable run again. A constructor in
//! this library turns that copy into the helper before its `main` begins, so there is nothing to
//! install or to call, in a test binary either. The library must therefore be linked into the
//! executable, not loaded into it at run time.

// Some of what the lower layers offer has only the server as its user.
#![cfg_attr(not(feature = "server"), allow(dead_code, unused_imports))]

mod api;
mod base;
mod cli;
mod code;
#[cfg(fuzzing)]
pub mod fuzz;
mod judge;
mod problem;
mod report;
mod run;
mod search;
#[cfg(feature = "server")]
mod server;
mod tasks;

pub use api::{Harness, HarnessBuilder, Problem};
pub use base::{CandidateResult, CaseResult, Error, Fault, Isolation, Result, Verdict};
#[doc(hidden)]
pub use cli::main;
