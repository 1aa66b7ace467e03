//! The languages that were found on this machine, looked for again when their files change.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use crate::base::cache::Cache;
use crate::base::{Digest, Result, files, lock};
use crate::run::toolchain::{Language, Toolchain};

/// Looking for changes may take one part in so many of the time.
const RECHECK_SHARE: u32 = 200;
const LONGEST_UNCHECKED: Duration = Duration::from_secs(10);
const VERSIONS: &str = "versions";

/// A language whose programs were found.
#[derive(Debug)]
pub(crate) struct Installed {
    /// As adapted to the version.
    pub language: Language,
    pub version: Option<String>,
    pub(super) toolchain: Toolchain,
    /// Covers the language's settings, its programs and what they may read.
    pub(super) key: Digest,
    stamp: Digest,
    /// What its programs may read.
    pub(super) visible: Vec<PathBuf>,
    /// Differs when one of those paths was replaced. Languages that see the same paths have the
    /// same revision, and so share cells.
    pub(super) revision: u64,
    /// The keys of the probes that are known to build and run.
    working: Mutex<HashSet<Digest>>,
}

impl Installed {
    /// For what needs no programs of its own, as an executable does.
    pub(super) fn without_tools(language: Language) -> Self {
        let toolchain = Toolchain::default();
        Self::new(language, None, toolchain.stamp(), toolchain)
    }

    fn new(
        language: Language,
        version: Option<String>,
        stamp: Digest,
        toolchain: Toolchain,
    ) -> Self {
        let key = Digest::keyed("installed").with(stamp).with_debug((&language, &version)).finish();
        let visible = toolchain.visible();
        // A sum, since `/lib` and `/usr/lib` can be one folder, and would cancel out under XOR.
        let revision = visible.iter().flat_map(|it| files::revision(it)).fold(0, u64::wrapping_add);
        let working = Mutex::default();
        Self { language, version, toolchain, key, stamp, visible, revision, working }
    }

    /// Also says when to look for changes.
    fn find(language: &Language, cache: &Cache) -> Result<(Self, Instant)> {
        let toolchain = Toolchain::find(language)?;
        let (stamp, recheck_at) = timed_stamp(&toolchain);
        let key = Digest::keyed(&language.id).with(stamp).with_each(&language.version).finish();
        let version: Option<String> = cache.get(VERSIONS, key).or_else(|| {
            toolchain.version(language).inspect(|version| cache.put(VERSIONS, key, version))
        });
        let language = language.adapted_to(version.as_deref().unwrap_or_default());
        Ok((Self::new(language, version, stamp, toolchain), recheck_at))
    }

    /// The folders of modules that the user has installed for it.
    pub fn libraries(&self) -> &[PathBuf] {
        &self.toolchain.libraries
    }

    pub(super) fn working(&self) -> MutexGuard<'_, HashSet<Digest>> {
        const MOST: usize = 256;
        let mut working = lock(&self.working);
        if working.len() > MOST {
            working.clear();
        }
        working
    }
}

fn timed_stamp(toolchain: &Toolchain) -> (Digest, Instant) {
    let start = Instant::now();
    (toolchain.stamp(), start + (start.elapsed() * RECHECK_SHARE).min(LONGEST_UNCHECKED))
}

impl Default for Installed {
    fn default() -> Self {
        Self::without_tools(Language::default())
    }
}

/// What is known of each language. That one is missing is never remembered.
pub(super) struct Toolchains(HashMap<String, Mutex<Option<Known>>>);

struct Known {
    installed: Arc<Installed>,
    /// `None` for one that never changes.
    recheck_at: Option<Instant>,
}

impl Toolchains {
    pub fn new(languages: &[Language]) -> Self {
        Self(languages.iter().map(|language| (language.id.clone(), Mutex::default())).collect())
    }

    /// Takes each language to be installed as it is given.
    #[cfg(test)]
    pub fn assuming(languages: impl Iterator<Item = Language>) -> Self {
        let known = |language: Language| {
            let id = language.id.clone();
            let installed = Arc::new(Installed::without_tools(language));
            (id, Mutex::new(Some(Known { installed, recheck_at: None })))
        };
        Self(languages.map(known).collect())
    }

    pub fn get(&self, language: &Language, cache: &Cache) -> Result<Arc<Installed>> {
        let Some(slot) = self.0.get(&language.id) else {
            return Installed::find(language, cache).map(|(installed, _)| Arc::new(installed));
        };
        let mut slot = lock(slot);
        if let Some(Known { installed, recheck_at }) = &mut *slot {
            if recheck_at.is_none_or(|due| Instant::now() < due) {
                return Ok(Arc::clone(installed));
            }
            let (stamp, due) = timed_stamp(&installed.toolchain);
            if stamp == installed.stamp {
                *recheck_at = Some(due);
                return Ok(Arc::clone(installed));
            }
        }
        *slot = None;
        let (installed, due) = Installed::find(language, cache)?;
        let installed = Arc::new(installed);
        *slot = Some(Known { installed: Arc::clone(&installed), recheck_at: Some(due) });
        Ok(installed)
    }

    /// What the languages found so far may read, beyond the system's folders.
    pub fn readable(&self) -> Vec<PathBuf> {
        let slots = self.0.values().map(|slot| lock(slot));
        let found =
            slots.filter_map(|slot| Some(slot.as_ref()?.installed.toolchain.readable.clone()));
        found.flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_folder_that_is_replaced_changes_the_revision() {
        let home = tempfile::tempdir().unwrap();
        let library = home.path().join("library");
        let revision = || {
            let mut toolchain = Toolchain::default();
            // A second name for the folder must not hide the change.
            toolchain.readable = vec![library.clone(), home.path().join("link")];
            Installed::new(Language::default(), None, toolchain.stamp(), toolchain).revision
        };
        fs::create_dir(&library).unwrap();
        std::os::unix::fs::symlink("library", home.path().join("link")).unwrap();
        let before = revision();
        assert_eq!(revision(), before);
        fs::rename(&library, home.path().join("old")).unwrap();
        fs::create_dir(&library).unwrap();
        assert_ne!(revision(), before);
    }
}
