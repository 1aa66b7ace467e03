//! Remembering inputs and answers, within a limit on memory.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use crate::base::{ByteSize, Digest, Result, check_interrupt, lock};

const CAPACITY: ByteSize = ByteSize::mib(128);

/// What was made, or `None` where nothing could be.
pub(super) struct Memo<T> {
    entries: Mutex<Entries<T>>,
    size: fn(&T) -> ByteSize,
}

struct Entries<T> {
    made: HashMap<Digest, Option<T>>,
    size: ByteSize,
}

impl<T: Clone> Memo<T> {
    pub fn new(size: fn(&T) -> ByteSize) -> Self {
        Self { entries: Mutex::new(Entries { made: HashMap::new(), size: ByteSize(0) }), size }
    }

    /// Two threads may both make the same thing; neither waits for the other.
    pub fn get(&self, key: Digest, make: impl FnOnce() -> Result<Option<T>>) -> Result<Option<T>> {
        if let Some(known) = self.entries().made.get(&key) {
            return Ok(known.clone());
        }
        let made = make()?;
        // An interrupt can pass for an invalid input.
        check_interrupt()?;
        let mut entries = self.entries();
        let size = entries.size + made.as_ref().map_or(ByteSize(0), self.size);
        if size <= CAPACITY {
            entries.size = size;
            entries.made.insert(key, made.clone());
        }
        Ok(made)
    }

    fn entries(&self) -> MutexGuard<'_, Entries<T>> {
        lock(&self.entries)
    }
}
