//! Telling a problem's format from its files.

use std::path::Path;

use super::{Problem, plain};
use crate::model::{Error, IoContext, Result};

/// Loads the problem at `path`, in whatever format it is. Nothing is written there.
pub(crate) fn load(path: &Path) -> Result<Problem> {
    if !path.metadata().reading(path)?.is_dir() {
        return Err(Error::usage("it is not a problem")
            .in_file(path)
            .fix("name a folder or a zip"));
    }
    if path.join("problem.toml").exists() {
        return Err(Error::harness("problem.toml cannot be read yet"));
    }
    let full = path.canonicalize().reading(path)?;
    plain::load(path, &full.file_name().unwrap_or_default().to_string_lossy())
}
