//! A program that is ready to run.

use std::path::PathBuf;
use std::sync::Arc;

use super::launch::Launch;
use super::{BuildMode, BuildSpec, Installed, Invocation, Run};
use crate::base::cache::Lease;
use crate::base::{ByteSize, Digest, Result, Source, files};
use crate::run::sandbox::{self, Executable};
use crate::run::toolchain::{Blanks, Language, PROGRAM, Renames};

/// What a virtual machine needs beside its heap.
const RUNTIME_MEMORY: ByteSize = ByteSize::mib(48);
/// How much of stderr is searched for a crash report.
const REPORT_BYTES: u64 = 256 * 1024;

/// A built source, or an executable, in its folder in the cache.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// Covers the source, the compiler, the flags and the command that runs it.
    pub key: Digest,
    pub mode: BuildMode,
    pub source: Source,
    pub(super) installed: Arc<Installed>,
    pub(super) spec: Arc<BuildSpec>,
    pub(super) folder: Arc<Lease>,
    pub(super) start: Arc<Start>,
    pub(super) renames: Renames,
}

/// What starting a program takes, besides its folder.
#[derive(Debug)]
pub(super) struct Start {
    pub entry: String,
    pub flags: Vec<String>,
    /// What the language's `prepare` made, if runs need it.
    pub prepared: Option<Arc<Lease>>,
    /// The sandbox's folder for links to executables.
    pub links: PathBuf,
}

impl Program {
    /// For an executable, a language with no name and no allowances.
    pub fn language(&self) -> &Language {
        &self.installed.language
    }

    /// How to build a variant of it in `mode`: with the problem's rules, and any retry flags that
    /// this one needed.
    pub fn spec(&self, mode: BuildMode) -> BuildSpec {
        BuildSpec { mode, ..BuildSpec::clone(&self.spec) }
    }

    /// The digest of what was built. Different sources can build to the same.
    pub fn digest(&self) -> Result<Digest> {
        let built = files::source::files_below(self.folder.path())?;
        let digests = built.iter().map(|path| files::digest(path)).collect::<Result<Vec<_>>>()?;
        Ok(Digest::keyed("built").with_each(digests).finish())
    }

    /// What a run wrote to stderr, with files named as their author knows them.
    pub fn stderr_of(&self, run: &Run) -> String {
        let text = String::from_utf8_lossy(&run.stderr.ends(REPORT_BYTES)).into_owned();
        let text = text.replace(&format!("{}/", self.folder.path().display()), "");
        // An executable is run from a link, in one of the folders here.
        let links = format!("{}/", self.start.links.display());
        let mut parts = text.split(&links);
        let start = parts.next().unwrap_or_default().to_owned();
        let rest = parts.map(|part| part.split_once('/').map_or(part, |(_, rest)| rest));
        self.renames.undo(&rest.fold(start, |text, part| text + part))
    }

    /// The size of its static data, if the machine cannot even load that. The kernel then ends it
    /// with a bare segmentation fault.
    pub fn unloadable_size(&self) -> Option<ByteSize> {
        let image = files::read(&self.executable(), ByteSize::mib(16)).ok()?;
        largest_segment(&image).filter(|&size| size > sandbox::machine_memory())
    }

    pub(super) fn executable(&self) -> PathBuf {
        self.folder.path().join(self.spec.rules.make.as_deref().unwrap_or(PROGRAM))
    }

    pub(super) fn launch(&self, invocation: Invocation) -> Launch<'_> {
        let Installed { language, toolchain, .. } = &*self.installed;
        let memory = invocation.limits.memory.as_mib();
        let heap = memory.saturating_sub(RUNTIME_MEMORY.as_mib()).max(memory / 2).max(8);
        // An interpreter looks beside the entry file by itself.
        let root =
            self.start.entry.trim_start_matches("./").contains('/').then(|| self.folder.path());
        let modules = root.into_iter().chain(toolchain.libraries.iter().map(PathBuf::as_path));
        let blanks = Blanks::default()
            .list("flags", &self.start.flags)
            .word("program", self.executable().display())
            .word("folder", self.folder.path().display())
            .word("entry", &self.start.entry)
            .word("heap_mib", heap)
            .word("young_mib", (heap / 8).clamp(2, 64))
            .word("stack_mib", (heap / 2).min(512))
            .word("stack_kib", (heap / 2).min(512) * 1024)
            .word("module_path", std::env::join_paths(modules).unwrap_or_default().display())
            .path("prepared", self.start.prepared.as_deref().map(Lease::path));
        let command = match self.spec.rules.make {
            Some(_) => vec![self.executable().display().to_string()],
            None => blanks.fill(&language.run, toolchain),
        };
        // A sanitizer's report names the executable's path, which must then be the same each time.
        let stands_alone = self.spec.rules.make.is_none()
            && language.run == ["{program}"]
            && self.mode != BuildMode::Sanitized;
        let executable = stands_alone
            .then(|| Executable { path: self.executable(), revision: self.folder.revision() });
        let own = Some(&self.folder).filter(|_| !stands_alone);
        let (installed, folders) =
            (&self.installed, self.start.prepared.iter().chain(own).cloned().collect());
        Launch { command, installed, mode: self.mode, folders, executable, blanks, invocation }
    }
}

/// Reads the program headers of a 64-bit little-endian ELF file.
fn largest_segment(image: &[u8]) -> Option<ByteSize> {
    let number = |at: usize, width: usize| {
        let bytes = image.get(at..at.checked_add(width)?)?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    let (table, stride, count) = (number(0x20, 8)?, number(0x36, 2)?, number(0x38, 2)?);
    let sizes = (0..count).filter_map(|index| number(table.checked_add(index * stride + 0x28)?, 8));
    sizes.max().filter(|_| image.starts_with(b"\x7fELF\x02\x01")).map(|size| ByteSize(size as u64))
}
