//! `--watch`: doing a command again whenever its files are saved.

use std::io::{self, IsTerminal};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Context, Status};
use crate::base::{Result, check_interrupt, files};
use crate::code::programs::{self, Form};
use crate::report::{Page, Tone};

/// Polling sees every editor's way of saving, and works on WSL's Windows drives.
const PAUSE: Duration = Duration::from_millis(150);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// Ends at Ctrl-C, or when nothing reads the output any more, with the last round's status.
pub(super) fn repeat(
    paths: &[PathBuf],
    context: &Context,
    command: impl Fn() -> Result<Status>,
) -> Result<Status> {
    let mut seen = stamps(paths);
    // A first round that cannot start is wrong usage. Later, a file may just be in mid-save.
    let mut status = command()?;
    loop {
        let mut page = Page::default();
        context.print(&format!(
            "\n{}",
            page.paragraph(0, Tone::Faint, "watching for changes; Ctrl-C ends it")
        ))?;
        let mut last = seen.clone();
        // Waits for a change, and then for the files to hold still.
        loop {
            if pause_unless_unread() || check_interrupt().is_err() {
                return Ok(status);
            }
            let now = stamps(paths);
            if now != seen && now == last {
                break;
            }
            last = now;
        }
        seen = last;
        if io::stdout().is_terminal() {
            let _ = io::Write::write_all(&mut io::stdout(), CLEAR_SCREEN.as_bytes());
        }
        status = command().unwrap_or_else(|error| context.complain(error));
    }
}

/// Says whether stdout has lost its reader.
fn pause_unless_unread() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Timespec::try_from(PAUSE).ok().as_ref()).is_ok_and(|events| events > 0)
}

/// Each file with when it last changed, the files that a source uses among them.
fn stamps(paths: &[PathBuf]) -> Vec<(PathBuf, Option<(i64, i64)>)> {
    let files_of = |path: &PathBuf| match files::source::files_below(path) {
        Ok(below) if path.is_dir() => below,
        _ => {
            let Ok(source) = programs::read(path, "", &Form::Whole) else { return Vec::new() };
            // The files are named from a folder that may lie above the entry's.
            let depth = source.entry.as_ref().map_or(0, |entry| entry.matches('/').count());
            let root = path.with_file_name("../".repeat(depth));
            source.files.iter().map(|file| root.join(&file.path)).collect()
        }
    };
    let stamp = |path: PathBuf| {
        let changed = path.metadata().ok().map(|file| (file.ctime(), file.ctime_nsec()));
        (path, changed)
    };
    paths.iter().flat_map(files_of).map(stamp).collect()
}
