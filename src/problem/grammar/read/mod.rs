//! Reading an input: validating it, and noting what is in it.

mod bounds;
mod rejection;
mod scenarios;
mod tree;

use std::ops::Range;

pub(crate) use rejection::Rejection;
pub(crate) use scenarios::Scenarios;
pub(crate) use tree::{NodeKind, Tree};

use super::Grammar;
use super::byte_set::ByteSet;
use super::run::{Cause, Machine, Outcome, Question, State, Tape, Want, described};
use super::syntax::Site;
use super::value::Value;

impl Grammar {
    pub fn validate(&self, input: &[u8]) -> Result<(), Rejection> {
        self.read(input, &mut ())
    }

    /// Validates what was just written.
    pub(super) fn read_back(&self, input: &[u8]) -> Outcome {
        self.reader(input, &mut ()).run()
    }

    fn read(&self, input: &[u8], observer: &mut impl Observer) -> Result<(), Rejection> {
        let mut machine = self.reader(input, observer);
        machine.run().map_err(|stop| Rejection::new(self, &stop, input, machine.tape.offset))
    }

    fn reader<'a, O>(&self, input: &'a [u8], observer: &'a mut O) -> Machine<'_, Reader<'a, O>> {
        let state = State::new(&self.program, input.len());
        Machine { state, tape: Reader { input, offset: 0, observer } }
    }
}

/// Is told of each part of an input as it is read.
trait Observer {
    fn field(&mut self, _: Site, _: &Want, _: &Value, _span: Range<usize>) {}

    /// A part that may hold others begins at `_offset`.
    fn open(&mut self, _: Site, _: NodeKind, _offset: usize) {}

    fn close(&mut self, _offset: usize) {}
}

impl Observer for () {}

struct Reader<'a, O> {
    input: &'a [u8],
    offset: usize,
    observer: &'a mut O,
}

impl<'a, O: Observer> Reader<'a, O> {
    fn rest(&self) -> &'a [u8] {
        &self.input[self.offset..]
    }

    fn enclose(
        machine: &mut Machine<Self>,
        site: Site,
        kind: NodeKind,
        inner: impl FnOnce(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        machine.tape.observer.open(site, kind, machine.tape.offset);
        inner(machine)?;
        machine.tape.observer.close(machine.tape.offset);
        Ok(())
    }
}

impl<O: Observer> Tape for Reader<'_, O> {
    fn offset(&self) -> usize {
        self.offset
    }

    fn next(&self) -> ByteSet {
        self.rest().get(..1).map_or(ByteSet::END, ByteSet::of)
    }

    fn literal(&mut self, text: &[u8]) -> Result<(), Cause> {
        let matched = text.iter().zip(self.rest()).take_while(|(a, b)| a == b).count();
        self.offset += matched;
        match &text[matched..] {
            [] => Ok(()),
            missing => Err(Cause::expected(&described(missing), self.rest())),
        }
    }

    fn field(&mut self, site: Site, want: Want, _: &mut State) -> Result<Value, Cause> {
        let (value, length) = want.accept(self.rest())?;
        self.observer.field(site, &want, &value, self.offset..self.offset + length);
        self.offset += length;
        Ok(value)
    }

    fn end(&mut self) -> Result<(), Cause> {
        match self.rest() {
            [] => Ok(()),
            rest => Err(Cause::expected(&described(b""), rest)),
        }
    }

    fn decide(&mut self, question: Question, yes: ByteSet) -> bool {
        let holds = yes != ByteSet::NOTHING;
        if let Question::Branch(site) = question {
            self.observer.open(site, NodeKind::Branch(holds), self.offset);
            self.observer.close(self.offset);
        }
        holds
    }

    fn repeat(
        machine: &mut Machine<Self>,
        site: Site,
        _: Option<usize>,
        rounds: impl FnOnce(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        Self::enclose(machine, site, NodeKind::Loop, rounds)
    }

    fn round(
        machine: &mut Machine<Self>,
        site: Site,
        body: impl Fn(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        Self::enclose(machine, site, NodeKind::Round, body)
    }
}
