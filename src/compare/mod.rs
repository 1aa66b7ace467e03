//! Holding output against an answer.
