//! The first sheet with anything in it, from an `.xlsx`, `.xls` or `.ods` file.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{Data, Reader, SheetVisible, Sheets};

use crate::base::files::archive::{Archive, Bounds};
use crate::base::{ByteSize, Error, Result};

const BOUNDS: Bounds = Bounds { entries: 10_000, size: ByteSize::mib(256) };
/// Cells further right are notes or accidents, and would make every row that wide.
const MAX_COLUMNS: usize = 1024;

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;
/// Cells by the number of their row.
type Rows = BTreeMap<u64, Vec<String>>;

pub(super) fn read(bytes: &[u8]) -> Result<Vec<(u64, Vec<String>)>> {
    if let Ok(archive) = Archive::new(Cursor::new(bytes), "") {
        archive
            .entries(BOUNDS)
            .map_err(|error| Error::usage(error.headline()).fix("save it as CSV"))?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(|_| {
        Error::usage("it is neither text nor a workbook that can be opened").fix("save it as CSV")
    })?;
    let sheets = workbook.sheets_metadata().to_vec();
    for sheet in sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible) {
        let mut rows = rows(&mut workbook, &sheet.name).map_err(|error| {
            Error::usage(format!("its sheet `{}` cannot be read ({error})", sheet.name))
                .fix("save it as CSV")
        })?;
        if let Some(width) = rows.values().map(Vec::len).max() {
            rows.values_mut().for_each(|cells| cells.resize(width, String::new()));
            return Ok(rows.into_iter().collect());
        }
    }
    Ok(Vec::new())
}

fn rows(workbook: &mut Workbook<'_>, sheet: &str) -> Result<Rows, calamine::Error> {
    let mut rows = Rows::new();
    let mut put = |row: usize, column: usize, value: &Data| {
        let text = shown(value);
        if column < MAX_COLUMNS && !text.trim().is_empty() {
            let cells = rows.entry(row as u64 + 1).or_default();
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
    };
    if let Sheets::Xlsx(workbook) = workbook {
        // One stray cell far down would make a whole range gigabytes large.
        let mut cells = workbook.worksheet_cells_reader(sheet)?;
        while let Some(cell) = cells.next_cell()? {
            let (row, column) = cell.get_position();
            put(row as usize, column as usize, &cell.get_value().clone().into());
        }
    } else {
        let range = workbook.worksheet_range(sheet)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            put(top as usize + row, left as usize + column, value);
        }
    }
    Ok(rows)
}

fn shown(value: &Data) -> String {
    match value {
        Data::DateTime(at) => {
            let (year, month, day, hour, minute, second, _) = at.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        // As text, three decimals would look like a thousands separator.
        Data::Float(number) => match number.to_string() {
            text if text.split_once('.').is_some_and(|(_, rest)| rest.len() == 3) => text + "0",
            text => text,
        },
        other => other.to_string(),
    }
}
