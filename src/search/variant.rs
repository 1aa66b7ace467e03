//! A program, or a rewritten copy of one, built on demand.
