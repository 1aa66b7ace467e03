//! Scores explain.

fn main() {}
