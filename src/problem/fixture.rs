//! Small packages for unit tests, written out from one text.

use tempfile::TempDir;

use super::{Problem, load};
use crate::base::files;

/// A folder of files. In `listing`, each starts with a line `== PATH`, `== PATH -> TARGET` makes a
/// link, and `== cases A B` makes empty cases under `data/`.
pub(crate) fn folder(listing: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let write = |path: &str, text: &str| files::write(&folder.path().join(path), text).unwrap();
    for file in listing.split("== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        let path = path.trim();
        if let Some(names) = path.strip_prefix("cases ") {
            for name in names.split(' ') {
                write(&format!("data/{name}.in"), "");
                write(&format!("data/{name}.ans"), "");
            }
        } else if let Some((link, target)) = path.split_once(" -> ") {
            let link = folder.path().join(link);
            std::fs::create_dir_all(link.parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(target, link).unwrap();
        } else {
            write(path, &textwrap::dedent(text));
        }
    }
    folder
}

/// The problem in such a folder.
pub(crate) fn problem(listing: &str) -> Problem {
    let folder = folder(listing);
    let problem = load(folder.path()).unwrap_or_else(|error| panic!("{error}"));
    Problem { unpacked: Some(folder.into()), ..problem }
}

/// Why such a folder cannot be loaded.
pub(crate) fn refusal(listing: &str) -> String {
    let folder = folder(listing);
    load(folder.path()).unwrap_err().relative_to(folder.path()).to_string()
}
