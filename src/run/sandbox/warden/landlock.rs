//! The `landlock` tier: the host's own file system, with everything outside the view refused.

use std::io;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, BitFlags, CompatLevel, Compatible, PathBeneath, PathFd, RulesetAttr,
    RulesetCreatedAttr, RulesetError, Scope,
};

use super::{DEVICES, Step};
use crate::run::sandbox::View;
use crate::run::sandbox::wire::Reply;

/// The newest rights that are asked for. The seccomp filter makes up for those a kernel lacks.
const RIGHTS: ABI = ABI::V6;

/// The places that a program may reach, held open.
pub(super) struct Ruleset(Vec<(PathFd, BitFlags<AccessFs>)>);

impl Ruleset {
    pub fn prepare(view: &View, scratch: &Path) -> Reply<Self> {
        required()
            .handle_access(AccessFs::from_all(ABI::V1))
            .and_then(landlock::Ruleset::create)
            .map_err(|_| "this kernel does not have Landlock, or has it turned off")?;
        let readable =
            view.readable.iter().map(|path| (path.as_path(), AccessFs::from_read(RIGHTS)));
        let devices =
            DEVICES.map(|path| (Path::new(path), AccessFs::ReadFile | AccessFs::WriteFile));
        let mut places: Vec<_> = readable
            .chain(devices)
            .filter_map(|(path, access)| Some((PathFd::new(path).ok()?, access)))
            .collect();
        places.push((
            PathFd::new(scratch).step("open the scratch folder")?,
            AccessFs::from_all(RIGHTS),
        ));
        Ok(Self(places))
    }

    /// Whether Landlock itself keeps a program's signals among its own processes.
    pub fn scopes_signals(&self) -> bool {
        required().scope(Scope::Signal).is_ok()
    }

    /// Confines the calling child, not the warden: that has to watch it from outside, and this
    /// way the child gets its own part of `/proc` and no other.
    pub fn enforce(&self) -> io::Result<()> {
        let own = PathFd::new("/proc/self").map_err(io::Error::other)?;
        let places = self.0.iter().map(|(place, access)| (place, *access));
        let rules = places.chain([(&own, AccessFs::ReadFile | AccessFs::ReadDir)]);
        let restrict =
            || {
                landlock::Ruleset::default()
                    .handle_access(AccessFs::from_all(RIGHTS))?
                    .scope(Scope::from_all(RIGHTS))?
                    .create()?
                    .add_rules(rules.map(|(place, access)| {
                        Ok::<_, RulesetError>(PathBeneath::new(place, access))
                    }))?
                    .restrict_self()
            };
        restrict().map(drop).map_err(io::Error::other)
    }
}

fn required() -> landlock::Ruleset {
    landlock::Ruleset::default().set_compatibility(CompatLevel::HardRequirement)
}
