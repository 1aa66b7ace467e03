//! Grading a class: from a course's download to a mark, or the reason for none, for every student.
//!
//! `roll` finds the students and their programs, `marking` judges those, `lateness` and
//! `adjustments` add what the judge cannot know, and `total` works out each mark. The outcome is a
//! [`Class`].

mod adjustments;
mod attempt;
mod changes;
mod class;
mod earlier;
mod findings;
mod folder;
mod intake;
mod lateness;
mod lookup;
mod marking;
mod marks;
mod merge;
mod mistakes;
mod names;
mod plan;
mod roll;
pub(crate) mod roster;
mod select;
mod shard;
mod stored;
mod student;
mod total;

pub(crate) use adjustments::ADJUSTMENTS;
#[cfg(fuzzing)]
pub(crate) use adjustments::scores_in_adjustments;
pub(crate) use attempt::{Attempt, GradedProblem};
pub(crate) use changes::Change;
pub(crate) use class::{Class, Settings};
pub(crate) use earlier::Earlier;
pub(crate) use folder::{OutFolder, Output};
pub(crate) use intake::Layout;
#[cfg(fuzzing)]
pub(crate) use intake::slugs_of_names;
pub(crate) use lateness::{DaysLate, Statements, schedule_on_roster};
pub(crate) use marking::Workers;
pub(crate) use marks::{Marks, Records};
pub(crate) use merge::{SHARD_ROSTER, merge};
pub(crate) use mistakes::{MissingCase, Mistake, lucky};
pub(crate) use plan::Plan;
pub(crate) use select::{Pattern, Pick};
pub(crate) use shard::Shard;
pub(crate) use stored::RESULTS;
pub(crate) use student::{Adjustment, Breakdown, Standing, Student};
