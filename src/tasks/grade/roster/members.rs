//! Who is on a roster.

use std::collections::HashMap;
use std::path::Path;

use super::columns::{self, Columns};
use super::headless;
use super::worksheet::{Progress, Submitted};
use crate::base::table::{Row, Table, as_typed};
use crate::base::{Error, Result, files};
use crate::tasks::grade::names::letters;

/// One student on the roster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub line: u64,
    pub id: String,
    pub name: String,
    /// The id, and whatever else is theirs alone: a user name, an email address.
    pub aliases: Vec<String>,
    /// What a Moodle worksheet says of their work.
    pub submitted: Submitted,
    pub(super) row: Row,
}

impl Member {
    pub(super) fn has_name(&self) -> bool {
        self.name != self.id || self.aliases.is_empty()
    }
}

/// Who is on a roster, whether or not it has a place for marks.
pub(crate) fn members(path: &Path) -> Result<Vec<Member>> {
    let bytes = files::read(path, files::MAX_TEXT)?;
    read(&bytes).map(|(_, _, members)| members).map_err(|error| error.in_file(path))
}

/// The table from its header down, what its columns mean, and who is in it.
pub(super) fn read(bytes: &[u8]) -> Result<(Table, Columns, Vec<Member>)> {
    let mut table = Table::parse(bytes)?;
    let columns = match columns::find_header(&table.rows) {
        Some((header, columns)) => {
            table.rows.drain(..header);
            columns
        }
        None => headless::give_header(&mut table.rows).ok_or_else(|| {
            Error::usage("no row of it is a header with a name or id column")
                .fix("add a first row such as `id,name`")
        })?,
    };
    if let [name] = columns.name[..] {
        let width = table.rows[0].cells.len();
        table.rows.iter_mut().for_each(|row| headless::join_name(row, name, width));
    }
    let members = listed(&table.rows[0], &table.rows[1..], &columns)?;
    Ok((table, columns, members))
}

fn listed(header: &Row, body: &[Row], columns: &Columns) -> Result<Vec<Member>> {
    let progress = columns.is_worksheet.then(|| Progress::find(header, body));
    let mut members = Vec::new();
    let mut lines = HashMap::new();
    for row in body.iter().filter(|row| row.cells != header.cells) {
        let Some(member) = member(row, columns, progress)? else { continue };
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
fn member(row: &Row, columns: &Columns, progress: Option<Progress>) -> Result<Option<Member>> {
    let mut aliases = Vec::new();
    for (rank, &column) in columns.ids.iter().enumerate() {
        let id = as_typed(row.cell(column));
        let id = id.strip_prefix('#').filter(|_| columns.has_marked_ids).unwrap_or(id);
        if rank == 0 && columns.is_worksheet {
            let Some([_, number]) = columns::participant(id) else { return Ok(None) };
            aliases.push(number.to_owned());
        } else if rank == 0 && is_scientific(id) {
            return Err(Error::usage(format!("line {}: the id `{id}` has lost digits", row.line))
                .fix("export it again, and do not save it from a spreadsheet"));
        } else if !columns::is_blank(id) {
            aliases.push(id.to_owned());
        }
    }
    let parts = columns.name.iter().map(|&at| row.cell(at)).filter(|cell| !columns::is_blank(cell));
    let name = parts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ");
    let id = aliases.first().unwrap_or(&name).clone();
    let is_label =
        (aliases.is_empty() && columns.is_gradebook) || (aliases.len() < 2 && is_summary(&id));
    if is_label || letters(&id).is_empty() {
        return Ok(None);
    }
    let name = if name.is_empty() { id.clone() } else { name };
    let submitted = progress.map(|progress| progress.of(row)).unwrap_or_default();
    Ok(Some(Member { line: row.line, id, name, aliases, submitted, row: row.clone() }))
}

fn is_summary(label: &str) -> bool {
    const LABELS: [&str; 6] = ["pointspossible", "total", "totals", "average", "mean", "合计"];
    LABELS.contains(&letters(label).as_str()) || label.starts_with('#')
}

fn is_scientific(id: &str) -> bool {
    id.to_ascii_uppercase().contains("E+") && id.replace(',', ".").parse::<f64>().is_ok()
}
