//! What builds need besides their own source, each made once for a toolchain.

use std::sync::Arc;

use super::plan::BuildPlan;
use super::step::Step;
use super::{Engine, Installed};
use crate::base::cache::Lease;
use crate::base::{Digest, Error, Result, SourceFile, TimeSpan, text};
use crate::run::toolchain::Blanks;

/// Among a mode's flags, asks for the header that checks C++ subscripts.
pub(super) const BOUNDS_GUARD: &str = "{bounds_guard}";

/// Our own code that is linked into a program: the flag that asks for it, its name and its text.
const RUNTIMES: [(&str, &str, &str); 2] = [
    ("{bounds_report}", "kibitzer_bounds", include_str!("../toolchain/bounds_report.c")),
    ("{leak_counter}", "kibitzer_leaks", include_str!("../toolchain/leak_counter.c")),
];
const OBJECTS: &str = "objects";
const PREPARED: &str = "prepared";
/// Enough to compile a whole standard library.
const PREPARING: TimeSpan = TimeSpan::secs(600);

/// Whether a flag asks for something of ours, and is not for the compiler.
pub(super) fn is_request(flag: &str) -> bool {
    flag == BOUNDS_GUARD || RUNTIMES.iter().any(|&(request, ..)| request == flag)
}

pub(super) fn bounds_guard() -> SourceFile {
    SourceFile::new("kibitzer_bounds.h", include_str!("../toolchain/bounds_guard.h"))
}

impl BuildPlan {
    pub(super) fn asks_for(&self, request: &str) -> bool {
        self.installed.language.mode_flags(self.spec.mode).iter().any(|flag| flag == request)
    }
}

impl Engine {
    /// The object files that the build mode links in.
    pub(super) fn runtimes(&self, plan: &BuildPlan) -> Result<Vec<SourceFile>> {
        let wanted = RUNTIMES.iter().filter(|(request, ..)| plan.asks_for(request));
        wanted.map(|(_, stem, text)| self.object(&plan.installed, stem, text)).collect()
    }

    /// Compiled apart, so that neither a precompiled header nor the problem's flags reach it.
    fn object(&self, installed: &Installed, stem: &str, text: &str) -> Result<SourceFile> {
        let (source, object) = (SourceFile::new(format!("{stem}.c"), text), format!("{stem}.o"));
        let key = Digest::keyed("object").with(installed.key).with(text).finish();
        self.cache.exclusively(key, || {
            if let Some(bytes) = self.cache.get::<Vec<u8>>(OBJECTS, key) {
                return Ok(SourceFile::new(&object, bytes));
            }
            let compiler = installed.language.compile.first().map_or("", String::as_str);
            let words = [compiler, "-xc", "-c", "-O1", "-fPIC", "-fno-omit-frame-pointer", "-o"];
            let words = words.into_iter().chain([&*object, &source.path]).map(String::from);
            let command = Blanks::default().fill(&words.collect::<Vec<_>>(), &installed.toolchain);
            let step = Step::new(installed, command, vec![source], &object);
            let mut run = self.run_compiler(step)?;
            let built = run.files.pop().filter(|_| run.outcome.succeeded()).ok_or_else(|| {
                Error::harness(format!("`{compiler}` cannot build kibitzer's own checks"))
                    .detail(text::head(&run.stderr.head(4096), 8, 200))
                    .fix("run `kibitzer doctor`")
            })?;
            self.cache.put(OBJECTS, key, &built.bytes.to_vec());
            Ok(built)
        })
    }

    /// The folder that the language's `prepare` command makes, if it has one.
    pub(super) fn prepared(&self, installed: &Installed) -> Result<Option<Arc<Lease>>> {
        let Installed { language, toolchain, key, .. } = installed;
        if language.prepare.is_empty() {
            return Ok(None);
        }
        let folder = self.cache.exclusively(*key, || {
            if let Some(folder) = self.cache.find_folder(PREPARED, *key) {
                return Ok(folder);
            }
            let command = Blanks::default().fill(&language.prepare, toolchain);
            let step = Step::new(installed, command, Vec::new(), "./");
            let run = self.run_compiler(step.within(PREPARING))?;
            if !run.outcome.succeeded() {
                return Err(Error::harness(format!("{} could not be prepared", language.name))
                    .detail(text::head(&run.stderr.head(4096), 8, 200))
                    .fix("reinstall the compiler, or mend its `prepare` in languages.toml"));
            }
            self.store(PREPARED, *key, &run.files)
        })?;
        Ok(Some(Arc::new(folder)))
    }
}
