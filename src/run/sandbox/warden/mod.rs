//! The process that confines, starts, watches and ends programs.

mod census;
mod filter;
mod gate;
mod landlock;
mod launch;
mod namespaces;
mod syscalls;
mod temporary;
mod usage;
mod watch;

use std::cell::Cell;
use std::fmt::Display;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;

use rustix::process::{self, DumpableBehavior, Signal, WaitOptions};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use self::landlock::Ruleset;
use super::scratch::mark_untouched;
use super::sys::{self, Pass};
use super::wire::{Order, Reply, Setup, Wire};
use crate::base::{ByteSize, Isolation};

/// The environment variable that tells an executable to become a warden.
pub(super) const MARKER: &str = "KIBITZER_BECOME_WARDEN";

/// Devices that every program may use. `/dev/zero` is left out: mapping it shares memory.
const DEVICES: [&str; 3] = ["/dev/null", "/dev/urandom", "/dev/random"];
/// The most processes and threads that one run may have at a time.
const MAX_TASKS: usize = 128;
/// The most files and folders that a scratch folder may hold.
const MAX_SCRATCH_ENTRIES: usize = 4096;

/// What a warden keeps from one run to the next.
struct Warden {
    isolation: Isolation,
    scratch: File,
    scratch_path: PathBuf,
    scratch_size: ByteSize,
    /// The private `/tmp`, at the tier that has one.
    tmp: Option<File>,
    ruleset: Option<Ruleset>,
    /// Where the filter sends the calls that need a decision.
    listener: Option<OwnedFd>,
    pass: Pass,
    /// The warden's own peak memory, when it was last looked up.
    own_peak: Cell<ByteSize>,
}

sys::run_before_main!(enter);

/// Lets any executable serve as its own warden. That includes the test binaries of library users,
/// whose `main` is not theirs to change.
extern "C" fn enter() {
    if std::env::var_os(MARKER).is_some() {
        main();
        sys::exit();
    }
}

/// Serves the harness on stdin until that closes.
fn main() {
    sys::forget_inheritance();
    let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else { return };
    let mut wire = Wire::over(socket);
    let Ok((setup, _)) = wire.receive::<Setup>() else { return };
    let outcome = Warden::set_up(&setup, &wire);
    if wire.send(&outcome.as_ref().map(drop), &[]).is_ok()
        && let Ok(warden) = outcome
    {
        warden.serve(&mut wire);
    }
    // The harness removes the folder too, unless it was killed.
    if let Some(folder) = setup.scratch {
        let _ = std::fs::remove_dir_all(folder);
    }
}

impl Warden {
    fn set_up(setup: &Setup, wire: &Wire) -> Reply<Self> {
        let isolation = setup.isolation;
        process::umask(0o022.into());
        sys::fix_addresses();
        // This is looked up once, in ways that confinement will close.
        let _ = rustix::param::page_size();
        // Out of the harness's process group, a signal to that group leaves the warden to clean up.
        process::setsid().step("start a session")?;
        let _ = thread::set_name(c"warden");
        if isolation == Isolation::Namespaces {
            namespaces::enter()?;
            become_init()?;
        }
        let scratch_path = match &setup.scratch {
            Some(folder) => folder.canonicalize().step("find the scratch folder")?,
            None => namespaces::build_root(&setup.view)?,
        };
        process::chdir(&scratch_path).step("enter the scratch folder")?;
        let scratch = File::open(".").step("open the scratch folder")?;
        let tmp = (isolation == Isolation::Namespaces)
            .then(|| File::open("/tmp").and_then(|tmp| mark_untouched(&tmp).map(|()| tmp)))
            .transpose()
            .step("open /tmp")?;
        wire.send(&Reply::Ok(()), &[scratch.as_fd()]).step("reach the harness")?;
        process::set_child_subreaper(Some(process::getpid())).step("adopt orphans")?;

        let ruleset = (isolation == Isolation::Landlock)
            .then(|| Ruleset::prepare(&setup.view, &scratch_path))
            .transpose()?;
        let mut secret = [0; 8];
        rustix::rand::getrandom(&mut secret, rustix::rand::GetRandomFlags::empty())
            .step("draw a secret")?;
        let pass = Pass(u64::from_ne_bytes(secret));
        let listener = if isolation == Isolation::None {
            filter::observe(pass)
        } else {
            drop_privileges()?;
            filter::install(pass, ruleset.as_ref().is_none_or(Ruleset::scopes_signals))?
        };
        listener.iter().for_each(sys::wake_on_same_cpu);
        let scratch_size = setup.view.scratch;
        Ok(Self {
            isolation,
            scratch,
            scratch_path,
            scratch_size,
            tmp,
            ruleset,
            listener,
            pass,
            own_peak: Cell::default(),
        })
    }

    fn serve(&self, wire: &mut Wire) {
        let mut launcher = launch::Launcher::new(self);
        while let Ok((order, streams)) = wire.receive() {
            if let Order::Run(request) = order {
                let usage = usage::Meter::new(self);
                let reply = launcher.start(&request, streams).and_then(|child| {
                    watch::until_end(self, child, usage, &request.limits, wire.as_fd())
                });
                if wire.send(&reply, &[]).is_err() {
                    return;
                }
            }
        }
    }
}

/// Forks, since only a child enters a new PID namespace. As its init, the child reaps orphans, is
/// immune to their signals, and takes every process with it when it ends.
fn become_init() -> Reply<()> {
    if let Some(init) = sys::fork().step("fork")? {
        let _ = process::waitpid(Some(init), WaitOptions::empty());
        sys::exit();
    }
    process::set_parent_process_death_signal(Some(Signal::KILL)).step("follow the parent")?;
    process::setsid().step("start a session").map(drop)
}

/// With no new privileges allowed, not even root's `exec` brings the capabilities back.
fn drop_privileges() -> Reply<()> {
    let none = CapabilitySet::empty();
    thread::set_no_new_privs(true).step("forbid new privileges")?;
    thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )
    .step("drop capabilities")?;
    process::set_dumpable_behavior(DumpableBehavior::NotDumpable).step("hide the warden's memory")
}

/// Names the step in a failure.
trait Step<T> {
    fn step(self, action: impl Display) -> Reply<T>;
}

impl<T, E: Display> Step<T> for Result<T, E> {
    fn step(self, action: impl Display) -> Reply<T> {
        self.map_err(|cause| format!("cannot {action}: {cause}"))
    }
}
