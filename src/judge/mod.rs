//! A program and a case become a verdict.

mod score;
