//! `grades.csv`, for Excel and its kin.

use crate::base::{Error, Result, Score};
use crate::tasks::grade::{Class, Student};

/// UTF-8 behind a BOM, without which Excel reads the file in the system's own encoding.
pub(super) fn grades(class: &Class) -> Result<Vec<u8>> {
    let mut builder = csv::WriterBuilder::new();
    let mut writer = builder.terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    let rows = class.students.iter().map(|student| row(student, class));
    for row in [header(class)].into_iter().chain(rows) {
        writer.write_record(row.into_iter().map(inert)).map_err(Error::harness)?;
    }
    writer.into_inner().map_err(Error::harness)
}

fn header(class: &Class) -> Vec<String> {
    let mut cells = Vec::from(["id", "name", "status", "score", "late", "note"].map(String::from));
    for problem in &class.problems {
        cells.extend(["score", "verdict"].map(|what| format!("{} {what}", problem.name)));
    }
    cells
}

fn row(student: &Student, class: &Class) -> Vec<String> {
    let number = |score: Option<Score>| score.map(|score| score.to_string()).unwrap_or_default();
    let mut cells = vec![
        student.id.clone(),
        student.name.clone(),
        student.status.to_string(),
        number(student.score),
        if student.late { "late" } else { "" }.to_owned(),
        student.message.clone().unwrap_or_default(),
    ];
    for problem in &class.problems {
        let result = student.attempt(problem).map(|attempt| &attempt.result);
        cells.push(number(result.and_then(|result| result.score)));
        cells.push(result.map(|result| result.verdict.to_string()).unwrap_or_default());
    }
    cells
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn inert(cell: String) -> String {
    const FORMULA: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if cell.trim_start().starts_with(FORMULA) { format!("'{cell}") } else { cell }
}
