//! Finding a language's programs on this machine, and the least that must be visible to run them.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Language;
use crate::base::{Digest, Error, Result};

/// The parts of an install prefix that hold software rather than anybody's data.
const SOFTWARE: [&str; 6] = ["bin", "lib", "lib32", "lib64", "libexec", "include"];
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// What every program may read: the system's programs and libraries. Not the whole of `/usr`,
/// since containers keep their work in `/usr/src`.
pub(crate) fn system_folders() -> Vec<PathBuf> {
    let prefixes = ["/usr", "/usr/local", "/"].map(Path::new);
    let software = prefixes.into_iter().flat_map(|prefix| SOFTWARE.map(|part| prefix.join(part)));
    let shared = ["/usr/share", "/etc/alternatives", "/etc/ld.so.cache", "/nix/store"];
    software.chain(shared.map(PathBuf::from)).filter(|path| path.exists()).collect()
}

/// A language's programs, as installed here. The default one has none, and suits executables.
#[derive(Debug, Default)]
pub(crate) struct Toolchain {
    /// The real program behind each command name.
    tools: BTreeMap<String, PathBuf>,
    /// What it needs besides the system's folders.
    pub readable: Vec<PathBuf>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let mut toolchain = Self::default();
        let mut home = None;
        let commands =
            [&language.compile, &language.run].into_iter().filter_map(|words| words.first());
        for name in commands.chain(&language.needs).filter(|name| !name.starts_with(['{', '.'])) {
            let mut tool = search_path(name).ok_or_else(|| missing(language, name))?;
            if is_stand_in(name, &tool) && !language.needs.contains(name) {
                let home = home.get_or_insert_with(|| ask_for_home(language));
                let real = home.as_ref().map(|home| home.join("bin").join(name));
                tool = real.and_then(|real| resolve(&real)).unwrap_or(tool);
            }
            toolchain.readable.extend(install_folders(&tool));
            toolchain.tools.insert(name.clone(), tool);
        }
        toolchain.readable.extend(language.reads.iter().flat_map(|pattern| matching(pattern)));
        Ok(toolchain)
    }

    /// The path for a command's first word.
    pub fn tool(&self, name: &str) -> String {
        self.tools.get(name).map_or_else(|| name.to_owned(), |path| path.display().to_string())
    }

    /// `PATH` inside the sandbox.
    pub fn search_path(&self) -> String {
        let own = self.tools.values().filter_map(|tool| tool.parent()?.to_str());
        let folders: Vec<_> =
            own.filter(|folder| !SYSTEM_PATH.contains(folder)).chain(SYSTEM_PATH).collect();
        folders.join(":")
    }

    /// Changes whenever one of the programs is replaced.
    pub fn stamp(&self) -> Digest {
        let stamps = self.tools.values().map(|tool| {
            let file =
                tool.metadata().ok().map(|file| (file.len(), file.ctime(), file.ctime_nsec()));
            format!("{tool:?} {file:?}")
        });
        Digest::keyed("toolchain").with_each(stamps).finish()
    }

    /// The first line that the compiler, or else the interpreter, gives as its version.
    pub fn version(&self, language: &Language) -> Option<String> {
        let main = language.compile.first().or(language.run.first())?;
        let usual = [main.clone(), "--version".into()];
        let words = if language.version.is_empty() { &usual } else { language.version.as_slice() };
        let text = ask(Path::new(&self.tool(&words[0])), &words[1..])?;
        text.lines().next().map(str::to_owned)
    }
}

fn missing(language: &Language, tool: &str) -> Error {
    let how = language.install.as_ref().map_or_else(String::new, |how| format!(" ({how})"));
    Error::harness(format!("{} needs `{tool}`, which is not installed", language.name))
        .fix(format!("install it{how}, or put it on PATH"))
}

fn search_path(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.join(":").into());
    // A relative entry could find a program in a student's folder.
    let places = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    places.filter_map(|folder| resolve(&folder.join(name))).find(|tool| !tool.ends_with("ccache"))
}

/// Follows links to the program's real folder, keeping the name where it decides the behaviour.
fn resolve(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    real.metadata().ok().filter(|file| file.is_file() && file.mode() & 0o111 != 0)?;
    let named = real.with_file_name(path.file_name()?);
    Some(if named.canonicalize().is_ok_and(|same| same == real) { named } else { real })
}

/// Whether `tool` may be a version manager's shim or proxy, or belong to a virtual environment.
fn is_stand_in(name: &str, tool: &Path) -> bool {
    let mut start = [0; 2];
    let is_script = fs::File::open(tool).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *b"#!";
    let real = tool.canonicalize().unwrap_or_default();
    let is_renamed = !real.file_name().unwrap_or_default().to_string_lossy().contains(name);
    let is_installed = prefix_of(tool)
        .is_some_and(|prefix| prefix.join("lib").exists() && !prefix.join("pyvenv.cfg").exists());
    is_script || is_renamed || !is_installed
}

fn ask_for_home(language: &Language) -> Option<PathBuf> {
    let (name, arguments) = language.home.split_first()?;
    let text = ask(&search_path(name)?, arguments)?;
    let labelled = text.lines().find_map(|line| Some(line.split_once(".home = ")?.1));
    labelled.or_else(|| text.lines().next()).map(PathBuf::from)
}

/// Runs the user's own tool unconfined, and away from any folder whose settings it might obey.
fn ask(tool: &Path, arguments: &[String]) -> Option<String> {
    let output =
        Command::new(tool).args(arguments).current_dir("/").stdin(Stdio::null()).output().ok()?;
    let text = [output.stdout, output.stderr].concat();
    output.status.success().then(|| String::from_utf8_lossy(&text).into_owned())
}

fn prefix_of(tool: &Path) -> Option<&Path> {
    tool.parent().filter(|folder| folder.ends_with("bin"))?.parent()
}

/// A prefix of its own is shown whole. Of one that people also keep files in, only the software is.
fn install_folders(tool: &Path) -> Vec<PathBuf> {
    let Some(prefix) = prefix_of(tool) else {
        return vec![tool.to_owned(), tool.canonicalize().unwrap_or_default()];
    };
    let personal =
        [std::env::home_dir().map(|home| home.join(".local")), std::env::current_dir().ok()];
    let is_shared = Path::new("/usr/local").starts_with(prefix)
        || !prefix.join("lib").exists()
        || personal.iter().flatten().any(|folder| folder.starts_with(prefix));
    if is_shared { SOFTWARE.map(|part| prefix.join(part)).into() } else { vec![prefix.to_owned()] }
}

/// The paths that a `reads` entry names. It may end in `*`.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let Some((folder, start)) = pattern.strip_suffix('*').and_then(|stem| stem.rsplit_once('/'))
    else {
        return vec![pattern.into()];
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(start))
        .map(|entry| entry.path())
        .collect()
}
