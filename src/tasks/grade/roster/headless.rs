//! Lists that a teacher typed with no header, or with one that is not known.

use std::collections::HashSet;

use super::columns::{Columns, is_blank};
use crate::base::table::Row;

/// Tells the columns by what is in them, and puts a header first unless the first row is one.
pub(super) fn give_header(rows: &mut Vec<Row>) -> Option<Columns> {
    let is_names = |row: &Row| {
        row.cells.len() == 1
            || (row.cells.len() == 2
                && row.cells.iter().all(|it| is_name(it))
                && row.cells[1].starts_with(' '))
    };
    if rows.iter().all(is_names) {
        rows.insert(0, Row { line: 0, cells: vec!["Name".into()] });
        return Some(Columns { name: vec![0], ..Columns::default() });
    }
    let columns = by_content(rows.get(1..).filter(|body| !body.is_empty()).unwrap_or(rows))?;
    let is_title = |cell: &str| is_name(cell) && !is_id(cell) && !is_blank(cell);
    let is_header = columns.ids.iter().any(|&at| is_title(rows[0].cell(at)));
    if !is_header {
        let width = rows.iter().map(|row| row.cells.len()).min()?;
        let title = |at| match () {
            () if columns.ids.contains(&at) => "Id".to_owned(),
            () if columns.name.contains(&at) => "Name".to_owned(),
            () => String::new(),
        };
        rows.insert(0, Row { line: 0, cells: (0..width).map(title).collect() });
    }
    Some(columns)
}

/// There have to be names, or else any table of numbers would pass for a roster.
fn by_content(rows: &[Row]) -> Option<Columns> {
    let width = rows.iter().map(|row| row.cells.len()).min()?;
    let cells = |at: usize| rows.iter().map(move |row| row.cell(at)).filter(|it| !is_blank(it));
    let all = |at, test: fn(&str) -> bool| cells(at).next().is_some() && cells(at).all(test);
    let are_distinct = |at| cells(at).collect::<HashSet<_>>().len() == cells(at).count();
    let first = (0..width).find(|&at| !all(at, is_id) && all(at, is_name))?;
    // A first name and a family name may have a column each.
    let is_split = cells(first).filter(|it| !it.contains(' ') && it.is_ascii()).count() * 2
        > rows.len()
        && first + 1 < width
        && all(first + 1, is_name)
        && !all(first + 1, is_id);
    let is_marks = |at| {
        at > first
            && cells(at).all(|it| it.len() <= 3 || it.contains(['.', ',']) && !it.contains('@'))
    };
    let ids =
        (0..width).filter(|&at| all(at, is_id) && are_distinct(at) && !is_marks(at)).collect();
    let name = (first..=first + usize::from(is_split)).collect();
    Some(Columns { ids, name, ..Columns::default() })
}

fn is_id(cell: &str) -> bool {
    !cell.contains(' ')
        && (cell.contains(|c: char| c.is_numeric() || c == '@')
            || cell.starts_with(|c: char| c.is_ascii_lowercase()))
}

fn is_name(cell: &str) -> bool {
    cell.chars().filter(|c| c.is_alphabetic()).count() > 1
        && !cell.contains(|c: char| c.is_numeric() || c == '@')
}

/// Mends a row that is wider than `width` because `Lee, Ann` was typed without quotes.
pub(super) fn join_name(row: &mut Row, name: usize, width: usize) {
    let is_rest = |cell: &String| cell.starts_with(' ') && is_name(cell);
    if row.cells.len() > width && row.cells.get(name + 1).is_some_and(is_rest) {
        let rest = row.cells.remove(name + 1);
        row.cells[name] = format!("{},{rest}", row.cells[name]);
    }
}
