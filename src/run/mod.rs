//! Building and running programs, confined and cached.

pub(crate) mod engine;
pub(crate) mod sandbox;
pub(crate) mod toolchain;
