//! Writing marks into a copy of the roster, on its own scale.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::columns::{self, Columns};
use super::{Assignment, Member, Roster};
use crate::base::table::{Row, Table, number};
use crate::base::{Error, Result, Score};
use crate::tasks::grade::names::{find_word, letters, listed, only};

/// The title of a column that has to be added.
const NEW_COLUMN: &str = "Score";

/// The roster's column for the marks, and what full marks are worth there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Destination {
    pub column: String,
    pub maximum: f64,
}

/// Where the marks go, and how they are written.
#[derive(Clone, Debug)]
pub(super) struct GradeColumn {
    index: usize,
    /// Whether the column has to be added.
    is_new: bool,
    /// What full marks are worth.
    maximum: f64,
    decimal_comma: bool,
}

impl GradeColumn {
    pub fn find(
        sheet: &Table,
        columns: &Columns,
        members: &[Member],
        assignment: Assignment<'_>,
    ) -> Result<Self> {
        let (header, body) = (&sheet.rows[0], &sheet.rows[1..]);
        let worksheet = columns.is_worksheet.then(|| columns::worksheet_grade(header, body));
        let existing = match (assignment.column, worksheet) {
            (Some(title), _) => Some(named(header, columns, title)?),
            (None, Some((grade, _))) => Some(grade.ok_or_else(|| {
                Error::usage("this worksheet's grade column cannot be told")
                    .fix("name it with --grade-column")
            })?),
            (None, None) => {
                in_gradebook(header, assignment.words)?.or(columns::plain_grade(header))
            }
        };
        let widest = sheet.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let index = existing.unwrap_or(widest);
        let students: HashSet<_> = members.iter().map(|member| member.line).collect();
        let (rows, others): (Vec<_>, Vec<_>) =
            body.iter().partition(|r| students.contains(&r.line));
        let maximum = match worksheet {
            Some((_, Some(column))) => rows.first().map(|row| (row.line, row.cell(column))),
            _ if header.cells.iter().any(|cell| letters(cell) == "scale") => {
                return Err(Error::usage("this assignment is graded on a scale of words")
                    .fix("set it to be graded by points, and download the worksheet again"));
            }
            _ => points_possible(header, &others, rows.first().map_or(0, |row| row.line), index),
        };
        Ok(Self {
            index,
            is_new: existing.is_none(),
            maximum: maximum.map_or(Ok(Score::FULL.value()), read_maximum)?,
            decimal_comma: has_decimal_comma(sheet, maximum.map(|(_, cell)| cell)),
        })
    }

    fn format(&self, score: Score) -> String {
        let mark = format!("{:.2}", Score::new(score.value() * self.maximum / 100.0).value());
        if self.decimal_comma { mark.replace('.', ",") } else { mark }
    }
}

impl Roster {
    pub(crate) fn destination(&self) -> Destination {
        let GradeColumn { index, is_new, maximum, .. } = self.grade;
        let column = if is_new { NEW_COLUMN } else { self.sheet.rows[0].cell(index) };
        Destination { column: column.to_owned(), maximum }
    }

    /// On how many of these lines the roster has another mark already.
    pub(super) fn replaced(&self, scores: &HashMap<u64, Score>) -> usize {
        let differs = |row: &Row| {
            let new = number(&self.grade.format(*scores.get(&row.line)?));
            Some(Some(number(row.cell(self.grade.index))?) != new)
        };
        self.sheet.rows.iter().filter(|row| differs(row) == Some(true)).count()
    }

    /// The roster with a score on each of these lines. Every other cell stays as it was.
    pub(crate) fn filled(&self, scores: &HashMap<u64, Score>) -> Result<Vec<u8>> {
        let mut sheet = self.sheet.clone();
        let GradeColumn { index: column, is_new, .. } = self.grade;
        for (index, row) in sheet.rows.iter_mut().enumerate() {
            let is_excused = row.cell(column).eq_ignore_ascii_case("EX");
            match scores.get(&row.line) {
                Some(&score) if !is_excused => row.set(column, self.grade.format(score)),
                _ if is_new => row.set(column, if index == 0 { NEW_COLUMN } else { "" }.to_owned()),
                _ => {}
            }
        }
        sheet.to_bytes()
    }
}

/// The column that the teacher named, with or without the id that a gradebook adds.
fn named(header: &Row, columns: &Columns, title: &str) -> Result<usize> {
    let is_titled = |&column: &usize| {
        columns::assignment(header.cell(column))
            .is_some_and(|(own, _)| letters(own) == letters(title))
    };
    let says_who = |column: &usize| columns.ids.contains(column) || columns.name.contains(column);
    let all = (0..header.cells.len()).filter(|column| !says_who(column));
    let exact = all.clone().find(|&column| header.cell(column).eq_ignore_ascii_case(title.trim()));
    exact.or_else(|| only(all.clone().filter(is_titled))).ok_or_else(|| {
        Error::usage(format!("`{title}` is not the title of one column that can take marks"))
            .detail(all.map(|column| header.cell(column)).collect::<Vec<_>>().join("\n"))
            .fix("give --grade-column one of these")
    })
}

/// A gradebook's only assignment, or the only one that is named after a problem.
fn in_gradebook(header: &Row, words: &[&str]) -> Result<Option<usize>> {
    let assignments: Vec<_> = (0..header.cells.len())
        .filter_map(|column| Some((column, columns::assignment(header.cell(column))?.0)))
        .collect();
    if assignments.len() < 2 {
        return Ok(assignments.first().map(|&(column, _)| column));
    }
    // A problem called `1` or `A` would be found in the wrong title.
    let names_problem =
        |title| words.iter().any(|word| word.len() > 2 && find_word(title, word).is_some());
    let named = assignments.iter().filter(|(_, title)| names_problem(title));
    only(named).map(|&(column, _)| Some(column)).ok_or_else(|| {
        let titles = listed(assignments.iter().map(|(_, title)| title));
        Error::usage(format!("it has several assignments: {titles}"))
            .fix("say which one the marks are for, with --grade-column TITLE")
    })
}

/// The line and cell that give a gradebook column's points. Canvas has a row for them, above the
/// first student and labelled in the site's language; Blackboard puts them in the header.
fn points_possible<'a>(
    header: &'a Row,
    others: &[&'a Row],
    first_student: u64,
    column: usize,
) -> Option<(u64, &'a str)> {
    let is_points = |row: &&&Row| {
        let is_labelled = row.cells.iter().any(|cell| letters(cell) == "pointspossible");
        is_labelled || (row.line < first_student && number(row.cell(column)).is_some())
    };
    let in_row = others.iter().find(is_points).map(|row| (row.line, row.cell(column)));
    let in_header = || Some((header.line, columns::assignment(header.cell(column))?.1?));
    in_row.filter(|(_, cell)| !cell.is_empty()).or_else(in_header)
}

fn read_maximum((line, cell): (u64, &str)) -> Result<f64> {
    number(cell).filter(|&maximum| maximum > 0.0).ok_or_else(|| {
        Error::usage(format!("line {line}: the maximum grade `{cell}` is unclear, or not above 0"))
            .fix("write a plain number with no thousands separator, like 100 or 12.5")
    })
}

/// As the sheet's own numbers are written. Where it has none, semicolons imply decimal commas.
fn has_decimal_comma(sheet: &Table, maximum: Option<&str>) -> bool {
    let cells = sheet.rows.iter().flat_map(|row| &row.cells).map(String::as_str);
    let mut numbers = maximum.into_iter().chain(cells).filter(|cell| number(cell).is_some());
    let mark = numbers.find_map(|cell| cell.chars().rfind(|c| matches!(c, '.' | ',')));
    mark.map_or(sheet.separator() == b';', |mark| mark == ',')
}
