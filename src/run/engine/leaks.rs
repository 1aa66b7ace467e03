//! Finding the memory that a C or C++ program lost, and the lines that allocated it.
//!
//! `toolchain/leak_counter.c` is linked into the program, and writes a report as the program exits.

use std::collections::{BTreeMap, BTreeSet};

use super::step::Step;
use super::{Ending, Engine, Invocation, Program};
use crate::base::{Error, Result, SourceFile};

const REPORT: &str = ".kibitzer-leaks";

/// The blocks that one line allocated, and that nothing pointed to when the program ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Leak {
    /// A path among the source's files; empty if the line is not known.
    pub file: String,
    /// Counted from 1; 0 if it is not known.
    pub line: usize,
    pub blocks: u64,
    pub bytes: u64,
}

/// Lost blocks that were allocated through the same calls.
#[derive(Debug, PartialEq)]
struct Lost {
    blocks: u64,
    bytes: u64,
    /// Addresses in the executable, innermost first.
    calls: Vec<u64>,
}

impl Engine {
    /// Runs a program that was built as `BuildMode::LeakChecked`, and gives its leaks, largest
    /// first. `None` if it crashed, met a limit or otherwise left before they could be counted.
    pub fn leaks(
        &self,
        program: &Program,
        mut invocation: Invocation,
    ) -> Result<Option<Vec<Leak>>> {
        invocation.collect = vec![REPORT.into()];
        let run = self.run(program, invocation)?;
        let report = run.files.first().filter(|_| matches!(run.outcome.ending, Ending::Exited(_)));
        let Some(lost) = report.and_then(|report| read_report(&report.text())) else {
            return Ok(None);
        };
        let lines =
            self.lines_of(program, lost.iter().flat_map(|it| it.calls.clone()).collect())?;
        let mut totals: BTreeMap<_, (u64, u64)> = BTreeMap::new();
        for Lost { blocks, bytes, calls } in lost {
            let place = calls.iter().find_map(|call| lines.get(call)).cloned().unwrap_or_default();
            let total = totals.entry(place).or_default();
            *total = (total.0.saturating_add(blocks), total.1.saturating_add(bytes));
        }
        let mut leaks: Vec<_> = (totals.into_iter())
            .map(|((file, line), (blocks, bytes))| Leak { file, line, blocks, bytes })
            .collect();
        leaks.sort_by_key(|leak| std::cmp::Reverse(leak.bytes));
        Ok(Some(leaks))
    }

    /// The file and line of each address that lies in the program's own source.
    fn lines_of(
        &self,
        program: &Program,
        addresses: BTreeSet<u64>,
    ) -> Result<BTreeMap<u64, (String, usize)>> {
        if addresses.is_empty() {
            return Ok(BTreeMap::new());
        }
        let list: String = addresses.iter().map(|address| format!("{address:x}\n")).collect();
        let executable = program.executable().display().to_string();
        let command = ["/bin/sh", "-c", r#"exec addr2line -e "$0" < addresses"#, &executable];
        let inputs = vec![SourceFile::new("addresses", list)];
        let step = Step::new(&program.installed, command.map(String::from).into(), inputs, "");
        let run = self.run_compiler(step.reading([program.folder.clone()]))?;
        if run.outcome.ending == Ending::Exited(127) {
            return Err(Error::harness("finding a leak's line needs `addr2line`")
                .fix("install it (sudo apt install binutils)"));
        }
        let answers = program.renames.undo(&String::from_utf8_lossy(&run.stdout.bytes()));
        let places = answers.lines().map(|answer| own_line(answer, &program.source.files));
        Ok(addresses.into_iter().zip(places).filter_map(|(at, place)| Some((at, place?))).collect())
    }
}

/// Reads lines of `BLOCKS BYTES ADDRESS…` in hexadecimal, which a line of `end` closes.
fn read_report(text: &str) -> Option<Vec<Lost>> {
    let read = |line: &str| {
        let mut numbers = line.split(' ').map(|number| u64::from_str_radix(number, 16).ok());
        Some(Lost {
            blocks: numbers.next()??,
            bytes: numbers.next()??,
            calls: numbers.collect::<Option<_>>()?,
        })
    };
    text.strip_suffix("end\n")?.lines().map(read).collect()
}

/// Reads `addr2line`'s `/folder/of/the/build/list.c:12 (discriminator 1)`.
fn own_line(answer: &str, files: &[SourceFile]) -> Option<(String, usize)> {
    let (path, rest) = answer.rsplit_once(':').filter(|_| !answer.starts_with("/usr/"))?;
    let line = rest.split(' ').next()?.parse().ok()?;
    let mut parts = Vec::new();
    for part in path.split('/').filter(|&part| part != ".") {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    let path = parts.join("/");
    let own = files.iter().filter(|file| path.ends_with(&format!("/{}", file.path)));
    Some((own.max_by_key(|file| file.path.len())?.path.clone(), line))
}

/// Reads the same text as a report and as a place. Gives the number of entries, if it is a report.
#[cfg(fuzzing)]
pub(crate) fn entries_in_leak_report(text: &str) -> Option<usize> {
    own_line(text, &[SourceFile::new("a.c", "")]);
    read_report(text).map(|lost| lost.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_report_is_read() {
        let lost = Lost { blocks: 2, bytes: 32, calls: vec![0x11a9, 0x1200] };
        assert_eq!(read_report("2 20 11a9 1200\nend\n"), Some(vec![lost]));
        assert_eq!(read_report("end\n"), Some(Vec::new()));
        for broken in ["", "2 20 11a9\n", "2\nend\n", "2 20 zz\nend\n"] {
            assert_eq!(read_report(broken), None, "{broken:?}");
        }
    }
}
