//! Saying why a candidate fails.
