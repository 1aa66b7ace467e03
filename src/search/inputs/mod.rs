//! Hunting for an input that a program fails on, and making that input small.
//!
//! The caller says what failing means. Every case that it is shown has passed the problem's
//! validators and has its answer from the reference.

mod memo;
mod scenarios;
mod search;
mod shrink;
mod stream;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

pub(crate) use stream::Order;

use crate::base::{Digest, Fault, Result};
use crate::judge::jury::Jury;
use crate::problem::{Case, Data};
use crate::run::engine::Engine;
use memo::Memo;
use shrink::{Trials, Verdict};
use stream::Stream;

/// Remembers the inputs and answers that it makes, so one is best shared.
pub(crate) struct Inputs<'a> {
    engine: &'a Engine,
    jury: &'a Jury<'a>,
    seed: u64,
    stream: OnceLock<Result<Stream<'a>>>,
    inputs: Memo,
    answers: Memo,
    warned: AtomicBool,
}

/// How much a search or a shrink may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// How many cases the caller may be shown. Results repeat when this is what runs out.
    pub tries: usize,
    pub deadline: Instant,
}

/// The smallest case found that still fails.
#[derive(Clone, Debug)]
pub(crate) struct Shrunk {
    pub case: Case,
    /// Why it could not be shrunk at all.
    pub obstacle: Option<String>,
}

const NO_REFERENCE: &str = "the problem has no reference solution that can answer a new input";

impl<'a> Inputs<'a> {
    pub fn new(engine: &'a Engine, jury: &'a Jury<'a>, seed: u64) -> Self {
        Self {
            engine,
            jury,
            seed,
            stream: OnceLock::new(),
            inputs: Memo::default(),
            answers: Memo::default(),
            warned: AtomicBool::new(false),
        }
    }

    /// Why [`Self::search`] has nothing to try.
    pub fn obstacle(&self) -> Result<Option<&'static str>> {
        Ok(if self.stream()?.is_empty() {
            Some("the problem has no grammar (input.ctd) and no generator to make inputs with")
        } else {
            (!self.jury.can_answer()?).then_some(NO_REFERENCE)
        })
    }

    /// The case with this input, unless it is not valid or the reference fails on it.
    pub fn case(&self, input: &[u8]) -> Result<Option<Case>> {
        Ok(self
            .answer(input)?
            .map(|answer| Case::new("found", Data::of(input), Data::Bytes(answer))))
    }

    /// Shrinks `case` for as long as `fails` says that the fault is still there.
    pub fn shrink(
        &self,
        case: &Case,
        budget: Budget,
        mut fails: impl FnMut(&Case) -> Result<bool>,
    ) -> Result<Shrunk> {
        let input = case.input.read()?;
        if let Some(obstacle) = self.shrinking_obstacle(&input)? {
            return Ok(Shrunk { case: case.clone(), obstacle: Some(obstacle) });
        }
        let mut smallest = case.clone();
        let mut judge = |input: &[u8]| match self.derived(case, input)? {
            None => Ok(Verdict::Invalid),
            Some(candidate) if fails(&candidate)? => {
                smallest = candidate;
                Ok(Verdict::Fails)
            }
            Some(_) => Ok(Verdict::Passes),
        };
        shrink::run(self.jury.grammar()?, &mut Trials::new(&input, budget, &mut judge))?;
        Ok(Shrunk { case: smallest, obstacle: None })
    }

    fn shrinking_obstacle(&self, input: &[u8]) -> Result<Option<String>> {
        Ok(if !self.jury.can_validate()? {
            let lack =
                "no grammar (input.ctd) and no validator to say that a smaller input is valid";
            Some(format!("the problem has {lack}"))
        } else if !self.jury.can_answer()? {
            Some(NO_REFERENCE.into())
        } else {
            let objection = self.jury.validate(input)?;
            objection.map(|objection| format!("the case itself is not valid: {objection}"))
        })
    }

    /// A case like `origin`, with another input. It stays secret if that one is.
    fn derived(&self, origin: &Case, input: &[u8]) -> Result<Option<Case>> {
        let answer = self.answer(input)?.map(Data::Bytes);
        Ok(answer.map(|answer| Case { input: Data::of(input), answer, ..origin.clone() }))
    }

    fn answer(&self, input: &[u8]) -> Result<Option<Arc<[u8]>>> {
        self.answers.get(Digest::of(input), || match self.forgiving(self.jury.validate(input))? {
            Some(None) => self.forgiving(self.jury.answer(input)),
            _ => Ok(None),
        })
    }

    /// When one of the problem's programs fails on one input, the hunt goes on without that input.
    fn forgiving<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.fault() == Fault::Problem => {
                if !self.warned.swap(true, Ordering::Relaxed) {
                    let cause = error.headline();
                    self.engine.events().warn(format!("some inputs were not tried: {cause}"));
                }
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn stream(&self) -> Result<&Stream<'a>> {
        let stream = self.stream.get_or_init(|| {
            let args =
                if self.jury.has_generator() { self.jury.generator_args()? } else { Vec::new() };
            Ok(Stream::new(self.jury.grammar()?, args, self.seed))
        });
        stream.as_ref().map_err(Clone::clone)
    }
}
