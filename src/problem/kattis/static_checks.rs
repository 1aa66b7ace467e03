//! Static validation.
