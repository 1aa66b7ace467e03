//! What `doctor` prints.
