//! The kinds of input that can be drawn.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The size of a case that is drawn from the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Size {
    Small,
    Medium,
    Large,
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recipe {
    /// How far above its minimum a count, a length or a board's side may go.
    pub reach: usize,
    pub shape: Shape,
    pub values: Values,
}

/// How the counts and lengths are chosen, within the reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Random,
    /// Everything as large as it can be.
    Full,
    /// The fewest scenarios, each as large as it can be.
    OneHuge,
    /// The most scenarios, each tiny.
    Many,
}

/// How the other numbers and the characters are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Values {
    Random,
    /// Near zero, so that many are equal.
    Few,
    /// At and next to the bounds, and around zero.
    Edges,
    Maximum,
    Minimum,
    Equal,
    Rising,
    Falling,
}

impl Recipe {
    /// The reach that leaves only the grammar's own bounds.
    pub const LARGEST: usize = usize::MAX;
}

impl From<Size> for Recipe {
    fn from(size: Size) -> Self {
        let (reach, shape) = match size {
            Size::Small => (8, Shape::Random),
            Size::Medium => (100, Shape::Random),
            Size::Large => (Self::LARGEST, Shape::Full),
        };
        Self { reach, shape, values: Values::Random }
    }
}
