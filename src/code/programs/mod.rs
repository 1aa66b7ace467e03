//! Which files make a program: an entry file, with the headers, modules and classes that it uses.
//!
//! Every command asks here. `inventory` reads what one file defines and mentions, `uses` follows
//! that through a `pool` of files, `entries` says which files start a program, and `assemble`
//! makes the [`Source`](crate::base::Source).

mod assemble;
mod disk;
mod entries;
mod family;
mod form;
mod inventory;
mod pool;
mod sieve;
#[cfg(test)]
mod tests;
mod unit;
mod upload;
mod uses;

pub(crate) use disk::{Reader, read};
pub(crate) use entries::Program;
pub(crate) use form::Form;
pub(crate) use pool::Pool;
pub(crate) use sieve::{Sieve, Sifted, Wanted, Work, is_archive};
pub(crate) use unit::Unit;
pub(crate) use upload::from_folder;
#[cfg(any(feature = "server", test, fuzzing))]
pub(crate) use upload::from_upload;
