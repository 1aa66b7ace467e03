//! Whose marks a regrade changed.

use std::collections::HashMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::earlier::{Earlier, EarlierStudent};
use super::student::{self, Standing, Student};
use crate::base::Score;

/// A student whose mark is not what it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Change {
    pub id: String,
    pub name: String,
    /// `None` for a student who is new.
    pub before: Option<Mark>,
    /// `None` for a student who is gone.
    pub after: Option<Mark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mark {
    pub status: Standing,
    pub score: Option<Score>,
}

/// Each student whose mark differs from the earlier one, and each who is new or gone.
pub(super) fn between(earlier: &Earlier, students: &[Student]) -> Vec<Change> {
    let mark = |old: &EarlierStudent| Mark { status: old.status, score: old.score };
    let mut marks: HashMap<_, _> =
        earlier.students.iter().map(|old| (&old.id, mark(old))).collect();
    let change = |id: &str, name: &str, before, after| {
        (before != after).then(|| Change { id: id.into(), name: name.into(), before, after })
    };
    let mut changes = Vec::new();
    for new in students {
        let after = Some(Mark { status: new.status, score: new.score });
        changes.extend(change(&new.id, &new.name, marks.remove(&new.id), after));
    }
    let gone = |old: &EarlierStudent| change(&old.id, &old.name, marks.remove(&old.id), None);
    changes.extend(earlier.students.iter().filter_map(gone));
    changes
}

impl Change {
    pub fn label(&self) -> String {
        student::label(&self.id, &self.name)
    }

    /// `0 → 100`, or `missing → 100`.
    pub fn summary(&self) -> String {
        let shown = |mark: Option<Mark>| mark.map_or("not listed".into(), |mark| mark.to_string());
        format!("{} → {}", shown(self.before), shown(self.after))
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.score {
            Some(score) => score.fmt(f),
            None => self.status.fmt(f),
        }
    }
}
