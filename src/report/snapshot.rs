//! What `snapshot` prints.
