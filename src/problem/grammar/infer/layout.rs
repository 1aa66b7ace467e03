//! The layout of an input: which fields and lists it has, before anything is known of their values.

use std::collections::HashSet;

/// The number of a field, a choice or a loop. They are numbered in the order in which they begin.
pub(super) type Column = usize;

#[derive(Clone, Debug)]
pub(super) enum Part {
    Text(String),
    Field(Column, Extent),
    Repeat(Repeat),
    /// One of several keywords, each with what follows it.
    Choice(Column, Vec<(String, Vec<Part>)>),
}

/// Where a field ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Extent {
    Word,
    Line,
    Number,
    /// At this closing quote.
    Quoted(char),
}

#[derive(Clone, Debug)]
pub(super) struct Repeat {
    pub column: Column,
    pub until: Until,
    pub separator: &'static str,
    pub body: Vec<Part>,
    /// Whether a line break follows the last round. An empty list then has no line at all.
    pub fills_line: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Until {
    Count(Count),
    /// Until this character comes next.
    Next(char),
    End,
}

/// An earlier field, perhaps times another, plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Count {
    pub field: Column,
    pub times: Option<Column>,
    pub plus: i64,
}

impl Part {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into())
    }

    /// Calls `visit` on this part and on all that it holds.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Repeat(repeat) => repeat.body.iter().for_each(|part| part.walk(visit)),
            Self::Choice(_, arms) => {
                arms.iter().flat_map(|(_, parts)| parts).for_each(|part| part.walk(visit));
            }
            Self::Text(_) | Self::Field(..) => {}
        }
    }
}

/// One occurrence of a column in a case.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample<'t> {
    /// How many samples, of any column, came before it.
    pub order: usize,
    pub text: &'t str,
    /// For a field, its round in the loop around it. For a loop, how many rounds it had.
    pub round: usize,
}

/// What the cases hold, by column.
#[derive(Debug, Default)]
pub(super) struct Samples<'t> {
    columns: Vec<Vec<Sample<'t>>>,
    count: usize,
}

impl<'t> Samples<'t> {
    pub fn of(&self, column: Column) -> &[Sample<'t>] {
        self.columns.get(column).map_or(&[], Vec::as_slice)
    }

    /// The texts of a column, and of every other that has one of the same words.
    pub fn pooled_with(&self, column: Column) -> Vec<&'t str> {
        let texts = |samples: &[Sample<'t>]| Vec::from_iter(samples.iter().map(|it| it.text));
        let own: HashSet<_> = texts(self.of(column)).into_iter().collect();
        let is_shared = |sample: &Sample| sample.text.len() > 1 && own.contains(sample.text);
        let related = self.columns.iter().filter(|samples| samples.iter().any(is_shared));
        related.flat_map(|samples| texts(samples)).collect()
    }

    fn add(&mut self, column: Column, text: &'t str, round: usize) {
        self.columns.resize_with(self.columns.len().max(column + 1), Vec::new);
        self.columns[column].push(Sample { order: self.count, text, round });
        self.count += 1;
    }
}

/// A place in a case.
#[derive(Clone, Debug)]
pub(super) struct Cursor<'t> {
    pub rest: &'t str,
    /// By column, the latest value of each field that could be a count.
    counts: Vec<Option<u32>>,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: text, counts: Vec::new() }
    }

    pub fn line(&self) -> &'t str {
        self.rest.lines().next().unwrap_or_default()
    }

    pub fn count(&self, count: Count) -> Option<usize> {
        let value = |column: Column| self.counts.get(column).copied().flatten().map(i64::from);
        let product = value(count.field)?.checked_mul(count.times.map_or(Some(1), value)?)?;
        (product + count.plus).try_into().ok()
    }

    /// Whether a loop that has had `done` rounds has another.
    pub fn goes_on(&self, until: Until, done: usize) -> Option<bool> {
        Some(match until {
            Until::Count(count) => done < self.count(count)?,
            Until::Next(end) => !self.rest.starts_with(end),
            Until::End => !self.rest.is_empty(),
        })
    }

    /// Moves past `parts`, unless the text does not fit them.
    pub fn read(&mut self, parts: &[Part], samples: &mut Samples<'t>) -> Option<()> {
        self.read_round(parts, 0, samples)
    }

    fn read_round(
        &mut self,
        parts: &[Part],
        round: usize,
        samples: &mut Samples<'t>,
    ) -> Option<()> {
        parts.iter().try_for_each(|part| match part {
            Part::Text(text) => self.skip(text),
            &Part::Field(column, extent) => {
                let text = self.take(extent.length(self.rest)?);
                self.counts.resize(self.counts.len().max(column + 1), None);
                self.counts[column] = text.parse().ok();
                samples.add(column, text, round);
                Some(())
            }
            Part::Repeat(repeat) => self.repeat(repeat, samples),
            Part::Choice(column, arms) => {
                let fitting = arms.iter().filter(|(key, _)| self.rest.starts_with(key));
                let (key, parts) = fitting.max_by_key(|(key, _)| key.len())?;
                samples.add(*column, self.take(key.len()), round);
                self.read_round(parts, round, samples)
            }
        })
    }

    fn repeat(&mut self, repeat: &Repeat, samples: &mut Samples<'t>) -> Option<()> {
        let mut done = 0;
        while self.goes_on(repeat.until, done)? {
            let before = self.rest.len();
            self.skip(if done > 0 { repeat.separator } else { "" })?;
            self.read_round(&repeat.body, done, samples)?;
            if self.rest.len() == before {
                return None;
            }
            done += 1;
        }
        samples.add(repeat.column, "", done);
        self.skip(if repeat.fills_line && done > 0 { "\n" } else { "" })
    }

    fn skip(&mut self, text: &str) -> Option<()> {
        self.rest.strip_prefix(text).map(|rest| self.rest = rest)
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }
}

impl Extent {
    /// How long the field at the start of `text` is.
    pub fn length(self, text: &str) -> Option<usize> {
        let length = text.bytes().position(|byte| match self {
            Self::Word => matches!(byte, b' ' | b'\n'),
            Self::Line => byte == b'\n',
            Self::Number => !matches!(byte, b'0'..=b'9' | b'-' | b'.'),
            Self::Quoted(quote) => char::from(byte) == quote,
        })?;
        (length > 0 || matches!(self, Self::Quoted(_))).then_some(length)
    }
}
