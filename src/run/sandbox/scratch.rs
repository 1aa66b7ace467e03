//! The harness's access to a cell's scratch folder. It is used only while no program runs there,
//! so what a program left cannot change between a check and a use.

use std::fs::{self, File, FileTimes, Permissions};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::base::files::make_removable;
use crate::base::{ByteSize, SourceFile};

/// An open scratch folder, which may be mounted in another namespace.
pub(crate) struct Scratch(File);

impl Scratch {
    pub(super) fn adopt(folder: OwnedFd) -> io::Result<Self> {
        let scratch = Self(folder.into());
        mark_untouched(&scratch.0)?;
        Ok(scratch)
    }

    /// The folder of a command that was killed.
    pub(super) fn abandoned(folder: File) -> Self {
        Self(folder)
    }

    fn path(&self) -> PathBuf {
        format!("/proc/self/fd/{}/", self.0.as_raw_fd()).into()
    }

    /// Puts a file there, or makes a folder if `name` ends in a slash.
    pub fn place(&self, name: &str, mut content: impl Read) -> io::Result<()> {
        if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        if let Some((folder, file)) = name.rsplit_once('/') {
            fs::create_dir_all(self.path().join(folder))?;
            if file.is_empty() {
                return Ok(());
            }
        }
        let mut options = File::options();
        options.write(true).create(true).truncate(true).mode(0o755);
        io::copy(&mut content, &mut options.open(self.path().join(name))?).map(drop)
    }

    /// The regular files whose paths are `wanted`. Links and FIFOs are never opened.
    pub fn collect(
        &self,
        wanted: impl Fn(&str) -> bool,
        most: ByteSize,
    ) -> io::Result<Vec<SourceFile>> {
        let root = self.path();
        let mut files = Vec::new();
        let mut total = 0;
        for entry in WalkDir::new(&root).sort_by_file_name().into_iter().flatten() {
            let name = entry.path().strip_prefix(&root).ok().and_then(Path::to_str);
            if let Some(name) = name.filter(|name| entry.file_type().is_file() && wanted(name)) {
                // Sparse files and hard links hold more than the folder's size suggests.
                total += entry.metadata()?.len();
                if total > most.0 {
                    return Err(io::ErrorKind::FileTooLarge.into());
                }
                fs::set_permissions(entry.path(), Permissions::from_mode(0o700))?;
                files.push(SourceFile::new(name, fs::read(entry.path())?));
            }
        }
        Ok(files)
    }

    pub(super) fn clear(&self) -> io::Result<()> {
        if is_touched(&self.0) { self.empty() } else { Ok(()) }
    }

    pub(super) fn empty(&self) -> io::Result<()> {
        // Whatever is found moves up to the top, so no depth of nesting can defeat this.
        let root = self.path();
        let mut pending = entries(&root)?;
        let mut lifted = 0;
        while let Some(path) = pending.pop() {
            if !make_removable(&path)? {
                fs::remove_file(path)?;
                continue;
            }
            for inner in entries(&path)? {
                let mut name = || {
                    lifted += 1;
                    Some(root.join(format!("lifted-{lifted}")))
                };
                let free =
                    std::iter::from_fn(&mut name).find(|top| top.symlink_metadata().is_err());
                let top = free.unwrap_or_default();
                make_removable(&inner)?;
                fs::rename(inner, &top)?;
                pending.push(top);
            }
            fs::remove_dir(path)?;
        }
        mark_untouched(&self.0)
    }
}

pub(super) fn mark_untouched(folder: &File) -> io::Result<()> {
    let epoch = SystemTime::UNIX_EPOCH;
    folder.set_times(FileTimes::new().set_modified(epoch).set_accessed(epoch))
}

/// Whether anything was made in a scratch folder since it was cleared. Confined programs cannot
/// set a file's times, so this one `fstat` replaces a search after most runs.
pub(super) fn is_touched(folder: &File) -> bool {
    !folder.metadata().is_ok_and(|folder| folder.mtime() == 0)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}
