//! Tables saved as text, read and written back in their own dialect.

use encoding_rs::{
    Encoding, GB18030, GBK, MACINTOSH, UTF_8_INIT, UTF_16BE, UTF_16LE, WINDOWS_1252,
};

use crate::base::{Error, Result, encoding};

/// Of those that split a file equally well, the earliest is taken.
const SEPARATORS: [u8; 4] = *b"\t;,|";

/// A row's line and its cells.
type Record = (u64, Vec<String>);

/// How a table was saved.
#[derive(Clone, Debug)]
pub(super) struct Dialect {
    pub separator: u8,
    encoding: &'static Encoding,
    has_bom: bool,
    has_crlf: bool,
}

impl Dialect {
    /// Excel reads a file as UTF-8 only if it starts with a BOM.
    pub const FOR_SPREADSHEETS: Self =
        Self { separator: b',', encoding: &UTF_8_INIT, has_bom: true, has_crlf: true };
}

pub(super) fn read(bytes: &[u8]) -> Result<(Vec<Record>, Dialect)> {
    let encoding = if is_mac_roman(bytes) { MACINTOSH } else { encoding::detect(bytes) };
    let (saved, _) = encoding.decode_with_bom_removal(bytes);
    let text = saved.replace("\r\n", "\n").replace('\r', "\n");
    let (declared, text) = declared_separator(&text);
    let fit = |&separator: &u8| regularity(&records(text, separator));
    let likeliest = || SEPARATORS.into_iter().rev().max_by_key(fit).filter(|by| fit(by).0 > 0);
    let separator = declared.or_else(likeliest).unwrap_or(b',');
    if let Some(line) = unclosed_quote(text, separator) {
        return Err(Error::usage(format!("line {line} opens a quote and never closes it"))
            .fix("close the quote, or remove it"));
    }
    let (has_bom, has_crlf) = (Encoding::for_bom(bytes).is_some(), saved.contains("\r\n"));
    Ok((records(text, separator), Dialect { separator, encoding, has_bom, has_crlf }))
}

pub(super) fn write<'a>(
    rows: impl Iterator<Item = &'a Vec<String>>,
    dialect: &Dialect,
) -> Result<Vec<u8>> {
    let ending = if dialect.has_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') };
    let start = if dialect.has_bom { "\u{feff}".into() } else { Vec::new() };
    let mut builder = csv::WriterBuilder::new();
    builder.delimiter(dialect.separator).terminator(ending).flexible(true);
    let mut writer = builder.from_writer(start);
    for row in rows {
        writer.write_record(row).map_err(Error::harness)?;
    }
    let utf8 = writer.into_inner().map_err(Error::harness)?;
    let text = String::from_utf8_lossy(&utf8);
    Ok(match dialect.encoding {
        // `encoding_rs` only reads UTF-16.
        order if order == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        order if order == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        // It is read as its superset, and so has to be written as that.
        narrow if narrow == GBK => GB18030.encode(&text).0.into_owned(),
        other => match other.encode(&text) {
            (bytes, _, false) => bytes.into_owned(),
            // A comment can hold characters that the old encoding lacks.
            _ => format!("\u{feff}{text}").into_bytes(),
        },
    })
}

/// Excel takes a first line of `sep=;` as the separator. Its line end stays, for the count of lines.
fn declared_separator(text: &str) -> (Option<u8>, &str) {
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\n', ..] => (Some(*separator), &text[5..]),
        _ => (None, text),
    }
}

/// Excel for Mac keeps its accented letters where Windows has punctuation and rare capitals, and
/// no detector knows its encoding. It is meant if more of those bytes then fit inside their words.
fn is_mac_roman(bytes: &[u8]) -> bool {
    let fitting = |encoding: &'static Encoding| {
        let characters: Vec<_> = encoding.decode_without_bom_handling(bytes).0.chars().collect();
        let fits = |pair: &&[char]| match pair[1] {
            letter if letter.is_ascii() => false,
            '’' => pair[0].is_uppercase(),
            letter => letter.is_lowercase() || letter.is_uppercase() && !pair[0].is_lowercase(),
        };
        characters.windows(2).filter(fits).count()
    };
    let runs = || bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let is_latin = runs().all(|run| run.len() <= 3) && runs().any(|run| run.len() == 1);
    let guess = encoding::detect(bytes);
    let has_mac_line_ends = bytes.contains(&b'\r') && !bytes.contains(&b'\n');
    is_latin
        && ![encoding_rs::UTF_8, UTF_16LE, UTF_16BE].contains(&guess)
        && fitting(MACINTOSH) > fitting(WINDOWS_1252)
        && (has_mac_line_ends
            || !guess.name().starts_with("windows-")
            || fitting(MACINTOSH) > fitting(guess))
}

fn records(text: &str, separator: u8) -> Vec<Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    // Text in memory, in rows of any length, has no way to fail.
    let records = builder.from_reader(text.as_bytes()).into_records().flatten();
    let located = |record: csv::StringRecord| -> Record {
        // A record's position is that of the empty lines before it.
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line(), at.byte() as usize));
        let empty = text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count();
        (line + empty as u64, record.iter().map(str::to_owned).collect())
    };
    let is_filled = |(_, cells): &Record| cells.iter().any(|cell| !cell.trim().is_empty());
    records.map(located).filter(is_filled).collect()
}

/// An open quote silently takes in every later row, so it also takes in a row that is added.
fn unclosed_quote(text: &str, separator: u8) -> Option<u64> {
    let (line, cells) = records(&format!("{text}\nend"), separator).pop()?;
    (cells != ["end"]).then_some(line)
}

/// How well a separator splits a file: the most rows that share a width, then that width.
fn regularity(records: &[Record]) -> (usize, usize) {
    let mut widths: Vec<_> = records.iter().map(|(_, row)| row.len()).filter(|&n| n > 1).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b).map(|run| (run.len(), run[0]));
    runs.max().unwrap_or_default()
}
