//! The interpreter. It follows a grammar's commands; its [`Tape`] reads or writes the text.

mod state;
mod stop;
mod variables;
mod want;

use std::collections::BTreeSet;

pub(super) use state::State;
pub(super) use stop::{Cause, Stop, described};
pub(super) use variables::{Index, Variables};
pub(super) use want::Want;

use super::byte_set::ByteSet;
use super::syntax::{Expr, Kind, Loop, Repeat, Site, Test};
use super::value::Value;

/// The result of running some commands.
pub(super) type Outcome = Result<(), Stop>;

/// What is being tested.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Question {
    Assertion,
    Branch(Site),
    /// Whether a `WHILE` goes on.
    AnotherRound(Site),
}

/// The text that a grammar runs over.
pub(super) trait Tape: Sized {
    fn offset(&self) -> usize;

    /// What the next byte can be.
    fn next(&self) -> ByteSet;

    fn literal(&mut self, text: &[u8]) -> Result<(), Cause>;

    fn field(&mut self, site: Site, want: Want, state: &mut State) -> Result<Value, Cause>;

    fn end(&mut self) -> Result<(), Cause>;

    /// Answers a test that holds if the next byte is among `yes`, and fails for the rest.
    fn decide(&mut self, question: Question, yes: ByteSet) -> bool;

    /// Runs a whole loop by calling `rounds`. The `count` of a `WHILE` is not known.
    fn repeat(
        machine: &mut Machine<Self>,
        site: Site,
        count: Option<usize>,
        rounds: impl FnOnce(&mut Machine<Self>) -> Outcome,
    ) -> Outcome;

    /// Runs the next round of the loop at `site` by calling `body`.
    fn round(
        machine: &mut Machine<Self>,
        site: Site,
        body: impl Fn(&mut Machine<Self>) -> Outcome,
    ) -> Outcome;
}

pub(super) struct Machine<'g, T> {
    pub state: State<'g>,
    pub tape: T,
}

impl<T: Tape> Machine<'_, T> {
    pub fn run(&mut self) -> Outcome {
        self.block(&self.state.program.top)
    }

    fn block(&mut self, sites: &[Site]) -> Outcome {
        sites.iter().try_for_each(|&site| self.command(site))
    }

    fn command(&mut self, site: Site) -> Outcome {
        let here = |cause| Stop { site, cause };
        match &self.state.program[site].kind {
            Kind::Loop(repeated) => self.repeat(site, repeated),
            Kind::If { test, then, otherwise } => {
                let holds = self.holds(test, Question::Branch(site)).map_err(here)?;
                self.block(if holds { then } else { otherwise })
            }
            Kind::Literal(text) => self.literal(text).map_err(here),
            Kind::Eof => self.tape.end().map_err(here),
            Kind::Field(field, target) => {
                let want = self.state.want(field).map_err(here)?;
                let value = self.tape.field(site, want, &mut self.state).map_err(here)?;
                self.state.spend(value.cost()).map_err(here)?;
                target.as_ref().map_or(Ok(()), |to| self.state.assign(to, value)).map_err(here)
            }
            Kind::Assert(test) => self.assert(test).map_err(here),
            Kind::Set(pairs) => pairs.iter().try_for_each(|(variable, expr)| {
                self.state
                    .value(expr)
                    .and_then(|new| self.state.assign(variable, new))
                    .map_err(here)
            }),
            Kind::Unset(names) => {
                names.iter().for_each(|&name| self.state.variables.unset(name));
                self.state.changes += 1;
                self.state.spend(names.len() as u64).map_err(here)
            }
        }
    }

    fn literal(&mut self, text: &Expr) -> Result<(), Cause> {
        if let Expr::Constant(Value::Text(text)) = text {
            self.state.spend(1)?;
            return self.tape.literal(text);
        }
        self.tape.literal(&self.state.value(text)?.into_text()?)
    }

    fn holds(&mut self, test: &Test, question: Question) -> Result<bool, Cause> {
        let yes = self.state.test(test, self.tape.next())?;
        Ok(self.tape.decide(question, yes))
    }

    fn assert(&mut self, test: &Test) -> Result<(), Cause> {
        if let Test::All(parts) = test {
            return parts.iter().try_for_each(|part| self.assert(part));
        }
        if self.holds(test, Question::Assertion)? {
            return Ok(());
        }
        let evidence = match test {
            Test::Unique(names) => self.state.repetition(names)?.unwrap_or_default(),
            _ => self.values_in(test),
        };
        let colon = if evidence.is_empty() { "" } else { ": " };
        Err(Cause::Mismatch(format!("the assertion fails{colon}{evidence}")))
    }

    /// The values of the first few plain variables in a test, such as `n = 3, m = 9`.
    fn values_in(&self, test: &Test) -> String {
        let shown = BTreeSet::from_iter(test.names()).into_iter().filter_map(|name| {
            let value = self.state.variables.get(name, &Index::Scalar)?;
            Some(format!("{} = {value}", self.state.spell(name, &Index::Scalar)))
        });
        shown.take(4).collect::<Vec<_>>().join(", ")
    }

    fn repeat(&mut self, site: Site, repeated: &Loop) -> Outcome {
        let here = |cause| Stop { site, cause };
        self.count_round(repeated, 0).map_err(here)?;
        let count = match &repeated.repeat {
            Repeat::Times(count) => Some(self.count(count).map_err(here)?),
            Repeat::While(_) => None,
        };
        T::repeat(self, site, count, |machine| {
            let mut done = 0;
            while machine.goes_on(site, repeated, Some(done) < count).map_err(here)? {
                let before = (machine.tape.offset(), machine.state.changes);
                T::round(machine, site, |machine| {
                    machine.block(repeated.separator.filter(|_| done > 0).as_slice())?;
                    machine.block(&repeated.body)
                })?;
                done += 1;
                machine.count_round(repeated, done).map_err(here)?;
                // Only the first round lacks the separator, so any later idle one is final.
                let idle = done > 1 && before == (machine.tape.offset(), machine.state.changes);
                if idle {
                    return count.map(|_| ()).ok_or(here(Cause::Runaway));
                }
            }
            Ok(())
        })
    }

    fn count(&mut self, expr: &Expr) -> Result<usize, Cause> {
        let count = self.state.integer(expr)?;
        match count.small().map(u32::try_from) {
            Some(Ok(count)) => Ok(count as usize),
            _ => Err(format!("cannot repeat {} times", Value::Integer(count)).into()),
        }
    }

    fn count_round(&mut self, repeated: &Loop, done: usize) -> Result<(), Cause> {
        self.state.spend(1)?;
        repeated.counter.as_ref().map_or(Ok(()), |counter| self.state.assign(counter, done.into()))
    }

    fn goes_on(&mut self, site: Site, repeated: &Loop, counted: bool) -> Result<bool, Cause> {
        match &repeated.repeat {
            Repeat::Times(_) => Ok(counted),
            Repeat::While(test) => self.holds(test, Question::AnotherRound(site)),
        }
    }
}
