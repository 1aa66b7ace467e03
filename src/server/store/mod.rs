//! The record: one SQLite file. Whatever a method here has written is on the disk when it returns.

mod columns;
mod database;
mod results;
mod submissions;
mod teaching;
#[cfg(test)]
mod tests;
mod tokens;

pub(super) use database::DISK_FULL;
pub(crate) use database::Store;
pub(super) use results::{NewResult, Results};
pub(super) use submissions::{Arrival, Submission, Summary};
pub(super) use teaching::Adjusted;
pub(super) use tokens::{SESSION_LIFE, TokenKind};
