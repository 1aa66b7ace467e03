//! What `show` prints.
