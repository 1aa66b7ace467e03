//! How much a search may do, and how long one of its runs may take.

use std::time::{Duration, Instant};

use crate::base::{Error, Result, TimeSpan};

/// Why a piece of work has no result.
#[derive(Clone, Debug)]
pub(crate) enum Stop {
    OutOfTime,
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

pub(crate) type Timed<T> = Result<T, Stop>;

/// `None` if time ran out, which is no error.
pub(crate) fn in_time<T>(result: Timed<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Stop::OutOfTime) => Ok(None),
        Err(Stop::Failed(error)) => Err(error),
    }
}

/// When work has to stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Deadline(pub Instant);

impl Deadline {
    pub fn after(span: TimeSpan) -> Self {
        // A clock cannot hold every span that can be typed.
        Self(Instant::now() + span.min(TimeSpan::secs(365 * 24 * 3600)).0)
    }

    pub fn is_past(self) -> bool {
        Instant::now() >= self.0
    }

    pub fn check(self) -> Timed<()> {
        if self.is_past() { Err(Stop::OutOfTime) } else { Ok(()) }
    }

    pub fn left(self) -> TimeSpan {
        TimeSpan(self.0.saturating_duration_since(Instant::now()))
    }

    /// For a step that may take `fraction` of what is left, so that later steps get the rest.
    pub fn share(self, fraction: f64) -> Self {
        Self::after(self.left().scaled(fraction)).min(self)
    }

    pub fn with_tries(self, tries: usize) -> Budget {
        Budget { tries, deadline: self }
    }
}

/// How much a search may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    /// How many inputs or variants it may try. Results repeat when this is what runs out.
    pub tries: usize,
    pub deadline: Deadline,
}

/// How long a run of a search may take before it counts as stuck, where a run that ends takes
/// `usual`. `language` is a language's id.
pub(crate) fn short_limit(language: &str, usual: Duration) -> TimeSpan {
    let start_up = match language {
        "c" | "cpp" | "rust" | "go" | "pascal" => 50,
        "python" => 200,
        _ => 800,
    };
    TimeSpan(3 * usual + Duration::from_millis(start_up))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_ends_before_the_whole() {
        let whole = Deadline::after(TimeSpan::secs(1000));
        assert!(whole.share(0.25).left() <= TimeSpan::secs(250));
        assert!(whole.share(0.25).check().is_ok() && whole.share(2.0) == whole);
        assert!(matches!(in_time(whole.share(0.0).check()), Ok(None)));
    }
}
