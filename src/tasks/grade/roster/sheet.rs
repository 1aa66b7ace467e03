//! A spreadsheet saved as text, read and written back in its own dialect.

use encoding_rs::{Encoding, GB18030, GBK, UTF_16BE, UTF_16LE};

use crate::base::{Error, Result, text};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// The rows that hold anything, and how they were saved.
#[derive(Clone, Debug)]
pub(super) struct Sheet {
    pub rows: Vec<Row>,
    pub separator: u8,
    encoding: &'static Encoding,
    has_bom: bool,
    has_crlf: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    /// Where it starts in the file, counted from 1.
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

impl Sheet {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        if text::is_binary(bytes) {
            return Err(Error::usage("it is a workbook or another file that is not text")
                .fix("save it as CSV"));
        }
        let encoding = text::detect_encoding(bytes);
        let has_crlf = encoding.decode_with_bom_removal(bytes).0.contains("\r\n");
        let text = text::decode(bytes);
        let split = SEPARATORS.into_iter().rev().map(|by| (by, rows(&text, by)));
        let (separator, rows) = split.max_by_key(|(_, rows)| regularity(rows)).unwrap_or_default();
        if let Some(line) = unclosed_quote(&text, separator) {
            return Err(Error::usage(format!("line {line} opens a quote and never closes it"))
                .fix("close the quote, or remove it"));
        }
        let has_bom = Encoding::for_bom(bytes).is_some();
        Ok(Self { rows, separator, encoding, has_bom, has_crlf })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let ending =
            if self.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
        let start = if self.has_bom { "\u{feff}".into() } else { Vec::new() };
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(self.separator).terminator(ending).flexible(true);
        let mut writer = builder.from_writer(start);
        for row in &self.rows {
            writer.write_record(&row.cells).map_err(Error::harness)?;
        }
        let utf8 = writer.into_inner().map_err(Error::harness)?;
        let text = String::from_utf8_lossy(&utf8);
        Ok(match self.encoding {
            // `encoding_rs` only reads UTF-16.
            order if order == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            order if order == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            // It is read as its superset, and so has to be written as that.
            narrow if narrow == GBK => GB18030.encode(&text).0.into_owned(),
            other => other.encode(&text).0.into_owned(),
        })
    }
}

fn rows(text: &str, separator: u8) -> Vec<Row> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // Text in memory, in rows of any length, has no way to fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let row = |record: csv::StringRecord| {
        // A record's position is that of the empty lines before it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte() as usize));
        let empty = text.bytes().skip(byte).take_while(|&byte| byte == b'\n').count();
        Row { line: line + empty as u64, cells: record.iter().map(str::to_owned).collect() }
    };
    records.map(row).filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty())).collect()
}

/// An open quote silently takes in every later row, so it also takes in a row that is added.
fn unclosed_quote(text: &str, separator: u8) -> Option<u64> {
    let last = rows(&format!("{text}\nend"), separator).pop()?;
    (last.cells != ["end"]).then_some(last.line)
}

/// How well a separator splits a file: the most rows that share a width, then that width.
fn regularity(rows: &[Row]) -> (usize, usize) {
    let mut widths: Vec<_> = rows.iter().map(|row| row.cells.len()).filter(|&n| n > 1).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0]));
    runs.max().unwrap_or_default()
}

/// A number with a decimal point or comma. `1,000` could be either, so it is not one.
pub(super) fn number(cell: &str) -> Option<f64> {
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
