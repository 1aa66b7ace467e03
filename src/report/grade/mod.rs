//! What `grade` and `merge` write into the folder of marks, and what they print.

mod html;
mod listing;
mod overview;
mod spreadsheet;
mod summary;
mod work;

pub(crate) use summary::page;

use self::html::Pages;
use crate::base::{Error, Result};
use crate::tasks::grade::{Marks, Output, RESULTS, SHARD_ROSTER};

const INDEX: &str = "index.html";
const GRADES: &str = "grades.csv";
const UPLOAD: &str = "upload.csv";

/// The files that every run writes.
pub(crate) const MAIN_FILES: [&str; 3] = [INDEX, GRADES, RESULTS];

/// Every file of the folder. `results.json` is last, so that it stands for a finished run.
pub(crate) fn files(marks: &mut Marks) -> Result<Vec<Output>> {
    let mut files = Vec::new();
    let problems = marks.class.problems.len();
    for student in &mut marks.class.students {
        files.extend(student.sources(problems).map(|(path, file)| (path, file.bytes.to_vec())));
    }
    let class = &marks.class;
    let pages = Pages::new()?;
    for student in &class.students {
        files.push((format!("feedback/{}.html", student.slug), pages.feedback(student, class)?));
    }
    files.extend(match class.shard {
        // Part of a class is nothing to upload.
        Some(_) => marks.roster().map(|roster| (SHARD_ROSTER.to_owned(), roster.to_vec())),
        None => marks.upload()?.map(|upload| (UPLOAD.to_owned(), upload)),
    });
    files.push((GRADES.to_owned(), spreadsheet::grades(class)?));
    files.push((INDEX.to_owned(), pages.index(class)?));
    files.push((RESULTS.to_owned(), super::json(class).map_err(Error::harness)?.into_bytes()));
    Ok(files)
}
