//! `feedback.zip`, for Moodle's "Upload multiple feedback files in a zip".

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::base::{Error, Result};

/// Each page goes in its student's folder, whose name tells Moodle whom it is for.
pub(super) fn feedback_zip(pages: &[(&str, String)]) -> Result<Vec<u8>> {
    let write = || {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        // A fixed date keeps the zip the same while its pages are.
        let options = SimpleFileOptions::default()
            .last_modified_time(zip::DateTime::default())
            .compression_level(Some(1));
        for (folder, page) in pages {
            zip.start_file(format!("{}/feedback.html", folder.replace(['/', '\\'], "")), options)?;
            zip.write_all(page.as_bytes())?;
        }
        zip.finish()
    };
    write().map(Cursor::into_inner).map_err(Error::harness)
}
