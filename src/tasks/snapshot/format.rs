//! The text of a snapshot file. See `docs/regressions.md`.

use std::collections::HashSet;
use std::fmt;
use std::iter::Peekable;

use super::escape::{escape, unescape};
use super::record::{Abstract, Entry, Output, Snapshot};
use crate::base::text::split_lines;
use crate::base::{ByteSize, Error, Result, Verdict};

/// Room for 20,000 cases whose every byte is escaped.
pub(super) const MAX_FILE: ByteSize = ByteSize::mib(256);

const HEADER: &str = "kibitzer snapshot ";
const VERSION: u64 = 1;
const FILE: &str = "~ file ";
const NOT_KEPT: &str = "~ output not kept";
const UNENDED: &str = "~ no line break at the end";
const DIGEST: &str = "~ blake3 ";

impl fmt::Display for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADER}{VERSION}")?;
        match self {
            Self::CompileError => writeln!(f, "\n{}", Verdict::CompileError),
            Self::Cases(entries) => entries.iter().try_for_each(|entry| write!(f, "\n{entry}")),
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.verdict, escape(self.case.as_bytes()))?;
        write!(f, "{}", self.output)?;
        let file = |(name, content): &(String, Output)| {
            write!(f, "{FILE}{}\n{content}", escape(name.as_bytes()))
        };
        self.files.iter().try_for_each(file)
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Output::NotKept => writeln!(f, "{NOT_KEPT}"),
            Output::Whole(bytes) => {
                split_lines(bytes).try_for_each(|line| quote(f, line))?;
                if bytes.last().is_some_and(|&last| last != b'\n') {
                    writeln!(f, "{UNENDED}")?;
                }
                Ok(())
            }
            Output::Long(Abstract { digest, bytes, first_line, excerpt }) => {
                writeln!(f, "{DIGEST}{digest}\n~ {bytes} bytes; from line {first_line}:")?;
                excerpt.iter().try_for_each(|line| quote(f, line))
            }
        }
    }
}

fn quote(f: &mut fmt::Formatter<'_>, line: &[u8]) -> fmt::Result {
    if line.is_empty() { writeln!(f, "|") } else { writeln!(f, "| {}", escape(line)) }
}

/// Why a file cannot be read as a snapshot.
#[derive(Debug)]
pub(crate) enum Unreadable {
    /// Recording it again mends it.
    Damaged(Error),
    /// It must not be overwritten.
    Newer(Error),
}

/// Blank lines and white space at the end of a line mean nothing.
pub(crate) fn parse(text: &str) -> Result<Snapshot, Unreadable> {
    let mut offset = 0;
    let lines = text.split_inclusive('\n').map(|line| {
        offset += line.len();
        (offset - line.len(), line.trim_ascii_end())
    });
    let lines = lines.filter(|(_, line)| !line.is_empty()).peekable();
    Parser { text, lines }.snapshot()
}

/// Reads lines that come with their offsets in `text`.
struct Parser<'a, Lines: Iterator> {
    text: &'a str,
    lines: Peekable<Lines>,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Parser<'a, Lines> {
    fn snapshot(&mut self) -> Result<Snapshot, Unreadable> {
        let header = |line: &str| line.strip_prefix(HEADER)?.parse().ok().filter(|&v: &u64| v > 0);
        let version = self.expect(&format!("`{HEADER}{VERSION}`"), header)?;
        if version > VERSION {
            let cause = format!("it has version {version}, and this kibitzer reads {VERSION}");
            return Err(Unreadable::Newer(Error::problem(cause).fix("use a newer kibitzer")));
        }
        if self.skip(Verdict::CompileError.code()) {
            return match self.lines.peek() {
                Some(_) => Err(self.expected("the end of the file")),
                None => Ok(Snapshot::CompileError),
            };
        }
        let mut names = HashSet::new();
        let mut entries = Vec::new();
        while entries.is_empty() || self.lines.peek().is_some() {
            let unseen = |line| heading(line).filter(|(_, case)| names.insert(case.clone()));
            let (verdict, case) = self.expect("a verdict and the name of a new case", unseen)?;
            let (output, mut files) = (self.output()?, Vec::new());
            let file = |line: &str| String::from_utf8(unescape(line.strip_prefix(FILE)?)?).ok();
            while let Some(name) = self.accept(file) {
                files.push((name, self.output()?));
            }
            entries.push(Entry { case, verdict, output, files });
        }
        Ok(Snapshot::Cases(entries))
    }

    fn output(&mut self) -> Result<Output, Unreadable> {
        if self.skip(NOT_KEPT) {
            return Ok(Output::NotKept);
        }
        if let Some(digest) = self.accept(|line| line.strip_prefix(DIGEST)?.parse().ok()) {
            let (bytes, first_line) = self.expect("`~ N bytes; from line N:`", extent)?;
            let excerpt = self.quoted_lines()?;
            return Ok(Output::Long(Abstract { digest, bytes, first_line, excerpt }));
        }
        let lines = self.quoted_lines()?;
        let mut bytes = lines.join(&b'\n');
        if !lines.is_empty() && !self.skip(UNENDED) {
            bytes.push(b'\n');
        }
        Ok(Output::Whole(bytes))
    }

    fn quoted_lines(&mut self) -> Result<Vec<Vec<u8>>, Unreadable> {
        let unquote = |line: &str| match line {
            "|" => Some(Vec::new()),
            _ => unescape(line.strip_prefix("| ")?),
        };
        let mut quoted = Vec::new();
        while self.lines.peek().is_some_and(|(_, line)| line.starts_with('|')) {
            quoted.push(self.expect(r"`| ` and text with no escapes but \\ \t \r \xNN", unquote)?);
        }
        Ok(quoted)
    }

    /// Takes the next line if `read` can make sense of it.
    fn accept<T>(&mut self, read: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let value = read(self.lines.peek()?.1)?;
        self.lines.next();
        Some(value)
    }

    fn skip(&mut self, wanted: &str) -> bool {
        self.lines.next_if(|&(_, line)| line == wanted).is_some()
    }

    fn expect<T>(
        &mut self,
        what: &str,
        read: impl FnOnce(&'a str) -> Option<T>,
    ) -> Result<T, Unreadable> {
        self.accept(read).ok_or_else(|| self.expected(what))
    }

    fn expected(&mut self, what: &str) -> Unreadable {
        let offset = self.lines.peek().map_or(self.text.len(), |&(offset, _)| offset);
        let error = Error::problem(format!("the snapshot is damaged: expected {what}"));
        Unreadable::Damaged(error.at(self.text.as_bytes(), offset))
    }
}

fn heading(line: &str) -> Option<(Verdict, String)> {
    let (code, case) = line.split_once(' ')?;
    let verdict = Verdict::with_code(code)?;
    Some((verdict, String::from_utf8(unescape(case)?).ok()?))
}

fn extent(line: &str) -> Option<(usize, usize)> {
    let numbers = line.strip_prefix("~ ")?.strip_suffix(':')?;
    let (bytes, first_line) = numbers.split_once(" bytes; from line ")?;
    Some((bytes.parse().ok()?, first_line.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    const FROZEN: &str = include_str!("../../../tests/frozen/regressions/version-1.snap");

    fn complaint(text: &str) -> String {
        match parse(text).unwrap_err() {
            Unreadable::Damaged(error) => error.to_string(),
            Unreadable::Newer(error) => format!("newer: {error}"),
        }
    }

    #[test]
    fn the_frozen_example_is_read_and_written_as_it_stands() {
        let snapshot = parse(FROZEN).unwrap();
        assert_eq!(snapshot.entries()[1].output, Output::Whole(b"a\tb \n\n\xff\\\r".to_vec()));
        assert_eq!(snapshot.to_string(), FROZEN);
    }

    #[test]
    fn a_compile_error_stands_alone() {
        let text = Snapshot::CompileError.to_string();
        assert_eq!(parse(&text).unwrap(), Snapshot::CompileError);
        assert!(complaint(&format!("{text}AC a\n")).contains("expected the end of the file"));
    }

    #[test]
    fn damage_is_quoted_with_its_line() {
        assert!(complaint("").contains("expected `kibitzer snapshot 1`"));
        assert!(complaint("kibitzer snapshot 1\n").contains("expected a verdict"));
        assert!(complaint("kibitzer snapshot 1\nAC a\n<<<<<<< HEAD\n").contains("3 | <<<<<<<"));
        assert!(complaint("kibitzer snapshot 1\nAC a\nWA a\n").contains("3 | WA a"));
        assert!(complaint("kibitzer snapshot 1\nAC a\n| \\q\n").contains("no escapes but"));
        assert!(complaint("kibitzer snapshot 2\nanything").starts_with("newer: it has version 2"));
    }

    fn snapshots() -> impl Strategy<Value = Snapshot> {
        let byte = prop_oneof![any::<u8>(), select(&b"\n\n\r \t\\|~x\xc2\xa0\x85"[..])];
        let output = prop_oneof![
            1 => Just(Output::NotKept),
            5 => vec(byte, 0..400).prop_map(|bytes| Output::of(&bytes, b"")),
        ];
        let files = vec(("(?s).{1,6}", output.clone()), 0..2);
        let behaviour = (select(&Verdict::ALL[..]), output, files);
        btree_map("(?s).{1,12}", behaviour, 1..4).prop_map(|cases| {
            let entry = |(case, (verdict, output, files))| Entry { case, verdict, output, files };
            Snapshot::Cases(cases.into_iter().map(entry).collect())
        })
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn every_byte_survives_even_crlf_conversion(snapshot in snapshots()) {
            let text = snapshot.to_string();
            prop_assert!(text.lines().all(|line| line == line.trim_end()));
            prop_assert_eq!(&parse(&text).unwrap(), &snapshot);
            prop_assert_eq!(&parse(&text.replace('\n', "\r\n")).unwrap(), &snapshot);
        }

        #[test]
        fn an_edited_file_is_refused_or_read_consistently(
            at: Index,
            removed in 0..20_usize,
            added in "[ -~\n骑]{0,6}",
        ) {
            let at = at.index(FROZEN.len());
            let rest = FROZEN.get(at + removed..).unwrap_or_default();
            if let Ok(snapshot) = parse(&format!("{}{added}{rest}", &FROZEN[..at])) {
                let text = snapshot.to_string();
                prop_assert_eq!(parse(&text).unwrap().to_string(), text);
            }
        }
    }
}
