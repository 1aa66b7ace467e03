//! Telling a problem's format from its files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::foreign::Foreign;
use super::{Format, Problem, kattis, native, plain, polygon};
use crate::base::files::{archive, is_litter};
use crate::base::{Error, IoContext, Result};

/// Loads the folder or zip at `path`, in whatever format it is. Nothing is written there.
pub(crate) fn load(path: &Path) -> Result<Problem> {
    if path.metadata().reading(path)?.is_dir() {
        let full = path.canonicalize().reading(path)?;
        return load_folder(path, &full.file_name().unwrap_or_default().to_string_lossy());
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    if extension == "zip" || extension == "kpp" {
        return load_zip(path);
    }
    Err(Error::usage("it is not a problem")
        .in_file(path)
        .fix("name the problem's folder, or a .zip or .kpp of it"))
}

impl Format {
    /// The format that a folder's files suggest. Only reading it tells a Kattis package's version.
    pub fn of(folder: &Path) -> Self {
        if native::is_problem(folder) {
            Self::Native
        } else if polygon::is_package(folder) {
            Self::Polygon
        } else if kattis::is_package(folder) && !is_hydro_export(folder) {
            Self::KattisLegacy
        } else {
            Self::Plain
        }
    }
}

fn load_folder(folder: &Path, name: &str) -> Result<Problem> {
    match Format::of(folder) {
        Format::Native => native::load(folder),
        Format::Polygon => polygon::load(folder, name),
        Format::KattisLegacy | Format::Kattis2025 => kattis::load(folder, name),
        Format::Plain => plain::load(folder, name),
    }
}

/// Hydro has a `problem.yaml` too, and keeps its cases elsewhere.
fn is_hydro_export(folder: &Path) -> bool {
    !folder.join("data").exists() && !matches!(Foreign::find(folder), Ok(None))
}

fn load_zip(zip: &Path) -> Result<Problem> {
    let name = zip.file_stem().unwrap_or_default().to_string_lossy();
    let temporary = tempfile::Builder::new().prefix("kibitzer-").tempdir();
    let temporary = temporary.writing(std::env::temp_dir())?;
    let top = temporary.path().join(zip.file_name().unwrap_or_default());
    fs::create_dir(&top).writing(&top)?;
    archive::unpack(zip, &top)?;
    // Errors then name `sum.zip/problem.yaml`, and not the temporary folder.
    let loaded = load_folder(&unwrapped(top)?, &name);
    let mut problem = loaded.map_err(|error| error.relative_to(temporary.path()))?;
    problem.name = name.into_owned();
    problem.unpacked = Some(Arc::new(temporary));
    Ok(problem)
}

/// The folder that holds the problem, below any that only wrap it.
fn unwrapped(mut folder: PathBuf) -> Result<PathBuf> {
    while !kattis::is_package(&folder) {
        let entries = fs::read_dir(&folder).reading(&folder)?.flatten();
        let mut entries = entries.filter(|entry| !is_litter(&entry.file_name().to_string_lossy()));
        match (entries.next(), entries.next()) {
            (Some(only), None) if only.file_type().is_ok_and(|kind| kind.is_dir()) => {
                folder = only.path();
            }
            _ => break,
        }
    }
    Ok(folder)
}
