//! A fixed set of made-up cases, for checking a mended program against the reference.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::search::MAX_BARREN_STEPS;
use super::{Inputs, Order};
use crate::base::{Digest, Result};
use crate::problem::{Case, Data};
use crate::search::budget::{Deadline, in_time};
use crate::search::recall::recall_if;

/// Many programs are run on each case, so a large input or answer is left out.
const MAX_BYTES: usize = 16 << 10;

#[derive(Serialize, Deserialize)]
struct StoredCase {
    text: Vec<u8>,
    answer: Vec<u8>,
    written: Vec<Vec<u8>>,
}

impl Inputs<'_> {
    /// Up to `count` cases that differ from the given ones, the smallest first. They are the same for
    /// a seed, unless `deadline` cuts the making short.
    pub fn made_up(&self, count: usize, deadline: Deadline) -> Result<Vec<Case>> {
        let question = (&*format!("up to {count} made-up cases"), self.origin()?);
        let make = || Ok(self.make(count, deadline)?);
        let stored = recall_if(self.engine, deadline, question, make, |_| !deadline.is_past());
        let cases = in_time(stored)?.unwrap_or_default();
        let examples = self.examples()?;
        let cases = cases.into_iter().enumerate().map(|(nth, stored)| {
            let mut case = examples.slot.filled(&examples.template, &stored.text);
            let writes = Arc::make_mut(&mut case.settings).writes.iter_mut();
            writes.zip(stored.written).for_each(|(file, content)| file.1 = Data::of(content));
            Case { name: format!("made-up/{}", nth + 1), answer: Data::of(stored.answer), ..case }
        });
        Ok(cases.collect())
    }

    fn make(&self, count: usize, deadline: Deadline) -> Result<Vec<StoredCase>> {
        if self.obstacle()?.is_some() {
            return Ok(Vec::new());
        }
        let words = |input: &[u8]| {
            let words = input.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
            Digest::keyed("words").with_each(words).finish()
        };
        let mut seen: HashSet<_> =
            self.examples()?.texts().map(|it| words(it.as_bytes())).collect();
        let (mut cases, mut next, mut last_new) = (Vec::new(), 0, 0);
        while cases.len() < count && next < last_new + MAX_BARREN_STEPS && !deadline.is_past() {
            let steps = Vec::from_iter(next..next + (count - cases.len()).min(16));
            next += steps.len();
            let inputs = self.engine.parallel(&steps, |&step| self.input(Order::Small, step))?;
            let is_new = |input: &Arc<[u8]>| input.len() <= MAX_BYTES && seen.insert(words(input));
            let inputs: Vec<_> = inputs.into_iter().flatten().filter(is_new).collect();
            for case in self.engine.parallel(&inputs, |input| self.case(input))?.iter().flatten() {
                if case.answer.size().0 <= MAX_BYTES as u64 {
                    let written =
                        case.settings.writes.iter().map(|(_, it)| Ok(it.read()?.to_vec()));
                    cases.push(StoredCase {
                        text: self.text_of(case)?.to_vec(),
                        answer: case.answer.read()?.to_vec(),
                        written: written.collect::<Result<_>>()?,
                    });
                    last_new = next;
                }
            }
        }
        cases.sort_by(|a, b| (a.text.len(), &a.text).cmp(&(b.text.len(), &b.text)));
        Ok(cases)
    }
}
