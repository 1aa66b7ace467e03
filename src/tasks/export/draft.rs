//! A package while it is being written. It takes its real name only once it is whole.

use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::base::{Error, IoContext, Result, Source, SourceFile, files};

pub(super) struct Draft {
    temporary: TempDir,
    package: PathBuf,
}

impl Draft {
    /// Starts a package for `out`, where there must be nothing to lose.
    pub fn beside(out: &Path) -> Result<Self> {
        let is_empty_folder = fs::read_dir(out).is_ok_and(|mut entries| entries.next().is_none());
        if out.symlink_metadata().is_ok() && (is_zip(out) || !is_empty_folder) {
            return Err(Error::usage("it already exists")
                .in_file(out)
                .fix("remove it, or choose another --out"));
        }
        let absolute = std::path::absolute(out).writing(out)?;
        let parent = absolute.parent().unwrap_or(&absolute);
        fs::create_dir_all(parent).writing(parent)?;
        let temporary = TempDir::with_prefix_in(files::DRAFT_PREFIX, parent).writing(parent)?;
        Ok(Self { package: temporary.path().join("package"), temporary })
    }

    pub fn path(&self) -> &Path {
        &self.package
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.package.join(path);
        files::write(&path, content)?;
        if path.ends_with("build") || path.ends_with("run") {
            fs::set_permissions(&path, Permissions::from_mode(0o755)).writing(&path)?;
        }
        Ok(())
    }

    /// Writes a program's files into a folder.
    pub fn write_source(&self, folder: &str, source: &Source) -> Result<()> {
        self.write_files(&format!("{folder}/"), &source.files)
    }

    pub fn write_files(&self, prefix: &str, files: &[SourceFile]) -> Result<()> {
        files.iter().try_for_each(|file| self.write(&format!("{prefix}{}", file.path), &file.bytes))
    }

    pub fn finish(self, out: &Path) -> Result<()> {
        let target = std::path::absolute(out).writing(out)?;
        if !is_zip(out) {
            return fs::rename(&self.package, target).writing(out);
        }
        let zip = self.temporary.path().join("package.zip");
        self.pack(&zip).and_then(|()| fs::rename(&zip, target)).writing(out)
    }

    /// The files lie at the top of the zip, where DOMjudge looks for them.
    fn pack(&self, path: &Path) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(File::create(path)?));
        for entry in WalkDir::new(&self.package).sort_by_file_name() {
            let entry = entry?;
            if let (true, Ok(name)) =
                (entry.path().is_file(), entry.path().strip_prefix(&self.package))
            {
                let mode = fs::metadata(entry.path())?.permissions().mode();
                let options = SimpleFileOptions::default().unix_permissions(mode);
                zip.start_file(name.to_string_lossy(), options)?;
                io::copy(&mut File::open(entry.path())?, &mut zip)?;
            }
        }
        zip.finish()?.into_inner()?.sync_all()
    }
}

fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip") || end.eq_ignore_ascii_case("kpp"))
}

/// `name` in the characters that the format allows.
pub(super) fn portable(name: &str) -> String {
    let allowed = |c: char| if c.is_ascii_alphanumeric() || "_.-".contains(c) { c } else { '_' };
    let name: String = name.replace('/', "-").chars().take(200).map(allowed).collect();
    if name.starts_with(['.', '-']) { format!("_{name}") } else { name }
}
