//! The values of a grammar's variables while it runs.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::mem;

use crate::problem::grammar::syntax::{Name, Program};
use crate::problem::grammar::value::Value;

/// Which element of a variable is meant. The usual forms need no allocation.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Index {
    Scalar,
    One(i64),
    Other(Box<[Value]>),
}

pub(crate) struct Variables {
    slots: Vec<Slot>,
    /// How many array elements there are in all.
    elements: usize,
    /// What each change replaced, while a [`Checkpoint`] is open.
    journal: Vec<Undo>,
    checkpoints: usize,
}

#[derive(Default)]
struct Slot {
    scalar: Option<Value>,
    elements: BTreeMap<Index, Value>,
    /// How often each value occurs; kept only for the arrays that `INARRAY` searches.
    occurrences: Option<BTreeMap<Value, usize>>,
}

struct Undo(Name, Index, Option<Value>);

/// A state that the variables can be taken back to.
pub(crate) struct Checkpoint(usize);

impl Variables {
    pub fn new(program: &Program) -> Self {
        let mut slots: Vec<_> = program.names.iter().map(|_| Slot::default()).collect();
        for name in &program.searched {
            slots[name.0].occurrences = Some(BTreeMap::new());
        }
        Self { slots, elements: 0, journal: Vec::new(), checkpoints: 0 }
    }

    pub fn elements(&self) -> usize {
        self.elements
    }

    pub fn get(&self, name: Name, index: &Index) -> Option<&Value> {
        let slot = &self.slots[name.0];
        if *index == Index::Scalar { slot.scalar.as_ref() } else { slot.elements.get(index) }
    }

    /// Everything that a variable holds, in the order of the indices.
    pub fn entries(&self, name: Name) -> impl Iterator<Item = (&Index, &Value)> {
        let slot = &self.slots[name.0];
        slot.scalar.iter().map(|value| (&Index::Scalar, value)).chain(&slot.elements)
    }

    pub fn contains(&self, name: Name, value: &Value) -> bool {
        self.slots[name.0].occurrences.as_ref().is_some_and(|values| values.contains_key(value))
    }

    pub fn set(&mut self, name: Name, index: Index, value: Option<Value>) {
        let old = self.replace(name, &index, value);
        if self.checkpoints > 0 {
            self.journal.push(Undo(name, index, old));
        }
    }

    pub fn unset(&mut self, name: Name) {
        let indices: Vec<_> = self.entries(name).map(|(index, _)| index.clone()).collect();
        for index in indices {
            self.set(name, index, None);
        }
    }

    fn replace(&mut self, name: Name, index: &Index, value: Option<Value>) -> Option<Value> {
        let slot = &mut self.slots[name.0];
        if let (Some(occurrences), Some(value)) = (&mut slot.occurrences, &value) {
            *occurrences.entry(value.clone()).or_default() += 1;
        }
        self.elements -= slot.elements.len();
        let old = match (index, value) {
            (Index::Scalar, value) => mem::replace(&mut slot.scalar, value),
            (_, Some(value)) => slot.elements.insert(index.clone(), value),
            (_, None) => slot.elements.remove(index),
        };
        self.elements += slot.elements.len();
        if let (Some(occurrences), Some(old)) = (&mut slot.occurrences, &old)
            && let Entry::Occupied(mut count) = occurrences.entry(old.clone())
        {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        old
    }

    pub fn checkpoint(&mut self) -> Checkpoint {
        self.checkpoints += 1;
        Checkpoint(self.journal.len())
    }

    pub fn restore(&mut self, checkpoint: &Checkpoint) {
        for Undo(name, index, old) in self.journal.split_off(checkpoint.0).into_iter().rev() {
            self.replace(name, &index, old);
        }
    }

    pub fn release(&mut self, _: Checkpoint) {
        self.checkpoints -= 1;
        if self.checkpoints == 0 {
            self.journal.clear();
        }
    }
}
