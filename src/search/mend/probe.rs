//! The few small cases on which changes are screened.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::distance::Distance;
use crate::base::{ByteSize, Result, lock};
use crate::code::schema::End;
use crate::judge::Judge;
use crate::problem::Case;

/// A larger input or answer costs too much to run thousands of times.
const LARGEST: ByteSize = ByteSize(32 * 1024);

/// One case, with what has been learnt of the outputs that programs give on it.
pub(super) struct Probe {
    pub case: Case,
    pub is_made_up: bool,
    pub answer: String,
    /// Most changes give one of a few outputs.
    known: Mutex<HashMap<Arc<[u8]>, Distance>>,
}

/// How one program did on one probe.
#[derive(Clone)]
pub(super) struct Outcome {
    pub distance: Distance,
    pub output: Arc<[u8]>,
}

impl Outcome {
    pub fn stopped() -> Self {
        Self { distance: Distance::STOPPED, output: Arc::default() }
    }
}

impl Probe {
    /// `None` for a case that is too large.
    pub fn of(case: &Case, is_made_up: bool) -> Result<Option<Self>> {
        if case.input.size().max(case.answer.size()) > LARGEST {
            return Ok(None);
        }
        let answer = String::from_utf8_lossy(&case.answer.read()?).into_owned();
        Ok(Some(Self { case: case.clone(), is_made_up, answer, known: Mutex::default() }))
    }

    pub fn size(&self) -> usize {
        self.case.input.size().0 as usize + self.answer.len()
    }

    /// Judges a run by its standard output and its exit status.
    pub fn outcome(&self, judge: &Judge, end: End, output: &[u8]) -> Result<Outcome> {
        let End::Exited(status) = end else { return Ok(Outcome::stopped()) };
        let known = || lock(&self.known);
        let found =
            known().get_key_value(output).map(|(output, &distance)| (Arc::clone(output), distance));
        let (output, distance) = match found {
            Some(found) => found,
            None => {
                let measured =
                    self.measured(judge.check(&self.case, output)?.is_accepted(), output);
                known().insert(Arc::clone(&measured.output), measured.distance);
                (measured.output, measured.distance)
            }
        };
        Ok(match status {
            0 => Outcome { distance, output },
            _ if output.is_empty() => Outcome { distance: Distance::FAILED, output },
            _ => Outcome { distance: Distance((distance.0 + 0.2).min(Distance::FAILED.0)), output },
        })
    }

    /// For a run whose verdict is known.
    pub fn measured(&self, is_accepted: bool, output: &[u8]) -> Outcome {
        let distance = match is_accepted {
            true => Distance::PASSED,
            false => Distance::between(&self.answer, &String::from_utf8_lossy(output)),
        };
        Outcome { distance, output: output.into() }
    }
}

/// The smallest of some cases that are small enough.
pub(super) fn smallest(cases: &[Case], is_made_up: bool, most: usize) -> Result<Vec<Probe>> {
    let mut cases: Vec<_> = cases.iter().collect();
    cases.sort_by_key(|case| case.input.size() + case.answer.size());
    let probes =
        cases.into_iter().take(most).filter_map(|case| Probe::of(case, is_made_up).transpose());
    probes.collect()
}
