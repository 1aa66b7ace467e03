//! Building many sources at once, at less cost than one by one.
//!
//! A language's `batch` command checks or compiles each source in a folder of its own, in one start
//! of its virtual machine. It runs none of them. Only its successes are kept, and every other
//! source is compiled alone, so no source can change another's verdict.

use std::collections::{BTreeMap, HashSet};

use super::build::BUILDS;
use super::plan::BuildPlan;
use super::step::Step;
use super::{Build, BuildMode, BuildSpec, Engine};
use crate::base::{Fault, Result, Source, SourceFile};
use crate::run::toolchain::Blanks;

/// Fewer sources than this do not repay a batch's own start.
const FEWEST: usize = 4;
/// With this many for each, several batches side by side finish sooner than one.
const WORTH_A_PROCESSOR: usize = 12;
/// Few enough for one compiler's limits.
const MOST: usize = 64;

impl Engine {
    /// Each source is a step of the current stage.
    pub fn build_all(&self, sources: &[&Source], spec: impl Into<BuildSpec>) -> Result<Vec<Build>> {
        let spec = spec.into();
        let mut distinct = HashSet::new();
        let unbuilt: Vec<_> = (sources.iter())
            .map(|source| self.plan(source, spec.clone()).ok())
            .map(|plan| plan.filter(|plan| distinct.insert(plan.key) && !self.is_built(plan)))
            .collect();
        let batches = batches(unbuilt.iter().flatten(), self.jobs());
        self.parallel(&batches, |plans| match self.compile_batch(plans) {
            Err(error) if error.fault() == Fault::Harness => Ok(()),
            done => done,
        })?;
        let mut builds = self.parallel(&self.order_for_headers(&unbuilt), |&index| {
            let build = self.build(sources[index], &spec)?;
            self.events.advance(1);
            Ok((index, build))
        })?;
        builds.sort_by_key(|&(index, _)| index);
        Ok(builds.into_iter().map(|(_, build)| build).collect())
    }

    /// Folder `N` has a source, and `N.sources` lists its files. `N.ok` says that it compiled.
    fn compile_batch(&self, plans: &[&BuildPlan]) -> Result<()> {
        let installed = &plans[0].installed;
        let Some(batch) = &installed.language.batch else { return Ok(()) };
        let mut inputs = vec![SourceFile::new(&batch.file, &batch.text)];
        for (index, plan) in plans.iter().enumerate() {
            let moved = |file: &SourceFile| SourceFile {
                path: format!("{index}/{}", file.path),
                ..file.clone()
            };
            inputs.extend(plan.staged.files.iter().map(moved));
            inputs
                .push(SourceFile::new(format!("{index}.sources"), plan.staged.sources.join("\n")));
        }
        let command =
            Blanks::default().word("count", plans.len()).fill(&batch.command, &installed.toolchain);
        let left = self.run_compiler(Step::new(installed, command, inputs, "./"))?.files;
        for (index, plan) in plans.iter().enumerate() {
            let folder = format!("{index}/");
            let own = left.iter().filter_map(|file| {
                Some(SourceFile { path: file.path.strip_prefix(&folder)?.into(), ..file.clone() })
            });
            if left.iter().any(|file| file.path == format!("{index}.ok"))
                && let Ok(files) = plan.program_among(own.collect())
            {
                self.store(BUILDS, plan.key, &files)?;
            }
        }
        Ok(())
    }
}

fn batches<'a>(plans: impl Iterator<Item = &'a BuildPlan>, jobs: usize) -> Vec<Vec<&'a BuildPlan>> {
    let mut by_toolchain: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for plan in plans {
        let (language, spec) = (&plan.installed.language, &plan.spec);
        let is_usual = spec.mode == BuildMode::Plain
            && spec.rules.make.is_none()
            && spec.split_flags(language).0.is_empty()
            && plan.staged.sources.iter().all(|name| !name.contains(['\n', '\r']));
        if language.batch.is_some() && is_usual {
            by_toolchain.entry(plan.installed.key).or_default().push(plan);
        }
    }
    let groups = by_toolchain.values().flat_map(|plans| {
        let count =
            (plans.len() / WORTH_A_PROCESSOR).clamp(1, jobs).max(plans.len().div_ceil(MOST));
        plans.chunks(plans.len().div_ceil(count))
    });
    groups.filter(|plans| plans.len() >= FEWEST).map(<[_]>::to_vec).collect()
}
