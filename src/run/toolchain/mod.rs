//! Languages as data: what each needs installed, and the commands that build and run a source.
//! Nothing here starts a candidate or a compiler on it; the engine does, in the sandbox.

mod classes;
mod command;
mod install;
mod language;
mod prelude;
mod stage;

pub(crate) use command::{Blanks, PROGRAM};
pub(crate) use install::{Toolchain, system_folders};
pub(crate) use language::{BuildMode, Language, Languages};
pub(crate) use prelude::Prelude;
pub(crate) use stage::{Renames, Staged};
