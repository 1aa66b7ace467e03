//! What `generate` prints.
