//! Writing an input: at random, or after the pattern of an existing one.

mod aim;
mod attempts;
mod chooser;
mod draw;
mod float;
mod narrow;
mod permutation;
mod recipe;
mod rewrite;

pub(crate) use recipe::{Recipe, Shape, Size, Values};
pub(crate) use rewrite::Edit;

use super::byte_set::ByteSet;
use super::run::{Cause, Want};
use super::value::Value;

/// The longest input that is drawn, or that a rewrite may grow by.
const MAX_LENGTH: usize = 16 << 20;

/// The text so far, and what the tests so far have promised of its next byte.
struct Page {
    text: Vec<u8>,
    next: ByteSet,
    limit: usize,
}

impl Page {
    fn new(limit: usize) -> Self {
        Self { text: Vec::new(), next: ByteSet::ANYTHING, limit }
    }

    fn has_room(&self, length: usize) -> Result<(), Cause> {
        if length <= self.limit - self.text.len() { Ok(()) } else { Err(Cause::TooLong) }
    }

    fn literal(&mut self, text: &[u8]) -> Result<(), Cause> {
        let Some(&first) = text.first() else { return Ok(()) };
        if !self.next.has(first) {
            return Err(ruled_out());
        }
        self.has_room(text.len())?;
        self.text.extend(text);
        self.next = ByteSet::ANYTHING;
        Ok(())
    }

    /// Writes a field, if reading `text` back would accept all of it.
    fn field(&mut self, want: &Want, text: &[u8]) -> Result<Value, Cause> {
        match want.accept(text)? {
            (value, length) if length == text.len() => self.literal(text).map(|()| value),
            (_, length) => Err(Cause::expected("the end of the field", &text[length..])),
        }
    }

    fn end(&mut self) -> Result<(), Cause> {
        self.next = self.next & ByteSet::END;
        if self.next == ByteSet::END { Ok(()) } else { Err(ruled_out()) }
    }

    /// Settles a test that holds for the bytes in `yes`: as `wish` says, if it can go either way.
    fn decide(&mut self, yes: ByteSet, wish: impl FnOnce() -> bool) -> bool {
        let holds = yes == self.next || (yes != ByteSet::NOTHING && wish());
        self.next = if holds { yes } else { self.next - yes };
        holds
    }
}

fn ruled_out() -> Cause {
    Cause::Mismatch("an earlier MATCH or ISEOF rules this out".into())
}
