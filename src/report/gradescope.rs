//! What `gradescope` prints.
