//! Remembering inputs and answers, within a limit on memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::{ByteSize, Digest, Result};

const CAPACITY: ByteSize = ByteSize::mib(128);

/// The bytes that were made, or `None` if none could be.
type Made = Option<Arc<[u8]>>;

#[derive(Default)]
pub(super) struct Memo(Mutex<Shelf>);

#[derive(Default)]
struct Shelf {
    made: HashMap<Digest, Made>,
    bytes: u64,
}

impl Memo {
    /// Two threads may both make the same thing; neither waits for the other.
    pub fn get(&self, key: Digest, make: impl FnOnce() -> Result<Made>) -> Result<Made> {
        if let Some(known) = self.shelf().made.get(&key) {
            return Ok(known.clone());
        }
        let made = make()?;
        let mut shelf = self.shelf();
        let bytes = shelf.bytes + made.as_ref().map_or(0, |made| made.len() as u64);
        if bytes <= CAPACITY.0 {
            shelf.bytes = bytes;
            shelf.made.insert(key, made.clone());
        }
        Ok(made)
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
