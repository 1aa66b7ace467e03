//! What `audit` prints.
