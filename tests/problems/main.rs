//! The bundled problems: their references, the strength of their cases, and their submissions.

mod cases;
mod references;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;

/// Two coordinates, counted from 0.
type Square = (usize, usize);

fn squares(side: usize) -> impl Iterator<Item = Square> {
    (0..side * side).map(move |index| (index / side, index % side))
}

fn pairs(side: usize) -> impl Iterator<Item = (Square, Square)> {
    squares(side).flat_map(move |start| squares(side).map(move |target| (start, target)))
}

/// How many squares lie between two along each axis.
fn apart(one: Square, other: Square) -> (usize, usize) {
    (one.0.abs_diff(other.0), one.1.abs_diff(other.1))
}
