//! What `list` prints.
