//! What a task says while it works. Tasks never print.

use std::fmt;
use std::sync::Arc;

/// News of work under way. The outcome of the work is the task's return value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    /// A new stage begins, of `steps` steps if that is known.
    Stage {
        label: String,
        steps: Option<u64>,
    },
    /// Steps of the current stage are done or no longer needed.
    Advanced(u64),
    Warning(String),
}

/// Where events go. The default discards them.
#[derive(Clone)]
pub(crate) struct Events(Arc<dyn Fn(Event) + Send + Sync>);

impl Events {
    pub fn to(listener: impl Fn(Event) + Send + Sync + 'static) -> Self {
        Self(Arc::new(listener))
    }

    pub fn stage(&self, label: impl fmt::Display, steps: Option<usize>) {
        (self.0)(Event::Stage { label: label.to_string(), steps: steps.map(|steps| steps as u64) });
    }

    pub fn advance(&self, steps: usize) {
        (self.0)(Event::Advanced(steps as u64));
    }

    pub fn warn(&self, warning: impl fmt::Display) {
        (self.0)(Event::Warning(warning.to_string()));
    }
}

impl Default for Events {
    fn default() -> Self {
        Self::to(|_| {})
    }
}
