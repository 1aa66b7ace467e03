//! `grades.csv`, for Excel and its kin.

use crate::base::table::{Table, inert};
use crate::base::{Result, Score};
use crate::tasks::grade::{Breakdown, Class, Student};

/// They come last, and only where there is a deadline or an adjustment, so no other column moves.
const PARTS: [&str; 5] = ["judged score", "days late", "late penalty", "adjustment", "comment"];

pub(super) fn grades(class: &Class) -> Result<Vec<u8>> {
    let has_parts = class.deadline.is_some()
        || class
            .students
            .iter()
            .any(|student| student.breakdown.is_some() || !student.adjustments.is_empty());
    let rows = class.students.iter().map(|student| row(student, class, has_parts));
    let rows = [header(class, has_parts)].into_iter().chain(rows);
    Table::new(rows.map(|row| row.iter().map(|cell| as_text_or_number(cell)).collect())).to_bytes()
}

fn header(class: &Class, has_parts: bool) -> Vec<String> {
    let mut cells = Vec::from(["id", "name", "status", "score", "late", "note"].map(String::from));
    for problem in &class.problems {
        cells.extend(["score", "verdict"].map(|what| format!("{} {what}", problem.name)));
    }
    if has_parts {
        cells.extend(PARTS.map(String::from));
    }
    cells
}

fn row(student: &Student, class: &Class, has_parts: bool) -> Vec<String> {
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
    if has_parts {
        let plain = |judged| Breakdown { judged, penalty: Score::ZERO, adjustment: Score::ZERO };
        let parts = student.breakdown.or(student.score.map(plain));
        cells.extend([
            number(parts.map(|parts| parts.judged)),
            parts.map(|_| student.days_late().to_string()).unwrap_or_default(),
            number(parts.map(|parts| parts.penalty)),
            number(parts.map(|parts| parts.adjustment)),
            student.comments(),
        ]);
    }
    cells
}

/// A negative adjustment starts as a formula does, but must stay a number.
fn as_text_or_number(cell: &str) -> String {
    let is_negative = cell.starts_with('-') && cell.parse::<f64>().is_ok_and(f64::is_finite);
    if is_negative { cell.to_owned() } else { inert(cell) }
}
