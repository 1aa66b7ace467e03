//! Precompiled headers, made only when enough builds are known to be coming to repay one.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::build::BuildPlan;
use super::{Build, BuildMode, Engine};
use crate::base::{Digest, Result, Source, SourceFile};
use crate::run::toolchain::{Blanks, Prelude};

const HEADERS: &str = "headers";
const HEADER: &str = "prelude.h";

/// How many builds are expected of each prelude.
#[derive(Default)]
pub(super) struct ExpectedBuilds(Mutex<HashMap<Digest, usize>>);

impl ExpectedBuilds {
    fn counts(&self) -> MutexGuard<'_, HashMap<Digest, usize>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A plan's prelude, with the key of its precompiled form.
struct Header {
    prelude: Prelude,
    key: Digest,
    break_even: usize,
}

impl Header {
    fn of(plan: &BuildPlan) -> Option<Self> {
        let BuildPlan { installed, staged, .. } = plan;
        // With other files about, an include could find one of those instead.
        let [only] = staged.files.as_slice() else { return None };
        let prelude =
            Prelude::of(&only.text()).filter(|_| !installed.language.precompile.is_empty())?;
        let key = Digest::keyed("header")
            .with(installed.toolchain.stamp())
            .with_each(&installed.language.precompile)
            .with_each(plan.flags())
            .with(prelude.text());
        Some(Self { break_even: prelude.break_even()?, prelude, key: key.finish() })
    }
}

impl Engine {
    /// Announces `count` builds of sources that start as this one does.
    pub fn expect_builds(&self, source: &Source, mode: BuildMode, count: usize) {
        if let Some(header) = self.plan(source, mode).ok().as_ref().and_then(Header::of) {
            *self.demand.counts().entry(header.key).or_default() += count;
        }
    }

    /// Builds many sources, sharing precompiled headers among them.
    pub fn build_all(&self, sources: &[&Source], mode: BuildMode) -> Result<Vec<Build>> {
        let mut distinct = HashSet::new();
        let headers: Vec<_> = (sources.iter())
            .map(|source| {
                let plan = self.plan(source, mode).ok()?;
                Header::of(&plan).filter(|_| distinct.insert(plan.key) && !self.is_built(&plan))
            })
            .collect();
        for header in headers.iter().flatten() {
            *self.demand.counts().entry(header.key).or_default() += 1;
        }
        // Each header's first user starts it, and the rest come last so as not to wait for it.
        let mut started = HashSet::new();
        let mut order: Vec<_> = (0..sources.len()).collect();
        order.sort_by_cached_key(|&index| match &headers[index] {
            Some(header) if self.is_in_demand(header) => {
                if started.insert(header.key) {
                    0
                } else {
                    2
                }
            }
            _ => 1,
        });
        let mut builds = self.parallel(&order, |&index| {
            let build = self.build(sources[index], mode)?;
            self.events.advance(1);
            Ok((index, build))
        })?;
        builds.sort_by_key(|&(index, _)| index);
        Ok(builds.into_iter().map(|(_, build)| build).collect())
    }

    fn is_in_demand(&self, header: &Header) -> bool {
        self.demand.counts().get(&header.key).is_some_and(|&count| count >= header.break_even)
    }

    /// The header to include first, if one is in the cache or is worth making now.
    pub(super) fn precompiled_header(&self, plan: &BuildPlan) -> Result<Option<PathBuf>> {
        let Some(header) = Header::of(plan) else { return Ok(None) };
        let folder = self.cache.exclusively(header.key, || {
            match self.cache.find_folder(HEADERS, header.key) {
                None if self.is_in_demand(&header) => self.precompile(plan, &header),
                found => Ok(found),
            }
        })?;
        Ok(folder.map(|folder| folder.join(HEADER)))
    }

    fn precompile(&self, plan: &BuildPlan, header: &Header) -> Result<Option<PathBuf>> {
        let installed = &plan.installed;
        let blanks = Blanks::default().list("flags", &plan.flags()).word("header", HEADER);
        let command = blanks.fill(&installed.language.precompile, &installed.toolchain);
        let run = self.run_compiler(
            plan,
            command,
            &[SourceFile::new(HEADER, header.prelude.text())],
            None,
            "./",
        )?;
        // One attempt is enough, and a header that will not build or fit is done without.
        self.demand.counts().remove(&header.key);
        Ok(run
            .outcome
            .succeeded()
            .then(|| self.store(HEADERS, header.key, &run.files).ok())
            .flatten())
    }
}
