//! How much an experiment may do.
