//! Experiments on programs and inputs, for `explain` and `audit` alike.

pub(crate) mod inputs;
