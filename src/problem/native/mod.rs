//! kibitzer's own format: a folder with `problem.toml`.
