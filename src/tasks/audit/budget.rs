//! Making the budget go far: work stops when it is spent, and none is done twice.

use std::time::Instant;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::{Digest, Error, Result, TimeSpan};
use crate::run::engine::Engine;

/// Why a piece of work has no result.
#[derive(Clone)]
pub(super) enum Stop {
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(super) type Timed<T> = Result<T, Stop>;

/// `None` if time ran out, which is no error.
pub(super) fn in_time<T>(result: Timed<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::OutOfTime) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Deadline(pub Instant);

impl Deadline {
    pub fn after(budget: TimeSpan) -> Self {
        // A clock cannot hold every span that can be typed.
        Self(Instant::now() + budget.min(TimeSpan::secs(365 * 24 * 3600)).0)
    }

    pub fn check(self) -> Timed<()> {
        if Instant::now() < self.0 { Ok(()) } else { Err(Stop::OutOfTime) }
    }
}

/// The answer to `question` from the cache, even after the deadline. Else `work` finds it, if there
/// is time. The digest covers all that the answer depends on.
pub(super) fn recall<T: Serialize + DeserializeOwned>(
    engine: &Engine,
    deadline: Deadline,
    question: (&str, Digest),
    work: impl FnOnce() -> Timed<T>,
) -> Timed<T> {
    recall_if(engine, deadline, question, work, |_| true)
}

/// Like [`recall`], but only an answer that `is_final` is remembered.
pub(super) fn recall_if<T: Serialize + DeserializeOwned>(
    engine: &Engine,
    deadline: Deadline,
    (question, key): (&str, Digest),
    work: impl FnOnce() -> Timed<T>,
    is_final: impl FnOnce(&T) -> bool,
) -> Timed<T> {
    const KIND: &str = "audits";
    let key = Digest::keyed(question).with(env!("CARGO_PKG_VERSION")).with(key).finish();
    if let Some(known) = engine.cache().get(KIND, key) {
        return Ok(known);
    }
    deadline.check()?;
    let answer = work()?;
    if is_final(&answer) {
        engine.cache().put(KIND, key, &answer);
    }
    Ok(answer)
}
