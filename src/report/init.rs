//! What `init` prints.
