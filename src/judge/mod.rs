//! A program and a case become a verdict.

pub(crate) mod score;
