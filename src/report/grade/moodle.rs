//! `feedback.zip`, for Moodle's "Upload multiple feedback files in a zip".

use crate::base::Result;
use crate::report::zip::zip;

/// Each page goes in its student's folder, whose name tells Moodle whom it is for.
pub(super) fn feedback_zip(pages: &[(&str, String)]) -> Result<Vec<u8>> {
    let path = |folder: &str| format!("{}/feedback.html", folder.replace(['/', '\\'], ""));
    zip(pages.iter().map(|(folder, page)| (path(folder), page)))
}
