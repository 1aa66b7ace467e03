//! A package's limits, from `problem.yaml` and from the files that DOMjudge adds.

use std::path::Path;

use serde::Deserialize;

use super::metadata;
use super::yaml::OtherKeys;
use crate::base::{ByteSize, Error, Limits, Result, TimeSpan, files, text};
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

pub(super) fn apply(problem: &mut Problem, keys: &LimitKeys) -> Result<()> {
    keys.other.check(KEYS, &problem.root.join(metadata::FILE), problem)?;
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

    let ini = Setting::in_ini(&problem.root.join("domjudge-problem.ini"))?;
    if let Some(name) = ini.iter().find(|setting| setting.key == "name")
        && problem.title == problem.name
        && !name.value.is_empty()
    {
        problem.title.clone_from(&name.value);
    }
    match keys.time_limit.map(Positive::seconds).or(domjudge_time(&problem.root, &ini)?) {
        Some(time) => problem.set_time_limit(time),
        None => {
            problem.time_rule = Some(keys.time_rule(problem.format));
            problem.timing_cases = problem.cases.as_slice().into();
        }
    }
    Ok(())
}

/// A `key = value` line.
struct Setting {
    key: String,
    value: String,
}

impl Setting {
    fn in_ini(path: &Path) -> Result<Vec<Self>> {
        let text = if path.exists() { files::read_text(path)? } else { String::new() };
        let setting = |line: &str| {
            let (key, value) = line.split_once('=')?;
            let value = match value.trim().split_at_checked(1) {
                Some((quote @ ("'" | "\""), rest)) => rest.split(quote).next(),
                _ => value.split([';', '#']).next(),
            };
            Some(Self { key: key.trim().to_ascii_lowercase(), value: value?.trim().to_owned() })
        };
        Ok(text.lines().filter_map(setting).collect())
    }
}

/// The limit in `domjudge-problem.ini`, else that in `.timelimit`.
fn domjudge_time(root: &Path, ini: &[Setting]) -> Result<Option<TimeSpan>> {
    let (path, text) = match ini.iter().find(|setting| setting.key == "timelimit") {
        Some(setting) => (root.join("domjudge-problem.ini"), setting.value.clone()),
        None => match root.join(".timelimit") {
            path if path.exists() => (path.clone(), files::read_text(&path)?),
            _ => return Ok(None),
        },
    };
    let time = text.trim().parse().ok().and_then(TimeSpan::from_secs_f64);
    time.map(Some).ok_or_else(|| {
        Error::problem(format!("`{}` is not a time limit", text::clip(text.trim(), 40)))
            .in_file(path)
            .fix("write a number of seconds, like 2 or 1.5")
    })
}
