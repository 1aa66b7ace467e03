//! Reading a program's files.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::is_litter;
use crate::base::{ByteSize, Error, IoContext, Result, SourceFile, check_interrupt, encoding};

/// The most that one program's files may hold together.
const MAX_PROGRAM: ByteSize = ByteSize::mib(128);

/// One file, under its own name without its folders.
pub(crate) fn read_file(path: &Path) -> Result<SourceFile> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Ok(decoded(name, &super::read(path, MAX_PROGRAM)?))
}

/// A program's file from raw bytes: text is decoded, and anything else is kept as it is.
pub(crate) fn decoded(path: impl Into<String>, bytes: &[u8]) -> SourceFile {
    if encoding::is_binary(bytes) {
        SourceFile::new(path, bytes)
    } else {
        let file = SourceFile::new(path, encoding::decode(bytes));
        SourceFile { saved: (*file.bytes != *bytes).then(|| bytes.into()), ..file }
    }
}

/// Every file below `folder` but litter, in natural order. Links to folders are not entered.
pub(crate) fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    fn name(entry: &walkdir::DirEntry) -> Cow<'_, str> {
        entry.file_name().to_string_lossy()
    }
    let mut found = Vec::new();
    let walk =
        WalkDir::new(folder).min_depth(1).sort_by(|a, b| natord::compare(&name(a), &name(b)));
    for entry in walk.into_iter().filter_entry(|entry| !is_litter(&name(entry))) {
        check_interrupt()?;
        let entry = entry.reading(folder)?;
        if entry.file_type().is_file() || entry.path_is_symlink() && entry.path().is_file() {
            found.push(entry.into_path());
        }
    }
    Ok(found)
}

/// Every file below `folder` but litter, by its path from there.
pub(crate) fn read_folder(folder: &Path) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    let mut total = ByteSize(0);
    for path in files_below(folder)? {
        let bytes = super::read(&path, MAX_PROGRAM)?;
        total = total + ByteSize(bytes.len() as u64);
        if total > MAX_PROGRAM {
            return Err(Error::usage(format!("its files hold more than {MAX_PROGRAM}"))
                .in_file(folder)
                .fix("keep only the program's sources in it"));
        }
        files.push(decoded(path.strip_prefix(folder).unwrap_or(&path).to_string_lossy(), &bytes));
    }
    Ok(files)
}
