//! Syntax trees of candidates' sources.
