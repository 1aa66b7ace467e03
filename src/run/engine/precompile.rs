//! Precompiled headers, made only when enough builds are known to be coming to repay one.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard};

use super::plan::BuildPlan;
use super::step::Step;
use super::{BuildMode, BuildSpec, Engine};
use crate::base::cache::Lease;
use crate::base::{Digest, Result, Source, SourceFile, lock};
use crate::run::toolchain::{Blanks, Prelude};

const HEADERS: &str = "headers";
pub(super) const HEADER: &str = "prelude.h";
/// When more preludes than this are being counted, the counts start again.
const MOST_COUNTED: usize = 1024;
/// Builds that nobody announced, as a server's are, suggest that one more will come for so many.
const SEEN_PER_EXPECTED: usize = 2;

/// How many builds are expected of each prelude.
#[derive(Default)]
pub(super) struct ExpectedBuilds(Mutex<HashMap<Digest, Count>>);

#[derive(Default)]
struct Count {
    announced: usize,
    seen: usize,
}

impl ExpectedBuilds {
    fn counts(&self) -> MutexGuard<'_, HashMap<Digest, Count>> {
        let mut counts = lock(&self.0);
        if counts.len() > MOST_COUNTED {
            counts.clear();
        }
        counts
    }

    fn announce(&self, header: &Header, count: usize) {
        self.counts().entry(header.key).or_default().announced += count;
    }

    fn repay(&self, header: &Header) -> bool {
        let expected = |count: &Count| count.announced.max(count.seen / SEEN_PER_EXPECTED);
        self.counts().get(&header.key).is_some_and(|count| expected(count) >= header.break_even)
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
        if installed.language.precompile.is_empty() || plan.spec.mode == BuildMode::Warnings {
            return None;
        }
        // With other files about, an include could find one of those instead.
        let [only] = staged.files.as_slice() else { return None };
        let prelude = Prelude::of(&only.text())?;
        let key = Digest::keyed("header")
            .with(installed.key)
            .with_each(plan.flags(&[]))
            .with(prelude.text());
        Some(Self { break_even: prelude.break_even()?, prelude, key: key.finish() })
    }
}

impl Engine {
    /// Announces `count` builds of sources that start as this one does.
    pub fn expect_builds(&self, source: &Source, spec: impl Into<BuildSpec>, count: usize) {
        if let Some(header) = self.plan(source, spec.into()).ok().as_ref().and_then(Header::of) {
            self.shared.expected.announce(&header, count);
        }
    }

    /// Announces these builds, and gives the order to make them in. Each header's first user starts
    /// it, and its other users come last so as not to wait for it.
    pub(super) fn order_for_headers(&self, plans: &[Option<BuildPlan>]) -> Vec<usize> {
        let expected = &self.shared.expected;
        let headers: Vec<_> = plans.iter().map(|plan| Header::of(plan.as_ref()?)).collect();
        headers.iter().flatten().for_each(|header| expected.announce(header, 1));
        let mut started = HashSet::new();
        let mut order: Vec<_> = (0..plans.len()).collect();
        order.sort_by_cached_key(|&index| match &headers[index] {
            Some(header) if expected.repay(header) => 2 * u8::from(!started.insert(header.key)),
            _ => 1,
        });
        order
    }

    /// The folder of the header to include first, if one is in the cache or is worth making now.
    pub(super) fn precompiled_header(&self, plan: &BuildPlan) -> Result<Option<Arc<Lease>>> {
        let Some(header) = Header::of(plan) else { return Ok(None) };
        let expected = &self.shared.expected;
        let folder = self.cache.exclusively(header.key, || {
            match self.cache.find_folder(HEADERS, header.key) {
                None if expected.repay(&header) => self.precompile(plan, &header),
                None => {
                    expected.counts().entry(header.key).or_default().seen += 1;
                    Ok(None)
                }
                found => Ok(found),
            }
        })?;
        Ok(folder.map(Arc::new))
    }

    fn precompile(&self, plan: &BuildPlan, header: &Header) -> Result<Option<Lease>> {
        let installed = &plan.installed;
        let mut flags = plan.flags(&[]);
        // With a flag for the linker, GCC would try to link the header.
        flags.retain(|flag| !flag.starts_with("-l") && !flag.starts_with("-Wl,"));
        let blanks = Blanks::default().list("flags", &flags).word("header", HEADER);
        let command = blanks.fill(&installed.language.precompile, &installed.toolchain);
        let inputs = vec![SourceFile::new(HEADER, header.prelude.text())];
        let run = self.run_compiler(Step::new(installed, command, inputs, "./"))?;
        // One attempt is enough, and a header that will not build or fit is done without.
        self.shared.expected.counts().remove(&header.key);
        let built = run.outcome.succeeded().then_some(run.files);
        Ok(built.and_then(|files| self.store(HEADERS, header.key, &files).ok()))
    }
}
