//! Finding a problem by its name or its path.
