//! A table however a spreadsheet saved it: CSV in any separator and encoding, or a workbook.

mod separated;
#[cfg(test)]
pub(crate) mod tests;
mod workbook;

use std::path::Path;

use self::separated::Dialect;
use crate::base::{Result, encoding, files};

/// The rows that hold anything, and how they were saved.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub rows: Vec<Row>,
    dialect: Dialect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// Where it starts in the file, counted from 1. In a workbook, the row's number.
    pub line: u64,
    pub cells: Vec<String>,
}

impl Row {
    /// A cell without the spaces round it. A short row has empty cells.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.trim())
    }

    pub fn set(&mut self, column: usize, value: String) {
        if self.cells.len() <= column {
            self.cells.resize(column + 1, String::new());
        }
        self.cells[column] = value;
    }
}

impl Table {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read(path, files::MAX_TEXT)?).map_err(|error| error.in_file(path))
    }

    /// The content decides the format, since people rename files.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let (records, dialect) = if encoding::is_binary(bytes) {
            (workbook::read(bytes)?, Dialect::FOR_SPREADSHEETS)
        } else {
            separated::read(bytes)?
        };
        let rows = records.into_iter().map(|(line, cells)| Row { line, cells }).collect();
        Ok(Self { rows, dialect })
    }

    /// A table that is new, and will be written in a way that every spreadsheet opens.
    pub fn new(rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let rows = (1..).zip(rows).map(|(line, cells)| Row { line, cells }).collect();
        Self { rows, dialect: Dialect::FOR_SPREADSHEETS }
    }

    pub fn separator(&self) -> u8 {
        self.dialect.separator
    }

    /// As CSV, in the separator and encoding that it was read in.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        separated::write(self.rows.iter().map(|row| &row.cells), &self.dialect)
    }
}

/// A number with a decimal point or comma. `1,000` could be either, so it is not one.
pub(crate) fn number(cell: &str) -> Option<f64> {
    let digits = cell.replace([' ', '\u{a0}', '\u{202f}', '\''], "");
    let plain = match digits.rsplit_once(['.', ',']) {
        None => digits,
        Some((whole, fraction)) => {
            if fraction.len() == 3 && matches!(whole.len(), 1..=3) && whole != "0" {
                return None;
            }
            format!("{}.{fraction}", whole.replace(['.', ','], ""))
        }
    };
    plain.parse().ok().filter(|value: &f64| value.is_finite())
}

/// A cell without what people and spreadsheets add to keep it text: `="007"`, `'007`, `7.0`.
pub(crate) fn as_typed(cell: &str) -> &str {
    let quoted = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.or(cell.strip_prefix('\'')).unwrap_or(cell);
    match text.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if whole.bytes().all(|byte| byte.is_ascii_digit()) => whole,
        _ => text,
    }
}

/// `text` as a cell that no spreadsheet takes for a formula. [`as_typed`] gives it back.
pub(crate) fn inert(text: &str) -> String {
    let is_active =
        text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠', '\'']);
    if is_active { format!("'{text}") } else { text.to_owned() }
}
