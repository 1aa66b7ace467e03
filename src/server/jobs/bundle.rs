//! A problem as one zip, named by its digest, which is how it reaches workers.
//!
//! The zip is a workspace that holds only this problem. Since workers judge from their own copy,
//! a problem that is being edited is never judged half old and half new.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::base::cache::{Cache, Lease};
use crate::base::files::{self, archive};
use crate::base::{Digest, Error, IoContext, Result};
use crate::problem::native::{CASES, PROBLEMS};

const CACHED: &str = "bundles";
pub(in crate::server) const LANGUAGES: &str = "languages.toml";

/// The files that a bundle is made of, each with its path in the zip.
pub(in crate::server) struct Contents {
    entry: String,
    files: Vec<(String, PathBuf, fs::Metadata)>,
}

/// A packed problem. Its file goes when this does.
pub(in crate::server) struct Bundle {
    pub digest: Digest,
    /// The problem's folder or package, below `problems/`.
    pub entry: String,
    pub zip: TempPath,
}

impl Contents {
    /// Lists the problem at `path`, with its cases and the languages of `workspace`.
    pub fn of(path: &Path, workspace: Option<&Path>) -> Result<Self> {
        let path = match std::path::absolute(path).reading(path)? {
            path if path.file_name().is_some() => path,
            path => path.canonicalize().reading(&path)?,
        };
        let entry = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut contents = Self { entry: entry.clone(), files: Vec::new() };
        contents.add(&path, &format!("{PROBLEMS}/{entry}"))?;
        if let Some(problems) = path.parent().filter(|parent| parent.ends_with(PROBLEMS)) {
            contents
                .add(&problems.with_file_name(CASES).join(&entry), &format!("{CASES}/{entry}"))?;
        }
        if let Some(workspace) = workspace {
            contents.add(&workspace.join(LANGUAGES), LANGUAGES)?;
        }
        Ok(contents)
    }

    /// A link is followed only if it stays inside, as the loaders do.
    fn add(&mut self, top: &Path, name: &str) -> Result<()> {
        let Ok(top) = top.canonicalize() else { return Ok(()) };
        let belongs = |entry: &walkdir::DirEntry| {
            let is_inside = || entry.path().canonicalize().is_ok_and(|real| real.starts_with(&top));
            entry.file_name() != ".git" && (!entry.path_is_symlink() || is_inside())
        };
        let walk = WalkDir::new(&top).follow_links(true).sort_by_file_name();
        // A link that is broken or circular is left out. If it mattered, the problem would not load.
        for entry in walk.into_iter().filter_entry(belongs).flatten() {
            let metadata = entry.path().metadata().reading(entry.path())?;
            if metadata.is_file() || metadata.is_dir() {
                let below = entry.path().strip_prefix(&top).unwrap_or(Path::new(""));
                let name = format!("{name}/{}", below.display()).trim_end_matches('/').to_owned();
                self.files.push((name, entry.into_path(), metadata));
            }
        }
        Ok(())
    }

    /// Changes whenever a file does, and reads none.
    pub fn stamp(&self) -> Digest {
        let stamps = self.files.iter().filter(|(_, _, file)| file.is_file());
        let stamps = stamps.map(|(name, _, file)| {
            format!("{name} {} {} {} {}", file.ino(), file.len(), file.ctime(), file.ctime_nsec())
        });
        Digest::keyed("stamp").with_each(stamps).finish()
    }

    /// Writes the zip into `folder`. The same files give the same digest.
    pub fn pack(&self, folder: &Path) -> Result<Bundle> {
        let draft = NamedTempFile::with_prefix_in(files::DRAFT_PREFIX, folder).writing(folder)?;
        self.write(draft.as_file()).map_err(|error| {
            Error::harness(format!("cannot pack {} for the workers: {error}", self.entry))
                .in_file(folder)
        })?;
        let digest = files::digest(draft.path())?;
        Ok(Bundle { digest, entry: self.entry.clone(), zip: draft.into_temp_path() })
    }

    fn write(&self, to: &File) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(to));
        for (name, path, metadata) in &self.files {
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Stored)
                .last_modified_time(DateTime::default())
                .large_file(metadata.len() >= u64::from(u32::MAX))
                .unix_permissions(if metadata.mode() & 0o100 == 0 { 0o644 } else { 0o755 });
            if metadata.is_dir() {
                zip.add_directory(name, options)?;
            } else {
                zip.start_file(name, options)?;
                io::copy(&mut File::open(path)?, &mut zip)?;
            }
        }
        zip.finish()?.flush()
    }
}

/// The workspace that a bundle was unpacked as, if the cache still has it.
pub(super) fn find(cache: &Cache, digest: Digest) -> Option<Lease> {
    cache.find_folder(CACHED, digest)
}

/// Unpacks `zip` into the cache, provided that it is the bundle with this digest.
pub(super) fn install(cache: &Cache, digest: Digest, zip: &Path) -> Result<()> {
    let unpack = |into: &Path| {
        if files::digest(zip)? != digest {
            return Err(Error::harness("the problem was damaged on its way to the worker"));
        }
        archive::unpack(zip, into)
    };
    cache.leased_folder(CACHED, digest, unpack).map(drop)
}
