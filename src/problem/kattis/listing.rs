//! The files and folders of a package, and the names that the format allows them.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::files::is_litter;
use crate::base::{IoContext, Result};

/// A file or folder of a package.
pub(super) struct Entry {
    pub name: String,
    pub path: PathBuf,
}

impl Entry {
    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    pub fn extension(&self) -> &str {
        self.name.rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// Whether the format allows its name. It has judges pass over all others.
    pub fn is_well_named(&self) -> bool {
        let name = self.name.strip_suffix(".c++").unwrap_or(&self.name);
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
        !name.starts_with('-') && name.chars().all(is_allowed)
    }
}

/// Why an entry that is not well named is skipped.
pub(super) const BAD_NAME: &str =
    "the format allows only a-z, A-Z, 0-9, `_`, `.` and `-` in a name";

/// What is in `folder` but litter, in the order of the names' bytes; nothing if it is not there.
pub(super) fn entries(folder: &Path) -> Result<Vec<Entry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).reading(folder)? {
        let entry = entry.reading(folder)?;
        found.push(Entry { name: entry.file_name().to_string_lossy().into(), path: entry.path() });
    }
    found.retain(|entry| !is_litter(&entry.name));
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}
