//! The folders where a user has installed Python modules: a virtual environment's, or their own.

use std::fs;
use std::path::{Path, PathBuf};

/// The module folders that `named`, as found on `PATH`, has beyond those of its `real` program.
pub(super) fn python_libraries(named: &Path, real: &Path) -> Vec<PathBuf> {
    let versioned = real.canonicalize().unwrap_or_default();
    let Some(name) = versioned.file_name().and_then(|name| name.to_str()) else {
        return Vec::new();
    };
    let Some(family) = ["python", "pypy"].into_iter().find(|family| name.starts_with(family))
    else {
        return Vec::new();
    };
    let environment = named.ancestors().nth(2).filter(|prefix| prefix.join("pyvenv.cfg").exists());
    let versions: Vec<_> = match environment {
        Some(prefix) => (fs::read_dir(prefix.join("lib")).into_iter().flatten().flatten())
            .filter(|folder| folder.file_name().to_string_lossy().starts_with(family))
            .map(|folder| folder.path())
            .collect(),
        // Where `pip install --user` puts them.
        None => {
            std::env::home_dir().iter().map(|home| home.join(".local/lib").join(name)).collect()
        }
    };
    versions.iter().filter_map(|folder| folder.join("site-packages").canonicalize().ok()).collect()
}
