//! One attempt at a random input. A round that fails is taken back and drawn again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::aim::Aim;
use super::chooser::Chooser;
use super::float::Grid;
use super::narrow::{narrowed, narrowed_range};
use super::permutation::Permutation;
use super::{MAX_LENGTH, Page};
use crate::problem::grammar::analysis::Hint;
use crate::problem::grammar::byte_set::ByteSet;
use crate::problem::grammar::run::{
    Cause, Index, Machine, Outcome, Question, State, Stop, Tape, Want,
};
use crate::problem::grammar::syntax::{Kind, Loop, Program, Repeat, Site, Test};
use crate::problem::grammar::value::{Integer, Value};

/// The most rounds or characters where the grammar sets no limit.
const OPEN_LIMIT: usize = 1_000;
/// No further scenario is begun past this length: a grammar that does not limit their total size
/// would give inputs that no correct program gets through.
const SCENARIOS_LENGTH: usize = 2 << 20;

/// How far a loop has got.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    pub site: Site,
    pub done: usize,
    pub planned: usize,
}

pub(super) struct Drawer<'a, 'g> {
    chooser: &'a mut Chooser<'g>,
    pub page: Page,
    /// The loops under way, outermost first. After a failure, those that it happened in.
    pub loops: Vec<Progress>,
    /// Where each tuple of each `UNIQUE` was last written. Entries may be out of date.
    tuples: BTreeMap<(usize, Vec<Value>), Index>,
    /// The fields that must now end a loop such as `WHILE(n != 0)`.
    closing: Vec<Site>,
    permutation: Option<Permutation>,
}

impl<'a, 'g> Drawer<'a, 'g> {
    pub fn new(chooser: &'a mut Chooser<'g>) -> Self {
        let page = Page::new(MAX_LENGTH);
        let (loops, tuples, closing) = Default::default();
        Self { chooser, page, loops, tuples, closing, permutation: None }
    }

    fn number(&mut self, site: Site, range: &RangeInclusive<Integer>) -> Integer {
        if self.closing.contains(&site) {
            let aim = if self.chooser.rng.one_in(4) { Aim::Edge } else { Aim::Simplest };
            return aim.pick(range, &mut self.chooser.rng);
        }
        let left = self.loops.last().map_or(1, |inner| inner.planned.saturating_sub(inner.done));
        self.chooser.number(site, range, left)
    }

    /// A count from a range whose end may stand for "no limit".
    fn open_count(&mut self, site: Site, range: RangeInclusive<Integer>) -> usize {
        let (low, mut high) = range.into_inner();
        if high >= Integer::Small(i64::MAX) {
            high = low.clone().max(OPEN_LIMIT.into());
        }
        self.number(site, &(low.clone()..=high.max(low))).as_count()
    }

    fn compose(&mut self, site: Site, want: &Want, state: &State) -> Result<Vec<u8>, Cause> {
        let mut text = Vec::new();
        match (want, self.member(site, state)) {
            (_, Some(Value::Integer(member))) => member.write(&mut text),
            (_, Some(Value::Text(member))) => text.extend(member.iter()),
            (Want::Integer(range), _) => {
                let mut number = self.number(site, range);
                while self.permutation.as_mut().is_some_and(|it| it.skips(&number)) {
                    number = self.number(site, range);
                }
                number.write(&mut text);
            }
            (Want::Float { range, places, notation }, _) => {
                let grid = Grid::new(range, places.as_ref(), *notation, self.chooser.rng.index(7))?;
                text = grid.spell(&self.number(site, &grid.units)).into_bytes();
            }
            (Want::Text { pattern, lengths }, _) => {
                let (shortest, longest) = lengths.clone().into_inner();
                let length = self.open_count(site, shortest.into()..=longest.into());
                self.page.has_room(length)?;
                text = self.chooser.text(pattern, length);
            }
        }
        Ok(text)
    }

    /// One of the first elements of the array that a field must be in, if there is such an array.
    fn member(&mut self, site: Site, state: &State) -> Option<Value> {
        let array = self.chooser.analysis.hints(site).iter().find_map(|hint| match hint {
            Hint::Among(array) => Some(*array),
            _ => None,
        })?;
        let members: Vec<_> = state.variables.entries(array).take(100).collect();
        self.chooser.rng.pick(&members).map(|(_, value)| Value::clone(value))
    }

    /// Catches a repeated value now. The `UNIQUE` itself comes too late to redraw only that one.
    fn check_unique(&mut self, site: Site, value: &Value, state: &mut State) -> Result<(), Cause> {
        let Some(target) = state.program[site].kind.target() else { return Ok(()) };
        let groups = self.chooser.analysis.unique.iter().enumerate();
        for (group, names) in groups.filter(|(_, names)| names.contains(&target.name)) {
            let index = state.index(target)?;
            let tuple_at = |at: &Index| -> Option<Vec<Value>> {
                let cell = |&name| match name == target.name && *at == index {
                    true => Some(value.clone()),
                    false => state.variables.get(name, at).cloned(),
                };
                names.iter().map(cell).collect()
            };
            let Some(tuple) = tuple_at(&index) else { continue };
            let holder = self.tuples.entry((group, tuple.clone())).or_insert(index.clone());
            if *holder != index && tuple_at(holder) == Some(tuple) {
                return Err(Cause::Duplicate);
            }
            *holder = index;
        }
        Ok(())
    }

    /// Readies a round of the loop at `site`.
    fn begin_round(&mut self, site: Site, program: &Program) -> Result<(), Cause> {
        let Some(&Progress { done, planned, .. }) = self.loops.last() else { return Ok(()) };
        let analysis = self.chooser.analysis;
        self.chooser.position = done;
        if let Kind::Loop(Loop { repeat: Repeat::While(test), .. }) = &program[site].kind
            && done == planned
            && !test.looks_ahead()
        {
            self.closing = analysis.flow.inputs(program, site).into_iter().collect();
        }
        let is_scenario = analysis.has_scenarios() && self.loops.len() == 1;
        if is_scenario && done > 0 && self.offset() > SCENARIOS_LENGTH && self.closing.is_empty() {
            return Err(Cause::TooLong);
        }
        Ok(())
    }
}

/// How many times to draw a round, given how it failed and how many steps that took.
fn patience(program: &Program, stop: &Stop, steps: u64, rounds_done: usize) -> usize {
    let needs_fresh_value = match &program[stop.site].kind {
        Kind::Assert(test) => test.contains(|test| matches!(test, Test::InArray(..))),
        _ => stop.cause == Cause::Duplicate,
    };
    match stop.cause {
        Cause::TooLong | Cause::Runaway => 0,
        _ if steps > 200 => 3,
        // The last free value of n takes about n tries to find.
        _ if needs_fresh_value => 32 + 16 * rounds_done,
        _ => 32,
    }
}

impl Tape for Drawer<'_, '_> {
    fn offset(&self) -> usize {
        self.page.text.len()
    }

    fn next(&self) -> ByteSet {
        self.page.next
    }

    fn literal(&mut self, text: &[u8]) -> Result<(), Cause> {
        self.page.literal(text)
    }

    fn field(&mut self, site: Site, want: Want, state: &mut State) -> Result<Value, Cause> {
        let want = narrowed(want, self.chooser.analysis.hints(site), state)?;
        let text = self.compose(site, &want, state)?;
        state.spend(text.len() as u64 / 8)?;
        let value = self.page.field(&want, &text)?;
        self.check_unique(site, &value, state)?;
        self.permutation.iter_mut().for_each(|permutation| permutation.take(&value));
        Ok(value)
    }

    fn end(&mut self) -> Result<(), Cause> {
        self.page.end()
    }

    fn decide(&mut self, question: Question, yes: ByteSet) -> bool {
        self.page.decide(yes, || match question {
            Question::Assertion => true,
            Question::Branch(_) => self.chooser.rng.one_in(2),
            Question::AnotherRound(_) => self.loops.last().is_some_and(|at| at.done < at.planned),
        })
    }

    fn repeat(
        machine: &mut Machine<Self>,
        site: Site,
        count: Option<usize>,
        rounds: impl FnOnce(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        let Machine { state, tape } = machine;
        let planned = count.unwrap_or_else(|| {
            // An empty list is seldom meant to be valid, even where the grammar lets it be.
            let any = Integer::ONE..=Integer::Small(i64::MAX);
            tape.open_count(site, narrowed_range(any, tape.chooser.analysis.hints(site), state))
        });
        tape.loops.push(Progress { site, done: 0, planned });
        tape.permutation = Permutation::of(state.program, site, tape.chooser.analysis);
        let outcome = rounds(machine);
        machine.tape.permutation = None;
        outcome?;
        machine.tape.loops.pop();
        if count.is_none() {
            machine.tape.closing.clear();
        }
        Ok(())
    }

    fn round(
        machine: &mut Machine<Self>,
        site: Site,
        body: impl Fn(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        let (program, tape) = (machine.state.program, &mut machine.tape);
        tape.begin_round(site, program).map_err(|cause| Stop { site, cause })?;
        let (length, next, depth) = (tape.offset(), tape.page.next, tape.loops.len());
        let (loose, done) = (tape.chooser.loose, tape.loops.last().map_or(0, |at| at.done));
        let checkpoint = machine.state.variables.checkpoint();
        let mut tries = 0;
        let outcome = loop {
            let steps = machine.state.steps;
            let outcome = body(machine);
            let steps = machine.state.steps - steps;
            if let Some(permutation) = &mut machine.tape.permutation {
                let (skipped, their_steps) = permutation.settle();
                tries += skipped;
                machine.state.steps += their_steps;
            }
            let Err(stop) = outcome else { break Ok(()) };
            tries += 1;
            // With nothing written, there is no choice to make differently.
            let fixed = machine.tape.offset() == length
                && matches!(program[stop.site].kind, Kind::Assert(_));
            let patience = patience(program, &stop, steps, done);
            if fixed || tries > patience {
                break Err(stop);
            }
            if let (Some(permutation), Cause::Duplicate) =
                (&mut machine.tape.permutation, &stop.cause)
            {
                permutation.allow(patience - tries, steps, machine.state.steps_left());
            }
            machine.state.variables.restore(&checkpoint);
            let tape = &mut machine.tape;
            tape.page.text.truncate(length);
            tape.page.next = next;
            tape.loops.truncate(depth);
            tape.chooser.loose = true;
        };
        machine.state.variables.release(checkpoint);
        machine.tape.chooser.loose = loose;
        if let (Ok(()), Some(progress)) = (&outcome, machine.tape.loops.last_mut()) {
            progress.done += 1;
        }
        outcome
    }
}
