//! The teacher's list of students: a Moodle worksheet, a gradebook, or any table of names.

mod columns;
mod doubts;
mod fill;
mod matching;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::path::Path;

use self::columns::Columns;
pub(crate) use self::fill::Destination;
use self::fill::GradeColumn;
pub(super) use self::matching::match_up;
use super::intake::HandIn;
use super::names::letters;
use crate::base::table::{Row, Table, as_typed};
use crate::base::{Error, Result, files};

/// Who is in the class, and where their marks go.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    /// The file as it was saved.
    pub(super) bytes: Vec<u8>,
    pub(super) members: Vec<Member>,
    /// From the header down.
    sheet: Table,
    grade: GradeColumn,
    /// Whether a course system made it, with the ids that its downloads have.
    is_export: bool,
}

/// One student on the roster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub line: u64,
    pub id: String,
    pub name: String,
    /// The id, and whatever else is theirs alone: a user name, an email address.
    pub aliases: Vec<String>,
    pub group: Option<String>,
}

impl Member {
    /// Whether a hand-in carries this member's id or name as the roster spells it.
    pub fn is_exactly(&self, hand_in: &HandIn) -> bool {
        self.aliases.contains(&hand_in.id) || self.name.eq_ignore_ascii_case(&hand_in.name)
    }
}

/// How to find the column that the marks belong in.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Assignment<'a> {
    /// `--grade-column`.
    pub column: Option<&'a str>,
    /// The problems' names and titles.
    pub words: &'a [&'a str],
}

impl Roster {
    pub(super) fn read(path: &Path, assignment: Assignment<'_>) -> Result<Self> {
        let bytes = files::read(path, files::MAX_TEXT)?;
        Self::parse(bytes, assignment).map_err(|error| error.in_file(path))
    }

    fn parse(bytes: Vec<u8>, assignment: Assignment<'_>) -> Result<Self> {
        let (sheet, columns, members) = people(&bytes)?;
        let grade = GradeColumn::find(&sheet, &columns, &members, assignment)?;
        let is_export = columns.is_worksheet || columns.is_gradebook;
        Ok(Self { bytes, members, sheet, grade, is_export })
    }
}

/// Who is on a roster, whether or not it has a place for marks.
pub(crate) fn members(path: &Path) -> Result<Vec<Member>> {
    let bytes = files::read(path, files::MAX_TEXT)?;
    people(&bytes).map(|(_, _, members)| members).map_err(|error| error.in_file(path))
}

/// The table from its header down, what its columns mean, and who is in it.
fn people(bytes: &[u8]) -> Result<(Table, Columns, Vec<Member>)> {
    let mut sheet = Table::parse(bytes)?;
    let columns = match columns::find_header(&sheet.rows) {
        Some((header, columns)) => {
            sheet.rows.drain(..header);
            columns
        }
        None if sheet.rows.iter().all(|row| row.cells.len() == 1) => {
            sheet.rows.insert(0, Row { line: 0, cells: vec!["Name".into()] });
            Columns { name: vec![0], ..Columns::default() }
        }
        None => {
            return Err(Error::usage("no row of it is a header with a name or id column")
                .fix("add a first row such as `id,name`"));
        }
    };
    let members = members_in(&sheet.rows[0], &sheet.rows[1..], &columns)?;
    Ok((sheet, columns, members))
}

fn members_in(header: &Row, body: &[Row], columns: &Columns) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    let mut lines = HashMap::new();
    for row in body.iter().filter(|row| row.cells != header.cells) {
        let Some(member) = member(row, columns)? else { continue };
        if let Some(first) = lines.insert(member.id.clone(), row.line) {
            let (id, line) = (member.id, row.line);
            return Err(Error::usage(format!("lines {first} and {line} are both for `{id}`"))
                .fix("keep one row for each student, and give namesakes different ids"));
        }
        members.push(member);
    }
    if members.is_empty() {
        return Err(Error::usage("it lists no students").fix("check that this is the roster"));
    }
    Ok(members)
}

/// `None` for a row that is no student's, such as `Points Possible` or a total.
fn member(row: &Row, columns: &Columns) -> Result<Option<Member>> {
    let mut aliases = Vec::new();
    for (rank, &column) in columns.ids.iter().enumerate() {
        let id = as_typed(row.cell(column));
        if rank == 0 && columns.is_worksheet {
            let Some([_, number]) = columns::participant(id) else { return Ok(None) };
            aliases.push(number.to_owned());
        } else if rank == 0 && is_scientific(id) {
            return Err(Error::usage(format!("line {}: the id `{id}` has lost digits", row.line))
                .fix("export it again, and do not save it from a spreadsheet"));
        } else if !id.is_empty() {
            aliases.push(id.to_owned());
        }
    }
    let parts = columns.name.iter().flat_map(|&column| row.cell(column).split_whitespace());
    let name = parts.collect::<Vec<_>>().join(" ");
    let id = aliases.first().unwrap_or(&name).clone();
    let is_label =
        (aliases.is_empty() && columns.is_gradebook) || (aliases.len() < 2 && is_summary(&id));
    if is_label || letters(&id).is_empty() {
        return Ok(None);
    }
    let group = columns.group.map(|column| row.cell(column).to_owned()).filter(|g| !g.is_empty());
    let name = if name.is_empty() { id.clone() } else { name };
    Ok(Some(Member { line: row.line, id, name, aliases, group }))
}

fn is_summary(label: &str) -> bool {
    const LABELS: [&str; 6] = ["pointspossible", "total", "totals", "average", "mean", "合计"];
    LABELS.contains(&letters(label).as_str()) || label.starts_with('#')
}

fn is_scientific(id: &str) -> bool {
    id.to_ascii_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}
