//! Languages as data: what each needs installed, and the commands that build and run a source.
//! Nothing here starts a candidate or a compiler on it; the engine does, in the sandbox.

mod classes;
mod command;
mod install;
mod language;
mod libraries;
mod prelude;
mod shortcut;
mod stage;
pub(crate) mod stamp;
mod table;

pub(crate) use command::{Blanks, PROGRAM};
pub(crate) use install::{Toolchain, is_on_system_path, system_folders};
pub(crate) use language::{BuildMode, Language};
pub(crate) use prelude::Prelude;
pub(crate) use stage::{Renames, Staged};
pub(crate) use table::Languages;
