//! Remembering what a search found, under a key that covers all that could change it.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::budget::{Deadline, Timed};
use crate::base::{Digest, Result, Source};
use crate::judge::{self, Judge};
use crate::run::engine::Engine;

const KIND: &str = "searches";

/// The key for a search on `source`: how it is built and judged, and the `origin` of the inputs.
pub(crate) fn key(judge: &Judge, origin: Digest, source: &Source) -> Result<Digest> {
    let judging = judge.fingerprint(source, &judge::Options::default())?;
    Ok(Digest::keyed("search").with(judging).with(origin).finish())
}

/// The answer to `question` from the cache, even after the deadline. Else `work` finds it, if there
/// is time. The digest covers all that the answer depends on. Only an answer that `is_final` is
/// remembered.
pub(crate) fn recall_if<T: Serialize + DeserializeOwned>(
    engine: &Engine,
    deadline: Deadline,
    (question, key): (&str, Digest),
    work: impl FnOnce() -> Timed<T>,
    is_final: impl FnOnce(&T) -> bool,
) -> Timed<T> {
    let key = versioned(question, key);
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

/// Makes the next [`recall_if`] work its answer out anew.
pub(crate) fn forget(engine: &Engine, (question, key): (&str, Digest)) {
    engine.cache().put(KIND, versioned(question, key), &());
}

fn versioned(question: &str, key: Digest) -> Digest {
    Digest::keyed(question).with(env!("CARGO_PKG_VERSION")).with(key).finish()
}
