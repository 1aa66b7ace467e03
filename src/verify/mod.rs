//! Checking that a problem still holds together.
