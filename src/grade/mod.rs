//! Grading a class.
mod intake;
mod names;
mod roster;
mod select;
