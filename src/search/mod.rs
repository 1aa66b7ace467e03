//! Experiments on programs and inputs, for `explain` and `audit` alike.

pub(crate) mod bisect;
pub(crate) mod budget;
pub(crate) mod inputs;
pub(crate) mod mend;
pub(crate) mod recall;
pub(crate) mod variant;
