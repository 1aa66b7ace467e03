//! Testing the cases: planting mistakes in correct solutions, to see which ones get through.

mod operators;
