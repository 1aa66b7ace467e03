//! Files packed for a download or an upload.

use std::io::{Cursor, Write};

use ::zip::write::{SimpleFileOptions, ZipWriter};

use crate::base::{Error, Result};

/// Each file is its path and its content. A fixed date keeps the zip the same while they are.
pub(crate) fn zip(files: impl IntoIterator<Item = (String, impl AsRef<[u8]>)>) -> Result<Vec<u8>> {
    let write = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default()
            .last_modified_time(::zip::DateTime::default())
            .compression_level(Some(1));
        for (path, content) in files {
            zip.start_file(path, options)?;
            zip.write_all(content.as_ref())?;
        }
        zip.finish()
    };
    write().map(Cursor::into_inner).map_err(Error::harness)
}
