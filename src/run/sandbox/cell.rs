//! The harness's side of one warden.

use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::leftovers::HostFolder;
use super::scratch::Scratch;
use super::wire::{Order, Reply, Report, Setup, Wire};
use super::{Executable, Request, View, warden};
use crate::base::{Error, IoContext, Isolation, Result};

/// How soon a run notices that it is no longer wanted.
const STOP_CHECK: Duration = Duration::from_millis(20);

/// A place to run programs, one at a time, that all have the same view.
pub(super) struct Cell {
    view: View,
    scratch: Scratch,
    warden: Warden,
    /// A folder that it can read besides its view, and the executable that is linked there.
    program_folder: Option<TempDir>,
    linked: Option<Executable>,
}

/// A warden's process. Dropping it ends the process, and whatever that is running.
struct Warden {
    wire: Wire,
    process: Child,
    /// The scratch folder, at the tiers that cannot mount one.
    folder: Option<HostFolder>,
}

impl Cell {
    /// With a `home` to make a folder in, it can run any [`Executable`].
    pub(super) fn start(isolation: Isolation, view: View, home: Option<&Path>) -> Result<Self> {
        let program_folder = home.map(|home| TempDir::new_in(home).writing(home)).transpose()?;
        let folder = (isolation != Isolation::Namespaces).then(HostFolder::new).transpose()?;
        let mut warden = Warden::spawn(folder).map_err(lost)?;
        let scratch = warden.folder.as_ref().map(|folder| folder.path().to_owned());
        let mut setup = Setup { isolation, view: view.clone(), scratch };
        setup.view.readable.extend(program_folder.iter().map(|folder| folder.path().to_owned()));
        warden.wire.send(&setup, &[]).map_err(lost)?;
        // The scratch folder comes first, since a confined warden cannot send descriptors.
        let folder = warden.reply::<()>(|| false)?.1.pop();
        warden.reply::<()>(|| false)?;
        let scratch = folder.ok_or(io::ErrorKind::InvalidData.into()).and_then(Scratch::adopt);
        Ok(Self { view, scratch: scratch.map_err(lost)?, warden, program_folder, linked: None })
    }

    pub fn suits(&self, view: &View, executable: Option<&Executable>) -> bool {
        self.view == *view && self.program_folder.is_some() == executable.is_some()
    }

    /// Puts `executable` in place of the last one, and returns the path to run it by.
    pub fn link(&mut self, executable: &Executable) -> Result<PathBuf> {
        let folder =
            self.program_folder.as_ref().ok_or_else(|| lost(io::ErrorKind::NotFound.into()))?;
        let path = folder.path().join("program");
        if self.linked.as_ref() != Some(executable) {
            if self.linked.take().is_some() {
                fs::remove_file(&path).writing(&path)?;
            }
            // Some file systems have no hard links.
            fs::hard_link(&executable.path, &path)
                .or_else(|_| fs::copy(&executable.path, &path).map(drop))
                .writing(&path)?;
            self.linked = Some(executable.clone());
        }
        Ok(path)
    }

    pub fn scratch(&self) -> &Scratch {
        &self.scratch
    }

    /// Starts a program on its own copies of stdin, stdout and stderr.
    pub fn launch(&mut self, request: Request, streams: [BorrowedFd<'_>; 3]) -> Result<()> {
        self.warden.wire.send(&Order::Run(request), &streams).map_err(lost)
    }

    /// Waits for the run's end, or ends it once `stop` says so. Nothing of it is alive afterwards.
    pub fn wait(&mut self, stop: impl Fn() -> bool) -> Result<Report> {
        Ok(self.warden.reply(stop)?.0)
    }

    pub(super) fn dismiss(&self) {
        self.warden.dismiss();
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        if self.warden.folder.is_some() {
            let _ = self.scratch.clear();
        }
    }
}

impl Warden {
    fn spawn(folder: Option<HostFolder>) -> io::Result<Self> {
        let (wire, far_end) = Wire::pair()?;
        set_socket_timeout(&wire, Timeout::Recv, Some(STOP_CHECK))?;
        let process = Command::new("/proc/self/exe")
            .arg0("kibitzer-warden")
            .env_clear()
            .env(warden::MARKER, "1")
            .envs(std::env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)))
            .stdin(far_end)
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self { wire, process, folder })
    }

    fn reply<T: DeserializeOwned>(&mut self, stop: impl Fn() -> bool) -> Result<(T, Vec<OwnedFd>)> {
        use io::ErrorKind::{Interrupted, WouldBlock};
        let mut stopping = false;
        loop {
            match self.wire.receive::<Reply<T>>() {
                Ok((reply, attached)) => return Ok((reply.map_err(Error::harness)?, attached)),
                Err(error) if !matches!(error.kind(), WouldBlock | Interrupted) => {
                    return Err(lost(error));
                }
                Err(_) if !stopping && stop() => {
                    stopping = true;
                    self.wire.send(&Order::Stop, &[]).map_err(lost)?;
                }
                Err(_) => {}
            }
        }
    }

    fn dismiss(&self) {
        let _ = rustix::net::shutdown(&self.wire, rustix::net::Shutdown::Both);
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        self.dismiss();
        let _ = self.process.wait();
    }
}

fn lost(error: io::Error) -> Error {
    Error::harness(format!("the sandbox's helper process failed: {error}"))
        .fix("check that the machine has memory and processes to spare, and try again")
}
