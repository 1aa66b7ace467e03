//! Finding a language's programs on this machine, and the least that must be visible to run them.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::Language;
use super::libraries::python_libraries;
use super::stamp::{self, Depth};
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
    /// Folders of modules that the user has installed. They are among the readable ones.
    pub libraries: Vec<PathBuf>,
    /// What can change the result of a build or a run.
    watched: Vec<(PathBuf, Depth)>,
}

impl Toolchain {
    pub fn find(language: &Language) -> Result<Self> {
        let mut toolchain = Self::default();
        let mut home = None;
        let commands =
            [&language.compile, &language.run].into_iter().filter_map(|words| words.first());
        for name in commands.chain(&language.needs).filter(|name| !name.starts_with(['{', '.'])) {
            if toolchain.tools.contains_key(name) {
                continue;
            }
            let (named, mut tool) = search_path(name).ok_or_else(|| missing(language, name))?;
            if is_stand_in(name, &tool) {
                let home = home.get_or_insert_with(|| ask_for_home(language));
                let real = home.as_ref().map(|home| home.join("bin").join(name));
                tool = real.and_then(|real| resolve(&real)).unwrap_or(tool);
            }
            toolchain.readable.extend(install_folders(&tool));
            toolchain.libraries.extend(python_libraries(&named, &tool));
            toolchain.tools.insert(name.clone(), tool);
        }
        toolchain.readable.extend(toolchain.libraries.iter().cloned());
        toolchain.readable.extend(paths_read_by(language));
        toolchain.watched = toolchain.paths_to_watch(language);
        Ok(toolchain)
    }

    fn paths_to_watch(&self, language: &Language) -> Vec<(PathBuf, Depth)> {
        let prefixes = self.tools.values().filter_map(|tool| prefix_of(tool));
        let installs = prefixes.clone().map(|prefix| prefix.join("conda-meta"));
        let tools = self.tools.values().chain(&self.libraries).cloned().chain(installs);
        let mut watched: Vec<_> = tools.map(|path| (path, Depth::Itself)).collect();
        watched.extend(stamp::package_lists());
        watched.extend(paths_read_by(language).map(|path| (path, Depth::Everything)));
        for pattern in &language.watches {
            let (pattern, depth) = match pattern.strip_suffix("/**") {
                Some(folder) => (folder, Depth::Everything),
                None => (pattern.as_str(), Depth::Itself),
            };
            // Joining leaves an absolute pattern as it is.
            let places = prefixes.clone().take(1).map(|prefix| prefix.join(pattern));
            watched.extend(places.flat_map(|place| matching(&place)).map(|path| (path, depth)));
        }
        let words = [&language.flags, &language.environment, &language.compile, &language.run];
        watched.extend(words.into_iter().flat_map(|words| stamp::paths_in(words)));
        watched
    }

    /// All that its programs may read: the system's folders, and then its own.
    pub fn visible(&self) -> Vec<PathBuf> {
        let mut visible = system_folders();
        for path in &self.readable {
            if !visible.contains(path) && path.exists() {
                visible.push(path.clone());
            }
        }
        visible
    }

    /// The path for a command's first word.
    pub fn tool(&self, name: &str) -> String {
        self.tools.get(name).map_or_else(|| name.to_owned(), |path| path.display().to_string())
    }

    /// The folder that the compiler is installed in, above its `bin`.
    pub fn prefix(&self, language: &Language) -> Option<&Path> {
        prefix_of(self.tools.get(language.compile.first()?)?)
    }

    /// `PATH` inside the sandbox.
    pub fn search_path(&self) -> String {
        let own = self.tools.values().filter_map(|tool| tool.parent()?.to_str());
        let folders: Vec<_> =
            own.filter(|folder| !SYSTEM_PATH.contains(folder)).chain(SYSTEM_PATH).collect();
        folders.join(":")
    }

    /// Changes whenever one of the programs is replaced, or anything that they may read.
    pub fn stamp(&self) -> Digest {
        stamp::stamp(self.watched.iter().map(|(path, depth)| (path.as_path(), *depth)))
    }

    /// The first line that the compiler, or else the interpreter, gives as its version.
    pub fn version(&self, language: &Language) -> Option<String> {
        let main = language.compile.first().or(language.run.first())?;
        let usual = [main.clone(), "--version".into()];
        let words = if language.version.is_empty() { &usual } else { language.version.as_slice() };
        let text = ask(Path::new(&self.tool(&words[0])), &words[1..])?;
        // A JVM first names any options that it took from the environment.
        text.lines().find(|line| !line.starts_with("Picked up ")).map(str::to_owned)
    }
}

fn missing(language: &Language, tool: &str) -> Error {
    let how = language.install.as_ref().map_or_else(String::new, |how| format!(" ({how})"));
    Error::harness(format!("{} needs `{tool}`, which is not installed", language.name))
        .fix(format!("install it{how}, or put it on PATH"))
}

/// Whether a confined program can start this command by its name.
pub(crate) fn is_on_system_path(name: &str) -> bool {
    SYSTEM_PATH.iter().any(|folder| resolve(&Path::new(folder).join(name)).is_some())
}

/// A command's path as `PATH` gives it, and where that leads.
fn search_path(name: &str) -> Option<(PathBuf, PathBuf)> {
    let folders = std::env::var_os("PATH").unwrap_or_else(|| SYSTEM_PATH.join(":").into());
    // A relative entry could find a program in a student's folder.
    let places = std::env::split_paths(&folders).filter(|folder| folder.is_absolute());
    let found = places.filter_map(|folder| Some((folder.join(name), resolve(&folder.join(name))?)));
    found.into_iter().find(|(_, tool)| !tool.ends_with("ccache"))
}

/// Follows links to the program's real folder. It keeps the first name on the way that the program
/// has there too, since the name can decide its behaviour, as with `clang++`.
fn resolve(path: &Path) -> Option<PathBuf> {
    let real = path.canonicalize().ok()?;
    real.metadata().ok().filter(|file| file.is_file() && file.mode() & 0o111 != 0)?;
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let named = std::iter::successors(Some(path.to_owned()), follow)
        .filter_map(|link| Some(real.with_file_name(link.file_name()?)))
        .find(|named| named.canonicalize().is_ok_and(|same| same == real));
    Some(named.unwrap_or(real))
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
    let text = ask(&search_path(name)?.1, arguments)?;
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

/// The paths that a language's `reads` names.
fn paths_read_by(language: &Language) -> impl Iterator<Item = PathBuf> {
    language.reads.iter().flat_map(|pattern| matching(Path::new(pattern)))
}

/// The paths that a pattern names. Any of its parts may end in `*`.
pub(super) fn matching(pattern: &Path) -> Vec<PathBuf> {
    pattern.iter().fold(vec![PathBuf::new()], |folders, part| {
        let Some(start) = part.as_encoded_bytes().strip_suffix(b"*") else {
            return folders.into_iter().map(|folder| folder.join(part)).collect();
        };
        let entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut found: Vec<_> = entries
            .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(start))
            .map(|entry| entry.path())
            .collect();
        found.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        found
    })
}
