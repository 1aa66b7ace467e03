//! Writing an input again with changes, and mending whatever those changes break.
//!
//! The grammar runs as usual and takes each choice from the old tree. A value that no longer fits
//! moves to the nearest that does, a loop whose count fell loses its last rounds, and what the
//! tree lacks is written as simply as can be.

use std::collections::HashMap;
use std::ops::Range;

use super::float::Grid;
use super::narrow::narrowed;
use super::{MAX_LENGTH, Page, aim};
use crate::problem::grammar::analysis::Analysis;
use crate::problem::grammar::byte_set::ByteSet;
use crate::problem::grammar::run::{Cause, Machine, Outcome, Question, State, Tape, Want};
use crate::problem::grammar::syntax::Site;
use crate::problem::grammar::value::{Integer, Numeral, Value};
use crate::problem::grammar::{Grammar, NodeKind, Tree};

/// Changes to the nodes of a [`Tree`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit(HashMap<usize, Change>);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Change {
    Drop,
    Replace(Vec<u8>),
}

impl Edit {
    /// Removes a round from its loop, or gives a field its simplest form.
    pub fn remove(&mut self, id: usize) {
        self.0.insert(id, Change::Drop);
    }

    pub fn replace(&mut self, field: usize, text: impl Into<Vec<u8>>) {
        self.0.insert(field, Change::Replace(text.into()));
    }

    pub fn set(&mut self, field: usize, number: i64) {
        self.replace(field, number.to_string());
    }

    fn drops(&self, id: usize) -> bool {
        self.0.get(&id) == Some(&Change::Drop)
    }
}

impl Grammar {
    /// The input that results from an edit, unless an assertion fails. It needs validating, since
    /// a field may run into the text after it.
    pub fn rewrite(&self, tree: &Tree, edit: &Edit) -> Option<Vec<u8>> {
        let length = tree.text().len();
        let tape = Rewriter {
            analysis: self.analysis(),
            page: Page::new(length + length.clamp(1024, MAX_LENGTH)),
            tree,
            edit,
            unused: 0..tree.nodes().len(),
        };
        let mut machine = Machine { state: State::new(&self.program, length), tape };
        machine.run().ok().map(|()| machine.tape.page.text)
    }
}

struct Rewriter<'a> {
    analysis: &'a Analysis,
    page: Page,
    tree: &'a Tree,
    edit: &'a Edit,
    /// The nodes that are left of the current round or loop.
    unused: Range<usize>,
}

impl<'a> Rewriter<'a> {
    /// The next node that is kept, passing over those of commands before `site`.
    fn peek(&mut self, site: Site) -> Option<usize> {
        while !self.unused.is_empty() {
            let (id, node) = (self.unused.start, &self.tree[self.unused.start]);
            if node.site > site || (node.site == site && !self.edit.drops(id)) {
                return (node.site == site).then_some(id);
            }
            self.unused.start = node.after;
        }
        None
    }

    fn take(&mut self, site: Site) -> Option<usize> {
        self.peek(site).inspect(|&id| self.unused.start = self.tree[id].after)
    }

    fn wished_text(&mut self, site: Site) -> Option<&'a [u8]> {
        self.take(site).map(|id| match self.edit.0.get(&id) {
            Some(Change::Replace(text)) => text,
            _ => self.tree.text_of(id),
        })
    }

    /// Runs `inner` on the children of the next node from `site`.
    fn descend(
        machine: &mut Machine<Self>,
        site: Site,
        inner: impl FnOnce(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        let tape = &mut machine.tape;
        let children = tape.take(site).map_or(0..0, |id| id + 1..tape.tree[id].after);
        let siblings = std::mem::replace(&mut tape.unused, children);
        inner(machine)?;
        machine.tape.unused = siblings;
        Ok(())
    }

    /// The text that `want` accepts and that is most like `wished`.
    fn nearest(&self, want: &Want, wished: Option<&[u8]>) -> Result<Vec<u8>, Cause> {
        let mut text = Vec::new();
        match want {
            Want::Integer(range) => {
                let wished = wished.and_then(|text| Numeral::integer(text).to_integer());
                aim::nearest(wished.unwrap_or(Integer::ZERO), range).write(&mut text);
            }
            Want::Float { range, places, notation } => {
                let wished = Numeral::float(wished.unwrap_or(b"0"));
                let grid = Grid::new(range, places.as_ref(), *notation, wished.places())?;
                let units = wished.to_fraction().map_or(Integer::ZERO, |old| grid.units_of(&old));
                text = grid.spell(&aim::nearest(units, &grid.units)).into_bytes();
            }
            Want::Text { pattern, lengths } => {
                self.page.has_room(*lengths.start())?;
                if let Some(wished) = wished {
                    text.extend(wished.iter().take(*lengths.end()));
                    text.resize(text.len().max(*lengths.start()), *text.last().unwrap_or(&b'a'));
                } else {
                    pattern.sample(*lengths.start(), &mut |_, _| 0, &mut text);
                }
            }
        }
        Ok(text)
    }
}

impl Tape for Rewriter<'_> {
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
        let want = narrowed(want, self.analysis.hints(site), state)?;
        let wished = self.wished_text(site);
        if let (Want::Integer(_) | Want::Float { .. }, Some(wished)) = (&want, wished)
            && let Ok(value) = self.page.field(&want, wished)
        {
            return Ok(value);
        }
        self.page.field(&want, &self.nearest(&want, wished)?)
    }

    fn end(&mut self) -> Result<(), Cause> {
        self.page.end()
    }

    fn decide(&mut self, question: Question, yes: ByteSet) -> bool {
        let wish = match question {
            Question::Assertion => true,
            Question::Branch(site) => {
                self.take(site).is_some_and(|id| self.tree[id].kind == NodeKind::Branch(true))
            }
            Question::AnotherRound(site) => self.peek(site).is_some(),
        };
        self.page.decide(yes, || wish)
    }

    fn repeat(
        machine: &mut Machine<Self>,
        site: Site,
        _: Option<usize>,
        rounds: impl FnOnce(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        Self::descend(machine, site, rounds)
    }

    fn round(
        machine: &mut Machine<Self>,
        site: Site,
        body: impl Fn(&mut Machine<Self>) -> Outcome,
    ) -> Outcome {
        Self::descend(machine, site, body)
    }
}
