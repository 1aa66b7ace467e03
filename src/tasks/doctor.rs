//! Finding out what this machine can do, and what would mend the rest.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};
use serde::Serialize;

use crate::base::cache::Cache;
use crate::base::{Error, Isolation, Result};
use crate::run::engine::{BuildMode, Engine, Settings, usual_view};
use crate::run::sandbox::Pool;
use crate::run::toolchain::Language;

const TIMING_ROUNDS: usize = 15;
const TIMING_STEPS: u64 = 5_000_000;
/// Beyond this spread between equal runs, a solution near its limit can get either verdict.
const NOISY_PERCENT: f64 = 15.0;

/// The state of the machine.
#[derive(Serialize)]
pub(crate) struct Health {
    /// The tier that judging would use; `None` if it would refuse.
    pub isolation: Option<Isolation>,
    pub tiers: Vec<Check>,
    pub languages: Vec<Check>,
    /// The names of the languages that few machines have, and that this one lacks.
    pub not_installed: Vec<String>,
    pub sanitizers: Vec<Check>,
    pub timing: Check,
    pub cache: String,
}

/// One thing that works or does not.
#[derive(Serialize)]
pub(crate) struct Check {
    pub name: String,
    pub ok: bool,
    pub detail: String,
    pub remedy: Option<String>,
    /// How it differs from what other machines have.
    pub notes: Vec<String>,
}

impl Check {
    fn new(name: impl ToString, outcome: Result<String>) -> Self {
        let (ok, detail, remedy) = match outcome {
            Ok(detail) => (true, detail, None),
            Err(error) => (false, error.headline(), error.fix_text().map(str::to_owned)),
        };
        Self { name: name.to_string(), ok, detail, remedy, notes: Vec::new() }
    }
}

pub(crate) fn examine(settings: Settings, cache: &Arc<Cache>) -> Result<Health> {
    settings.events.stage("examining", None);
    let tiers = [Isolation::Namespaces, Isolation::Landlock].map(|tier| (tier, try_tier(tier)));
    let works = |tier| {
        tier == Isolation::None
            || tiers.iter().any(|(tried, outcome)| *tried == tier && outcome.is_ok())
    };
    let isolation = match settings.isolation {
        Some(wanted) => Some(wanted).filter(|&tier| works(tier)),
        None => tiers.iter().map(|&(tier, _)| tier).find(|&tier| works(tier)),
    };
    let timing = Check::new("timing", steadiness());
    // Only the languages' own empty programs are run, so no confinement is needed to go on.
    let engine = Engine::new(
        Settings { isolation: isolation.or(Some(Isolation::None)), ..settings },
        Arc::clone(cache),
    )?;
    let (absent, expected): (Vec<_>, Vec<_>) = (engine.languages().iter())
        .partition(|language| language.optional && engine.installed(language).is_err());
    let examined = engine.parallel(&expected, |language| try_language(&engine, language))?;
    let (languages, sanitizers): (_, Vec<_>) = examined.into_iter().unzip();
    Ok(Health {
        isolation,
        tiers: tiers
            .into_iter()
            .map(|(tier, outcome)| tier_check(tier, outcome, isolation))
            .collect(),
        languages,
        not_installed: absent.iter().map(|language| language.name.clone()).collect(),
        sanitizers: sanitizers.into_iter().flatten().collect(),
        timing,
        cache: cache.root().display().to_string(),
    })
}

fn tier_check(tier: Isolation, outcome: Result<String>, used: Option<Isolation>) -> Check {
    let note = "programs cannot open files in /tmp by name; they get $TMPDIR and `tmpfile()`";
    let applies = tier == Isolation::Landlock && used == Some(tier);
    Check { notes: applies.then(|| note.into()).into_iter().collect(), ..Check::new(tier, outcome) }
}

fn try_tier(tier: Isolation) -> Result<String> {
    let remedy = match tier {
        Isolation::Namespaces => {
            "landlock serves instead. For this tier, allow user namespaces: an AppArmor profile \
             with `userns,` on Ubuntu 24.04, or a container that is not run with Docker's defaults"
        }
        _ => "use Linux 5.13 or later, with `landlock` in the kernel's `lsm=` list",
    };
    Pool::probe(tier, &usual_view())
        .map(|()| "works".to_owned())
        .map_err(|cause| Error::harness(cause).fix(remedy))
}

/// The language's own check, and that of its sanitizers if it has any.
fn try_language(engine: &Engine, language: &Language) -> Result<(Check, Option<Check>)> {
    let installed = match engine.installed(language) {
        Ok(installed) => installed,
        Err(missing) => return Ok((Check::new(&language.name, Err(missing)), None)),
    };
    let version = installed.version.clone().unwrap_or_else(|| "found".into());
    let mut works = engine.self_test(&installed, BuildMode::Plain)?;
    if works.is_ok() {
        works = engine.self_test(&installed, BuildMode::Checked)?;
    }
    let mut sanitizers = None;
    if works.is_ok() && language.mode_settings(BuildMode::Sanitized).is_some() {
        let remedy = "install the compiler's libasan and libubsan; if they crash at start-up, \
                      `sudo sysctl vm.mmap_rnd_bits=28`. Judging works without them";
        let outcome = engine.self_test(&installed, BuildMode::Sanitized)?;
        sanitizers = Some(Check::new(
            &language.name,
            outcome.map(|()| "work".into()).map_err(|error| error.fix(remedy)),
        ));
    }
    let quirks = installed.language.quirks().iter().filter_map(|quirk| quirk.note.clone());
    let libraries = (installed.libraries().iter())
        .map(|folder| format!("programs can import the modules in {}", folder.display()));
    let notes = quirks.chain(libraries).collect();
    Ok((Check { notes, ..Check::new(&language.name, works.map(|()| version)) }, sanitizers))
}

/// Times the same work again and again, and compares the slow runs with the fast ones.
fn steadiness() -> Result<String> {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default();
    let round = |_| {
        let start = now();
        (0..TIMING_STEPS)
            .fold(1_u64, |state, step| black_box(state.rotate_left(7).wrapping_mul(step | 1)));
        now().saturating_sub(start).as_secs_f64()
    };
    let mut times: Vec<_> = (0..TIMING_ROUNDS).map(round).collect();
    times.sort_by(f64::total_cmp);
    let spread = (times[TIMING_ROUNDS - 2] / times[1] - 1.0) * 100.0;
    let detail = format!("the CPU time of equal work varies by {spread:.0}%");
    if spread <= NOISY_PERCENT {
        return Ok(detail);
    }
    Err(Error::harness(detail).fix("close other programs, plug the laptop in, or grade with -j 1"))
}
