//! What `export` prints.
