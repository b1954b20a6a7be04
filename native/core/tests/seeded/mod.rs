use proptest::test_runner::{Config, RngSeed};

/// The same few cases on every run.
pub fn config() -> Config {
    Config { cases: 128, rng_seed: RngSeed::Fixed(0xC1A2), failure_persistence: None, ..Config::default() }
}
