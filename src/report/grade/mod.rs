//! What `grade` and `merge` write into the folder of marks, and what they print.

mod clusters;
mod folder;
mod html;
mod listing;
mod moodle;
mod new_cases;
mod overview;
mod spreadsheet;
mod statistics;
mod summary;
mod work;

pub(crate) use folder::{MAIN_FILES, files};
pub(crate) use html::{Pages, STYLE};
pub(crate) use summary::page;
