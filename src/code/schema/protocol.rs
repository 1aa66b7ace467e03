//! The two files through which a schema's runner is told what to try, and tells what came of it.
//!
//! The plan, except for Python's, is whole numbers: the allowance, and then for each run its choice,
//! how many units that switches, and their numbers. Choice 0 is the original, and comes first. The
//! report has, for each run, a line with the choice, how it ended and the length of its output, and
//! then that output.

use std::fmt::Write;

/// The names of the files in the program's working folder. The runners have them too.
pub(crate) const PLAN: &str = "kibitzer-plan";
pub(crate) const REPORT: &str = "kibitzer-report";

/// What one run may use. A change also gets six times what the original used, if that finished.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    /// Turns of loops and calls, for the original and for a change.
    pub first_turns: u64,
    pub turns: u64,
    /// For what turns do not count.
    pub milliseconds: u64,
    pub output_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    Exited(u8),
    /// It crashed, or used up its allowance.
    Stopped,
    /// It was not run, since the original never came to the code that it changes.
    Unreached,
}

/// One run.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Record<'a> {
    /// The index of the change; `None` for the original.
    pub change: Option<usize>,
    pub end: End,
    pub output: &'a [u8],
}

pub(super) fn plan<'a>(
    allowance: Allowance,
    changes: impl Iterator<Item = (usize, &'a [usize])>,
) -> String {
    let Allowance { first_turns, turns, milliseconds, output_bytes } = allowance;
    let mut plan = format!("{first_turns} {turns} {milliseconds} {output_bytes}\n0 0\n");
    for (index, units) in changes {
        let _ = write!(plan, "{} {}", index + 1, units.len());
        units.iter().for_each(|unit| _ = write!(plan, " {unit}"));
        plan.push('\n');
    }
    plan
}

impl<'a> Record<'a> {
    /// The whole records at the start of a report. The program could have written anything there.
    pub fn all_of(mut report: &'a [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let (head, rest) = report.split_at(memchr::memchr(b'\n', report)? + 1);
            let mut numbers =
                str::from_utf8(head).ok()?.split_whitespace().map(str::parse::<usize>);
            let mut next = || numbers.next()?.ok();
            let (choice, end, length) = (next()?, next()?, next()?);
            let (output, rest) = rest.split_at_checked(length)?;
            report = rest;
            let end = match u8::try_from(end) {
                Ok(status) => End::Exited(status),
                Err(_) if end == 257 => End::Unreached,
                Err(_) => End::Stopped,
            };
            Some(Self { change: choice.checked_sub(1), end, output })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn a_report_that_is_cut_short_gives_its_whole_records(
            outputs in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..9), 1..5),
            cut in 1..6_usize,
        ) {
            let record = |(index, it): (usize, &Vec<u8>)| [format!("{index} 0 {}\n", it.len()).as_bytes(), it].concat();
            let report: Vec<u8> = outputs.iter().enumerate().flat_map(record).collect();
            let read = |report| Record::all_of(report).map(|it| it.output.to_vec()).collect::<Vec<_>>();
            prop_assert_eq!(&read(&report), &outputs);
            prop_assert_eq!(&read(&report[..report.len() - cut]), &outputs[..outputs.len() - 1]);
        }
    }
}
