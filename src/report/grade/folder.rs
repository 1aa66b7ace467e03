//! The files of the folder of marks.

use super::html::Pages;
use super::{moodle, new_cases, spreadsheet};
use crate::base::{Error, Result, check_interrupt};
use crate::report::json;
use crate::tasks::grade::{Marks, Output, RESULTS, SHARD_ROSTER};

pub(super) const INDEX: &str = "index.html";
pub(super) const GRADES: &str = "grades.csv";
pub(super) const UPLOAD: &str = "upload.csv";
pub(super) const FEEDBACK_ZIP: &str = "feedback.zip";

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
    let (pages, mut for_moodle) = (Pages::new()?, Vec::new());
    for student in &class.students {
        check_interrupt()?;
        let page = pages.feedback(student, class)?;
        for_moodle.extend(class.moodle_folder(student).map(|folder| (folder, page.clone())));
        files.push((format!("feedback/{}.html", student.slug), page.into_bytes()));
    }
    if !for_moodle.is_empty() {
        files.push((FEEDBACK_ZIP.to_owned(), moodle::feedback_zip(&for_moodle)?));
    }
    files.extend(match class.shard {
        // Part of a class is nothing to upload.
        Some(_) => marks.roster().map(|roster| (SHARD_ROSTER.to_owned(), roster.to_vec())),
        None => marks.upload()?.map(|upload| (UPLOAD.to_owned(), upload)),
    });
    files.extend(new_cases::files(class));
    files.push((GRADES.to_owned(), spreadsheet::grades(class)?));
    files.push((INDEX.to_owned(), pages.index(class, None)?.into_bytes()));
    files.push((RESULTS.to_owned(), json(class).map_err(Error::harness)?.into_bytes()));
    Ok(files)
}
