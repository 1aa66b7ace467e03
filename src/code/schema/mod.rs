//! Many changes to one file, built into one program that tries each in turn: a mutant schema.
//!
//! A build costs as much as hundreds of runs. So each piece of code that a change touches becomes a
//! choice between the original and its alternatives, and a small runner, which starts before the
//! program does, runs the program once for each change that a plan names.

mod fuel;
mod protocol;
mod python;
mod units;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;

use regex::regex;

use super::edits::Mutation;
use super::syntax::{Language, Node, Tree};
use crate::base::SourceFile;
use fuel::Scaffold;
pub(crate) use protocol::{Allowance, End, PLAN, REPORT, Record};
use units::{Form, Unit};
pub(crate) use watch::{SEEN, Sight, Subject, Watch};

/// The library functions that the C runner calls, which a student may have defined too.
const RUNNER_CALLS: [&str; 9] =
    ["open", "read", "write", "close", "pipe", "fork", "lseek", "dup2", "mmap"];

/// One file with the changes that can be chosen while it runs. They are known by their indices.
pub(crate) struct Schema {
    pub file: SourceFile,
    choices: Choices,
    /// The lines of each alternative, with its change.
    lines: Vec<(Range<usize>, usize)>,
}

enum Choices {
    /// For each change that is built in, the numbers of the units that it switches.
    Switches(BTreeMap<usize, Vec<usize>>),
    Python(python::Script),
}

impl Schema {
    /// Whether a change can be chosen at run time. One outside the functions needs its own build.
    pub fn can_hold(tree: &Tree, mutations: &[Mutation]) -> Vec<bool> {
        let units = units::all(tree);
        let fits = |it| tree.language() == Language::Python || units::touched(&units, it).is_some();
        mutations.iter().map(fits).collect()
    }

    /// Builds in those of the changes that `chosen` names.
    pub fn new(tree: &Tree, mutations: &[Mutation], chosen: &[usize]) -> Self {
        if tree.language() == Language::Python {
            let choices = Choices::Python(python::Script::new(tree, mutations, chosen));
            return Self { file: python::stand_in(tree), choices, lines: Vec::new() };
        }
        let (units, scaffolds) = (units::all(tree), fuel::scaffolds(tree));
        let mut alternatives: BTreeMap<usize, Vec<(usize, String)>> = BTreeMap::new();
        let mut switches = BTreeMap::new();
        for &index in chosen {
            let Some(touched) = units::touched(&units, &mutations[index]) else { continue };
            for (unit, edits) in &touched {
                let text = fuel::alternative(tree, &units[*unit].range, edits, &scaffolds);
                alternatives.entry(*unit).or_default().push((index, text));
            }
            switches.insert(index, touched.into_keys().collect());
        }
        let edits = chosen.iter().flat_map(|&index| &mutations[index].edits);
        let includes: BTreeSet<_> =
            edits.filter(|it| units::is_include(it)).map(|it| &*it.text).collect();
        let mut writer = Writer {
            language: tree.language(),
            text: String::from_iter(includes),
            line: 1,
            counted: 0,
            lines: Vec::new(),
        };
        writer.file(tree, &units, &scaffolds, &alternatives);
        let file = SourceFile::new(tree.path(), writer.text);
        Self { file, choices: Choices::Switches(switches), lines: writer.lines }
    }

    pub fn has(&self, change: usize) -> bool {
        match &self.choices {
            Choices::Switches(switches) => switches.contains_key(&change),
            Choices::Python(script) => script.has(change),
        }
    }

    /// The changes on whose lines a compiler's log reports errors.
    pub fn blamed(&self, log: &str) -> BTreeSet<usize> {
        let place = regex!(
            r"(?m)^[^\s:]+:([0-9]+):(?:[0-9]+:)?\s+(?:error|required from|note: in expansion)"
        );
        let lines = place.captures_iter(log).filter_map(|found| found[1].parse::<usize>().ok());
        let owner = |line| self.lines.iter().find(|(lines, _)| lines.contains(&line));
        lines.filter_map(owner).map(|&(_, index)| index).collect()
    }

    /// The file that tells the runner to try the original, and then these changes.
    pub fn plan(&self, allowance: Allowance, chosen: &[usize]) -> String {
        match &self.choices {
            Choices::Switches(switches) => {
                let units = |&index: &usize| Some((index, &switches.get(&index)?[..]));
                protocol::plan(allowance, chosen.iter().filter_map(units))
            }
            Choices::Python(script) => script.plan(allowance, chosen),
        }
    }
}

struct Writer {
    language: Language,
    text: String,
    /// The number of the line at offset `counted`.
    line: usize,
    counted: usize,
    lines: Vec<(Range<usize>, usize)>,
}

/// What is written between two bytes of the original. At one offset, they come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Insertion<'a> {
    /// Inner units, which are numbered later, close first.
    Close(std::cmp::Reverse<usize>),
    Scaffold(&'a str),
    Open(usize),
}

impl Writer {
    fn file(
        &mut self,
        tree: &Tree,
        units: &[Unit],
        scaffolds: &[Scaffold],
        alternatives: &BTreeMap<usize, Vec<(usize, String)>>,
    ) {
        let (runner_at, runner) = runner(tree);
        let mut insertions = vec![(runner_at, Insertion::Scaffold(&runner))];
        insertions.extend(scaffolds.iter().map(|it| (it.offset, Insertion::Scaffold(&it.text))));
        for &unit in alternatives.keys() {
            let Range { start, end } = units[unit].range;
            insertions.extend([
                (start, Insertion::Open(unit)),
                (end, Insertion::Close(std::cmp::Reverse(unit))),
            ]);
        }
        // A stable sort that ignores the scaffolds' texts keeps them in the order they were made.
        insertions.sort_by_key(|&(offset, it)| {
            (offset, if let Insertion::Scaffold(_) = it { Insertion::Scaffold("") } else { it })
        });
        let mut copied = 0;
        for (offset, insertion) in insertions {
            self.text += &tree.text()[copied..offset];
            copied = offset;
            match insertion {
                Insertion::Scaffold(text) => self.text += text,
                Insertion::Open(unit) => self.open(unit, &units[unit].form),
                Insertion::Close(unit) => self.close(&units[unit.0].form, &alternatives[&unit.0]),
            }
        }
        self.text += &tree.text()[copied..];
    }

    /// The original comes first, so that a compiler blames a clash of types on the alternative.
    fn open(&mut self, unit: usize, form: &Form) {
        let at = format!("{}({unit})", fuel::runner_function(self.language, "at"));
        let _ = match (self.language, form) {
            (Language::Rust, Form::Statement) => write!(self.text, "{{ match {at} {{ 0 => {{ "),
            (Language::Rust, Form::Expression { .. }) => {
                write!(self.text, "(match {at} {{ 0 => {{ ")
            }
            (_, Form::Statement) => write!(self.text, "{{ if ({at} == 0) {{ "),
            (_, Form::Expression { cast }) => write!(self.text, "({at} == 0 ? {cast}("),
        };
    }

    fn close(&mut self, form: &Form, alternatives: &[(usize, String)]) {
        let is_statement = *form == Form::Statement;
        if self.language == Language::Rust {
            self.text += "\n},";
            for (index, text) in alternatives {
                self.alternative(*index, &format!("{} => {{ {text}\n}},", index + 1));
            }
            self.text +=
                if is_statement { "_ => unreachable!() } }" } else { "_ => unreachable!() })" };
        } else {
            self.text += if is_statement { "\n} else " } else { "\n) : " };
            self.choice(form, alternatives);
            self.text += if is_statement { "}" } else { ")" };
        }
    }

    /// Chooses by halving, since a `switch` would capture the alternatives' `break`s.
    fn choice(&mut self, form: &Form, alternatives: &[(usize, String)]) {
        let (earlier, later) = alternatives.split_at(alternatives.len() / 2);
        let Some((index, text)) = later.first() else { return };
        let chosen = format!("{}() <= {index}", fuel::runner_function(self.language, "chosen"));
        let [open, middle, close] = match (form, earlier.is_empty()) {
            (Form::Statement, true) => return self.alternative(*index, &format!("{{ {text}\n}}")),
            (Form::Expression { cast }, true) => {
                return self.alternative(*index, &format!("{cast}({text}\n)"));
            }
            (Form::Statement, false) => [&format!("{{ if ({chosen}) "), " else ", "}"],
            (Form::Expression { .. }, false) => [&format!("({chosen} ? "), " : ", ")"],
        };
        self.text += open;
        self.choice(form, earlier);
        self.text += middle;
        self.choice(form, later);
        self.text += close;
    }

    /// Each has lines to itself, so that an error's line says which one to leave out.
    fn alternative(&mut self, index: usize, text: &str) {
        self.text.push('\n');
        let first = self.current_line();
        self.text.extend([text, "\n"]);
        let next = self.current_line();
        self.lines.push((first..next, index));
    }

    fn current_line(&mut self) -> usize {
        self.line += self.text[self.counted..].matches('\n').count();
        self.counted = self.text.len();
        self.line
    }
}

/// The runner's source, and where it goes.
fn runner(tree: &Tree) -> (usize, String) {
    match tree.language() {
        Language::Java => (tree.text().len(), format!("\n{}", include_str!("runners/Runner.java"))),
        Language::Rust => {
            (tree.text().len(), format!("\n{}", include_str!("runners/runner.rs.in")))
        }
        _ => {
            let own = tree
                .functions()
                .into_iter()
                .filter(|it| RUNNER_CALLS.contains(&it.name) && tree.language() == Language::C);
            let renames: String =
                own.map(|it| format!("#define {0} kibitzer_own_{0}\n", it.name)).collect();
            (after_includes(tree), format!("\n{}\n{renames}", include_str!("runners/runner.c")))
        }
    }
}

/// Past the opening `#include`s, which may be precompiled, and before the student's macros.
fn after_includes(tree: &Tree) -> usize {
    let top = tree.nodes().next().into_iter().flat_map(Node::children);
    top.take_while(|it| it.is(&["preproc_include"])).last().map_or(0, |it| it.range().end)
}
