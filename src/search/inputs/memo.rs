//! Remembering inputs and answers, within a limit on memory.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::base::{ByteSize, Digest, Result, check_interrupt};

const CAPACITY: ByteSize = ByteSize::mib(128);

/// A value that is made when first needed. An error is not kept, since it may be an interrupt.
pub(super) struct Once<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::default() }
    }
}

impl<T> Once<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let _only_maker = self.making.lock().unwrap_or_else(PoisonError::into_inner);
        match self.value.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}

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
        self.entries.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
