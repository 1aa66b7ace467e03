//! Reading and writing the user's files, with errors that name them.

pub(crate) mod archive;
pub(crate) mod paths;
pub(crate) mod source;
pub(crate) mod tree;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;

use crate::base::{ByteSize, Digest, Error, IoContext, Result, encoding};

/// The most that is read of a settings file, a grammar or a statement.
pub(crate) const MAX_TEXT: ByteSize = ByteSize::mib(16);

/// Opens a regular file. A FIFO or a device is refused instead of waited for.
pub(crate) fn open(path: &Path) -> Result<File> {
    let file =
        File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path).reading(path)?;
    if file.metadata().reading(path)?.is_file() {
        Ok(file)
    } else {
        Err(Error::usage("it is not a regular file").in_file(path).fix("name an ordinary file"))
    }
}

/// Reads a whole regular file, refusing one larger than `limit`.
pub(crate) fn read(path: &Path, limit: ByteSize) -> Result<Vec<u8>> {
    let mut file = open(path)?;
    if file.metadata().reading(path)?.len() > limit.0 {
        return Err(Error::usage(format!("it is larger than the limit of {limit}"))
            .in_file(path)
            .fix("check that this is the file you meant"));
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).reading(path)?;
    Ok(bytes)
}

/// Reads a file that a person saved, in whatever encoding and with whatever line ends.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read(path, MAX_TEXT).map(|bytes| encoding::decode(&bytes))
}

pub(crate) fn digest(path: &Path) -> Result<Digest> {
    Ok(blake3::Hasher::new().update_reader(open(path)?).reading(path)?.finalize().into())
}

/// Replaces a file in one step, making its folder. A link in its place is replaced, not followed.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    fs::create_dir_all(folder).writing(folder)?;
    let mut draft = tempfile::Builder::new()
        .prefix(DRAFT_PREFIX)
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)
        .writing(path)?;
    draft.as_file_mut().write_all(bytes.as_ref()).writing(path)?;
    draft.persist(path).map_err(|failure| failure.error).writing(path)?;
    Ok(())
}

/// Differs once another file or folder stands at `path`. An inode's number can be used again, so
/// the time of its last change goes with it.
pub(crate) fn revision(path: &Path) -> io::Result<u64> {
    path.metadata().map(|found| found.ino().rotate_left(32) ^ found.ctime_nsec() as u64)
}

/// Opens up a folder that was made without permissions. Says whether `path` is a folder.
pub(crate) fn make_removable(path: &Path) -> io::Result<bool> {
    let is_folder = path.symlink_metadata()?.is_dir();
    if is_folder {
        fs::set_permissions(path, fs::Permissions::from_mode(0o700))?;
    }
    Ok(is_folder)
}

/// How unfinished files are named, so that those of a killed run can be told from the user's.
pub(crate) const DRAFT_PREFIX: &str = ".kibitzer-draft-";

/// Whether a file or folder of this name was left by an editor, an archiver or a build.
pub(crate) fn is_litter(name: &str) -> bool {
    const NAMES: [&str; 4] = ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 5] = ["~", "#", ".swp", ".bak", ".orig"];
    name.starts_with('.') || NAMES.contains(&name) || ENDINGS.iter().any(|end| name.ends_with(end))
}
