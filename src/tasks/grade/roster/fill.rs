//! Writing marks and comments into a copy of the roster, on its own scale.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::columns::{self, Columns};
use super::members::Member;
use super::worksheet::Progress;
use crate::base::table::{Row, Table, inert, number};
use crate::base::{Error, Result, Score, text};
use crate::tasks::grade::names::{letters, listed, only};

/// The title of a column that has to be added.
const NEW_COLUMN: &str = "Score";

/// The roster's column for the marks, and what full marks are worth there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Destination {
    pub column: String,
    pub maximum: f64,
}

/// How to find the column that the marks belong in.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::tasks::grade) struct Assignment<'a> {
    /// `--grade-column`.
    pub column: Option<&'a str>,
    /// The problems' names and titles.
    pub words: &'a [&'a str],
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
        table: &Table,
        columns: &Columns,
        members: &[Member],
        assignment: Assignment<'_>,
    ) -> Result<Self> {
        let (header, body) = (&table.rows[0], &table.rows[1..]);
        if columns.is_worksheet && columns::has_scale(header, body)
            || columns::find(header, "scale").is_some()
        {
            return Err(Error::usage("this assignment is graded on a scale of words")
                .fix("set it to be graded by points, and download the worksheet again"));
        }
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
        let widest = table.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let index = existing.unwrap_or(widest);
        let students: HashSet<_> = members.iter().map(|member| member.line).collect();
        let (rows, others): (Vec<_>, Vec<_>) =
            body.iter().partition(|r| students.contains(&r.line));
        let maximum = match worksheet {
            Some((_, Some(column))) => {
                let mut cells = rows.iter().map(|row| (row.line, row.cell(column)));
                cells.clone().find(|(_, cell)| !columns::is_blank(cell)).or(cells.next())
            }
            _ if columns.has_marked_ids
                && columns::assignment(header.cell(index)).is_some_and(|it| it.1.is_none()) =>
            {
                return Err(Error::usage(format!(
                    "`{}` does not give its points",
                    header.cell(index)
                ))
                .fix("export the gradebook again, or add `<Numeric MaxPoints:20>` to that title"));
            }
            _ => points_possible(header, &others, rows.first().map_or(0, |row| row.line), index),
        };
        Ok(Self {
            index,
            is_new: existing.is_none(),
            maximum: maximum.map_or(Ok(Score::FULL.value()), read_maximum)?,
            decimal_comma: has_decimal_comma(table, maximum.map(|(_, cell)| cell)),
        })
    }

    fn format(&self, score: Score) -> String {
        let mark = format!("{:.2}", Score::new(score.value() * self.maximum / 100.0).value());
        if self.decimal_comma { mark.replace('.', ",") } else { mark }
    }

    pub fn destination(&self, table: &Table) -> Destination {
        let column = if self.is_new { NEW_COLUMN } else { table.rows[0].cell(self.index) };
        Destination { column: column.to_owned(), maximum: self.maximum }
    }

    /// On how many of these lines the roster has another mark already.
    pub fn replaced(&self, table: &Table, scores: &HashMap<u64, Score>) -> usize {
        let differs = |row: &Row| {
            let new = number(&self.format(*scores.get(&row.line)?));
            Some(Some(number(row.cell(self.index))?) != new)
        };
        table.rows.iter().filter(|row| differs(row) == Some(true)).count()
    }

    pub fn fill(&self, table: &mut Table, scores: &HashMap<u64, Score>) {
        for (at, row) in table.rows.iter_mut().enumerate() {
            let is_excused = row.cell(self.index).eq_ignore_ascii_case("EX");
            match scores.get(&row.line) {
                Some(&score) if !is_excused => row.set(self.index, self.format(score)),
                _ if self.is_new => {
                    row.set(self.index, if at == 0 { NEW_COLUMN } else { "" }.to_owned())
                }
                _ => {}
            }
        }
    }
}

/// Where the teacher's comments go.
pub(super) struct CommentColumn {
    index: usize,
    /// Moodle shows a comment as HTML.
    is_html: bool,
}

impl CommentColumn {
    /// A course system would refuse a new column, or make an assignment of it, so only the
    /// teacher's own list gains one.
    pub fn find(table: &Table, columns: &Columns) -> Option<Self> {
        const TITLES: &str = "feedbackcomments feedbacktolearner feedback comments comment \
                              kommentar commentaire comentario comentários 评语";
        let (header, body) = table.rows.split_first()?;
        let otherwise = match () {
            () if columns.is_worksheet => Progress::find(header, body).comments,
            () if columns.is_gradebook => None,
            () => table.rows.iter().map(|row| row.cells.len()).max(),
        };
        let index = columns::find(header, TITLES).or(otherwise)?;
        Some(Self { index, is_html: columns.is_worksheet })
    }

    pub fn fill(&self, table: &mut Table, comments: &HashMap<u64, String>) {
        if comments.values().all(String::is_empty) {
            return;
        }
        if table.rows[0].cells.len() <= self.index {
            table.rows.iter_mut().for_each(|row| row.set(self.index, String::new()));
            table.rows[0].set(self.index, "Comments".to_owned());
        }
        for row in &mut table.rows {
            if let Some(comment) = comments.get(&row.line).filter(|comment| !comment.is_empty()) {
                row.set(self.index, if self.is_html { as_html(comment) } else { inert(comment) });
            }
        }
    }
}

/// A first character that would start a formula becomes an entity, which the student never sees.
fn as_html(text: &str) -> String {
    let escaped = |(at, c): (usize, char)| match c {
        '\n' => "<br>".to_owned(),
        '&' | '<' | '>' => format!("&#{};", u32::from(c)),
        '=' | '+' | '-' | '@' | '＝' | '＋' | '－' | '＠' if at == 0 => {
            format!("&#{};", u32::from(c))
        }
        c => c.to_string(),
    };
    text.trim().char_indices().map(escaped).collect()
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
        |title| words.iter().any(|word| word.len() > 2 && text::find_word(title, word).is_some());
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

/// As the table's own numbers are written. Where it has none, semicolons imply decimal commas.
fn has_decimal_comma(table: &Table, maximum: Option<&str>) -> bool {
    let cells = table.rows.iter().flat_map(|row| &row.cells).map(String::as_str);
    let mut numbers = maximum.into_iter().chain(cells).filter(|cell| number(cell).is_some());
    let mark = numbers.find_map(|cell| cell.chars().rfind(|c| matches!(c, '.' | ',')));
    mark.map_or(table.separator() == b';', |mark| mark == ',')
}
