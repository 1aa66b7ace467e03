//! Unpacking zips that cannot be trusted.
