//! A value that is made when it is first needed.

use std::sync::{Mutex, OnceLock};

use crate::base::{Error, Fault, Result, lock};

/// A fault of the problem is remembered too, so that a broken program is built only once. An
/// interrupt or a failure of the machine may pass, and is not.
pub(crate) struct Once<T> {
    made: OnceLock<Result<T>>,
    making: Mutex<()>,
}

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self { made: OnceLock::new(), making: Mutex::new(()) }
    }
}

impl<T> Once<T> {
    pub fn get(&self, make: impl FnOnce() -> Result<T>) -> Result<&T> {
        let known = match self.made.get() {
            Some(known) => known,
            None => {
                let _making = lock(&self.making);
                match self.made.get().ok_or_else(make) {
                    Ok(known) => known,
                    Err(Err(error)) if error.fault() != Fault::Problem => return Err(error),
                    Err(made) => self.made.get_or_init(|| made),
                }
            }
        };
        known.as_ref().map_err(Error::clone)
    }
}
