//! Reading the workspace into a [`Site`], and again whatever has changed in it.

use std::collections::HashMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::tz::TimeZone;

use super::jobs::bundle::Contents;
use super::offered::Offered;
use super::person::Person;
use super::site::{Roll, Site};
use crate::base::{Digest, Error, Fault, Result};
use crate::problem::workspace::{self, Workspace};
use crate::run::engine::Engine;
use crate::tasks::course::{self, Assignment, Course};
use crate::tasks::grade;

pub(super) struct Loader {
    workspace: Option<Workspace>,
    engine: Engine,
    bundles: PathBuf,
    course: Option<Course>,
    roll: Option<Arc<Roll>>,
    course_stamp: Option<Digest>,
    course_error: Option<Error>,
    problems: HashMap<String, Loaded>,
}

#[derive(Default)]
struct Loaded {
    stamp: Option<Digest>,
    offered: Option<Arc<Offered>>,
    error: Option<Error>,
}

impl Loader {
    /// `bundles` is the folder for the packed problems.
    pub fn new(workspace: Option<Workspace>, engine: Engine, bundles: PathBuf) -> Self {
        let (course, roll, course_stamp, course_error, problems) = Default::default();
        Self { workspace, engine, bundles, course, roll, course_stamp, course_error, problems }
    }

    /// At the start there is no good version to fall back on, so what students need must be sound.
    pub fn first(&mut self) -> Result<Site> {
        self.refresh_course();
        self.course_error.clone().map_or(Ok(()), Err)?;
        self.refresh_problems()?;
        let site = self.site()?;
        let guest = Person::practice();
        for (name, _) in site.assignments_for(&guest).flat_map(|assignment| &assignment.problems) {
            self.problems.get(name).and_then(|loaded| loaded.error.clone()).map_or(Ok(()), Err)?;
        }
        if site.problems.is_empty() && !site.has_course {
            let none = Error::usage("the workspace has no problem to serve")
                .fix("make one with `kibitzer new`, or add the bundled ones with `kibitzer init`");
            return Err(site.errors.first().cloned().unwrap_or(none));
        }
        Ok(site)
    }

    /// `None` if nothing has changed.
    pub fn refresh(&mut self) -> Result<Option<Site>> {
        let has_changed = self.refresh_course() | self.refresh_problems()?;
        has_changed.then(|| self.site()).transpose()
    }

    fn root(&self) -> Option<&Path> {
        self.workspace.as_ref().map(Workspace::root)
    }

    fn stamp_course(&self) -> Digest {
        let course = self.root().map(|root| root.join(course::FILE));
        let files = course.iter().chain(self.roll.as_ref().map(|roll| &roll.path));
        let stamp = |file: std::fs::Metadata| (file.ino(), file.ctime(), file.ctime_nsec());
        let stamps: Vec<_> = files.map(|path| path.metadata().ok().map(stamp)).collect();
        Digest::keyed("stamp").with_debug(stamps).finish()
    }

    fn refresh_course(&mut self) -> bool {
        let stamp = Some(self.stamp_course());
        if stamp == self.course_stamp && self.course_error.is_none() {
            return false;
        }
        let before = self.course_error.take().map(|error| error.headline());
        self.course_error = self.read_course().err();
        self.course_stamp = stamp;
        self.course_error.as_ref().is_none_or(|error| Some(error.headline()) != before)
    }

    fn read_course(&mut self) -> Result<()> {
        let mut course = self.root().map(Course::find).transpose()?.flatten();
        let roll = Roll::of(course.as_ref())?;
        if let Some((course, roll)) = course.as_mut().zip(roll.as_ref()) {
            // An extension may name its student in any way that the roster knows them by.
            for assignment in &mut course.assignments {
                assignment.schedule = grade::schedule_on_roster(assignment, &roll.members)?;
            }
        }
        // An editor may take the file away for a moment. That must not open a course to guests, or
        // show problems that are not yet set. Nor may a roster appear where nothing is confined.
        let kind = |course: &Option<Course>| course.as_ref().map(|course| course.roster.is_some());
        if self.course_stamp.is_some() && kind(&course) != kind(&self.course) {
            return Err(Error::usage("the course or its roster has come or gone since the start")
                .in_file(course::FILE)
                .fix("restart the server"));
        }
        (self.course, self.roll) = (course, roll.map(Arc::new));
        Ok(())
    }

    fn names(&self) -> Result<Vec<String>> {
        Ok(match (&self.course, &self.workspace) {
            (Some(course), _) => {
                let problems = course.assignments.iter().flat_map(|one| &one.problems);
                problems.map(|(name, _)| name.clone()).collect()
            }
            (None, Some(workspace)) => workspace.names()?,
            (None, None) => workspace::bundled::names().into_iter().map(String::from).collect(),
        })
    }

    fn refresh_problems(&mut self) -> Result<bool> {
        let names = self.names()?;
        let before = self.problems.len();
        self.problems.retain(|name, _| names.contains(name));
        let mut has_changed = self.problems.len() != before;
        for name in names {
            let mut loaded = self.problems.remove(&name).unwrap_or_default();
            match self.reload(&name, &mut loaded) {
                Ok(is_new) => has_changed |= is_new,
                Err(error) if error.is_interrupt() => return Err(error),
                Err(error) => {
                    let old = loaded.error.replace(error.clone());
                    has_changed |= old.is_none_or(|old| old.headline() != error.headline());
                    // The machine's trouble may pass with no change to the files.
                    loaded.stamp = loaded.stamp.filter(|_| error.fault() != Fault::Harness);
                }
            }
            self.problems.insert(name, loaded);
        }
        Ok(has_changed)
    }

    fn reload(&self, name: &str, loaded: &mut Loaded) -> Result<bool> {
        // Files that were out of reach may come back unchanged, and must then be loaded again.
        let last = loaded.stamp.take();
        let path = workspace::locate(self.workspace.as_ref(), name, self.engine.cache())?;
        let contents = Contents::of(&path, self.root())?;
        loaded.stamp = Some(contents.stamp());
        if loaded.stamp == last {
            return Ok(false);
        }
        let offered = Offered::load(&path, &contents, &self.engine, &self.bundles)?;
        // If it was edited meanwhile, what was packed may differ from what was loaded.
        if Contents::of(&path, self.root())?.stamp() != contents.stamp() {
            return self.reload(name, loaded);
        }
        (loaded.offered, loaded.error) = (Some(Arc::new(offered)), None);
        Ok(true)
    }

    fn site(&self) -> Result<Site> {
        let offered =
            |(name, loaded): (&String, &Loaded)| Some((name.clone(), loaded.offered.clone()?));
        let problems: HashMap<_, _> = self.problems.iter().filter_map(offered).collect();
        let mut errors: Vec<_> =
            self.problems.values().filter_map(|one| one.error.clone()).collect();
        errors.extend(self.course_error.clone());
        errors.sort_by_key(Error::headline);
        let course = self.course.as_ref();
        let mut names = self.names()?;
        names.retain(|name| problems.contains_key(name));
        Ok(Site {
            title: course.and_then(|course| course.title.clone()).unwrap_or("kibitzer".into()),
            time_zone: course.map_or_else(TimeZone::system, |course| course.time_zone.clone()),
            assignments: match course {
                Some(course) => course.assignments.clone(),
                None => vec![Assignment::practice(names)],
            },
            has_course: course.is_some(),
            roll: self.roll.clone(),
            problems,
            errors,
        })
    }
}
