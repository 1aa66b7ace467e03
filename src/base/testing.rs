//! Settings shared by the unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Property tests that try the same inputs on every run, and write no files.
pub(crate) fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1915), failure_persistence: None, ..Config::default() }
}
