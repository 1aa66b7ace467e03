//! The little of a text that is needed to show one place in it.

use std::io::{self, BufRead, BufReader, Read};

use super::rules::{Spacing, is_space};
use super::scanner::Place;
use crate::base::{Excerpt, text};

const LINES_BEFORE: u64 = 2;
const LINES_AFTER: u64 = 1;
const LINE_COLUMNS: usize = 64;
const TOKEN_COLUMNS: usize = 32;
/// Bytes kept on each side of the place: more than can be shown, so a cut always gets its `…`.
const REACH: u64 = 8 * LINE_COLUMNS as u64;

pub(super) struct Window {
    pub place: Place,
    before: Vec<Vec<u8>>,
    /// The place's line, within [`REACH`] of it, and with its line break if that is in reach.
    line: Vec<u8>,
    /// Where the place is in `line`.
    at: usize,
    after: Vec<Vec<u8>>,
    /// How many tokens of the line end before the place's own.
    tokens_before: u64,
    spacing: Spacing,
}

impl Window {
    pub fn read(reader: &mut dyn Read, place: Place, spacing: Spacing) -> io::Result<Self> {
        let mut reader = BufReader::new(reader);
        let lines_before = LINES_BEFORE.min(place.line - 1);
        for _ in 1..place.line - lines_before {
            reader.skip_until(b'\n')?;
        }
        let before = read_lines(&mut reader, lines_before)?;
        let (mut line, tokens_before) = read_columns(&mut reader, place.column)?;
        let at = line.len();
        line.extend(read_line(&mut reader)?);
        let after = read_lines(&mut reader, LINES_AFTER)?;
        Ok(Self { place, before, line, at, after, tokens_before, spacing })
    }

    /// The byte at the place; `None` at the end of the text.
    pub fn byte(&self) -> Option<u8> {
        match &self.line[self.at..] {
            [b'\r', b'\n'] if self.spacing != Spacing::Exact => Some(b'\n'),
            rest => rest.first().copied(),
        }
    }

    /// The character that the place is in, if it is valid and part of a token.
    pub fn character(&self) -> Option<char> {
        let rest = &self.line[character_start(&self.line, self.at)..];
        self.byte().filter(|&byte| !is_space(byte))?;
        rest.utf8_chunks().next()?.valid().chars().next()
    }

    /// The token at the place, fit to be shown.
    pub fn token(&self) -> String {
        let (before, after) = self.line.split_at(self.at);
        let start = before.iter().rposition(|&byte| is_space(byte)).map_or(0, |space| space + 1);
        let end = self.at + after.iter().take_while(|&&byte| !is_space(byte)).count();
        shown_round(&self.line[start..end], self.at - start, TOKEN_COLUMNS)
    }

    /// Which token of its line that is, counted from 1; `None` if it stands alone.
    pub fn token_number(&self) -> Option<u64> {
        let mut later = self.line[self.at..].split(|&byte| is_space(byte)).skip(1);
        let has_company = self.tokens_before > 0 || later.any(|token| !token.is_empty());
        has_company.then_some(self.tokens_before + 1)
    }

    pub fn excerpt(&self) -> Excerpt {
        let before = self.before.iter().map(|line| self.shown_line(line, 0));
        let marked = (!self.line.is_empty()).then(|| self.shown_line(&self.line, self.at));
        let after = self.after.iter().map(|line| self.shown_line(line, 0));
        Excerpt {
            first_line: self.place.line - self.before.len() as u64,
            lines: before.chain(marked).chain(after).collect(),
            marked_line: self.place.line,
        }
    }

    fn shown_line(&self, line: &[u8], at: usize) -> String {
        let mut line = line.strip_suffix(b"\n").unwrap_or(line);
        if self.spacing != Spacing::Exact {
            line = line.strip_suffix(b"\r").unwrap_or(line);
        }
        let shown = shown_round(line, at.min(line.len()), LINE_COLUMNS);
        let trimmed = shown.trim_end_matches(' ');
        let dots = if self.spacing == Spacing::Exact { shown.len() - trimmed.len() } else { 0 };
        format!("{trimmed}{}", "·".repeat(dots))
    }
}

/// Passes over `columns` bytes. Returns the last [`REACH`] of them, and how many tokens ended.
fn read_columns(reader: &mut impl BufRead, columns: u64) -> io::Result<(Vec<u8>, u64)> {
    let (mut kept, mut tokens, mut in_token) = (Vec::new(), 0, false);
    for (byte, column) in reader.take(columns).bytes().zip(0..) {
        let byte = byte?;
        tokens += u64::from(in_token && is_space(byte));
        in_token = !is_space(byte);
        if column + REACH >= columns {
            kept.push(byte);
        }
    }
    Ok((kept, tokens))
}

/// Passes over the rest of a line, and returns the first [`REACH`] bytes of that.
fn read_line(reader: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    reader.take(REACH).read_until(b'\n', &mut line)?;
    if !line.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
    }
    Ok(line)
}

fn read_lines(reader: &mut impl BufRead, most: u64) -> io::Result<Vec<Vec<u8>>> {
    let mut lines = (0..most).map(|_| read_line(reader)).collect::<io::Result<Vec<_>>>()?;
    lines.retain(|line| !line.is_empty());
    Ok(lines)
}

/// `bytes` made visible and cut to `columns`, so that the byte `at` is among those shown.
fn shown_round(bytes: &[u8], at: usize, columns: usize) -> String {
    let fits = |part: &[u8], columns| text::clip(part, columns) == text::visible(part);
    let at = character_start(bytes, at);
    if fits(bytes, columns) || fits(&bytes[..at], columns / 2) {
        return text::clip(bytes, columns);
    }
    let starts = (at.saturating_sub(columns)..at).map(|start| character_start(bytes, start));
    let start = starts.into_iter().find(|&start| fits(&bytes[start..at], columns / 2));
    format!("…{}", text::clip(&bytes[start.unwrap_or(at)..], columns - 1))
}

/// Where the UTF-8 character that holds the byte `at` begins.
fn character_start(bytes: &[u8], at: usize) -> usize {
    let continues = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xC0 == 0x80);
    let first = (at.saturating_sub(3)..=at).rev().find(|at| !continues(at));
    first.filter(|&first| bytes.get(first).is_some_and(|&byte| byte >= 0xC0)).unwrap_or(at)
}
