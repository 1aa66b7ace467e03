//! Telling code from comments and literals.
