//! A package's limits, from `problem.yaml` and from the files that DOMjudge adds.

use serde::Deserialize;

use super::domjudge::Ini;
use super::yaml::{self, OtherKeys};
use crate::base::{ByteSize, Limits, Result, TimeSpan};
use crate::problem::{Format, Problem, TimeRule};

pub(super) const KEYS: &str = "time_limit time_multiplier time_multipliers time_resolution memory output code \
    validation_time validation_memory validation_passes time_safety_margin compilation_time \
    compilation_memory validation_output";
/// The format's typical defaults. The time is the ceiling under which a limit is derived.
const TYPICAL: Limits =
    Limits { time: TimeSpan::secs(60), memory: ByteSize::mib(2048), output: ByteSize::mib(8) };
const MAX_PASSES: u32 = 1000;

/// The map under `limits`.
#[derive(Debug, Default, Deserialize)]
pub(super) struct LimitKeys {
    time_limit: Option<Positive>,
    time_multiplier: Option<Positive>,
    time_multipliers: Option<Multipliers>,
    time_resolution: Option<Positive>,
    memory: Option<Positive>,
    output: Option<Positive>,
    code: Option<Positive>,
    validation_time: Option<Positive>,
    validation_memory: Option<Positive>,
    validation_passes: Option<u32>,
    #[serde(flatten)]
    other: OtherKeys,
}

#[derive(Debug, Deserialize)]
struct Multipliers {
    ac_to_time_limit: Option<Positive>,
}

/// A number that makes sense as seconds, as mebibytes and as a factor.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "f64")]
struct Positive(f64);

impl TryFrom<f64> for Positive {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_sensible = (0.001..=86_400.0).contains(&number);
        is_sensible
            .then_some(Self(number))
            .ok_or(format!("{number} is not between 0.001 and 86400"))
    }
}

impl Positive {
    fn seconds(self) -> TimeSpan {
        TimeSpan::secs(1).scaled(self.0)
    }

    fn times(self, unit: ByteSize) -> ByteSize {
        ByteSize((self.0 * unit.0 as f64) as u64)
    }

    fn mebibytes(self) -> ByteSize {
        self.times(ByteSize::mib(1))
    }
}

impl LimitKeys {
    pub fn passes(&self) -> u32 {
        self.validation_passes.unwrap_or(2).clamp(2, MAX_PASSES)
    }

    fn time_rule(&self, format: Format) -> TimeRule {
        let usual = if format == Format::KattisLegacy { 5.0 } else { 2.0 };
        let newer = self.time_multipliers.as_ref().and_then(|keys| keys.ac_to_time_limit);
        TimeRule {
            multiplier: newer.or(self.time_multiplier).map_or(usual, |factor| factor.0),
            resolution: self.time_resolution.map_or(TimeSpan::secs(1), Positive::seconds),
        }
    }
}

pub(super) fn apply(problem: &mut Problem, keys: &LimitKeys, ini: &Ini) -> Result<()> {
    keys.other.check(KEYS, &problem.root.join(yaml::METADATA), problem)?;
    problem.limits = TYPICAL;
    problem.leave_room_for_answers();
    let limits = &mut problem.limits;
    limits.memory = keys.memory.map_or(limits.memory, Positive::mebibytes);
    limits.output = keys.output.map_or(limits.output, Positive::mebibytes);
    problem.source_limit = keys.code.map(|code| code.times(ByteSize::kib(1)));
    for checker in problem.checking.programs_mut() {
        let limits = &mut checker.limits;
        limits.time = keys.validation_time.map_or(TYPICAL.time, Positive::seconds);
        limits.memory = keys.validation_memory.map_or(TYPICAL.memory, Positive::mebibytes);
    }

    match keys.time_limit.map(Positive::seconds).or(ini.time_limit()?) {
        Some(time) => problem.set_time_limit(time),
        None => {
            problem.time_rule = Some(keys.time_rule(problem.format));
            problem.timing_cases = problem.cases.as_slice().into();
        }
    }
    Ok(())
}
