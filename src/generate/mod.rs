//! Making a problem's cases, reproducibly.
