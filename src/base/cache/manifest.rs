//! The list of a cached folder's files, by which damage is noticed.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::base::{ByteSize, Digest, IoContext, Result, files};

/// Up to this size a folder is hashed at every use; beyond it, only files whose time has changed.
const ALWAYS_HASHED: ByteSize = ByteSize::kib(256);

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest(Vec<Listed>);

#[derive(Serialize, Deserialize)]
struct Listed {
    path: PathBuf,
    size: u64,
    mode: u32,
    modified: (i64, i64),
    digest: Digest,
}

impl Manifest {
    pub fn of(folder: &Path) -> Result<Self> {
        let mut listed = Vec::new();
        for entry in WalkDir::new(folder) {
            let path = entry.writing(folder)?.into_path();
            let file = path.symlink_metadata().writing(folder)?;
            if file.is_file() {
                listed.push(Listed {
                    digest: files::digest(&path)?,
                    path: path.strip_prefix(folder).unwrap_or(&path).to_owned(),
                    size: file.len(),
                    mode: file.mode(),
                    modified: modified(&file),
                });
            }
        }
        Ok(Self(listed))
    }

    pub fn size(&self) -> ByteSize {
        ByteSize(self.0.iter().map(|file| file.size).sum())
    }

    pub fn vouches_for(&self, folder: &Path) -> bool {
        let trust_times = self.size() > ALWAYS_HASHED;
        self.0.iter().all(|listed| {
            let path = folder.join(&listed.path);
            path.symlink_metadata().is_ok_and(|file| {
                (file.len(), file.mode()) == (listed.size, listed.mode)
                    && (trust_times && modified(&file) == listed.modified
                        || files::digest(&path).is_ok_and(|digest| digest == listed.digest))
            })
        })
    }
}

fn modified(file: &Metadata) -> (i64, i64) {
    (file.mtime(), file.mtime_nsec())
}
