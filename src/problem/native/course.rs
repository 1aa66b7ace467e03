//! `[build]` and `[rules]`: what a course asks of a program besides the right output.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::document::Document;
use crate::base::{BuildRules, Result, Score, files};
use crate::code::rules::Feature;
use crate::problem::confine::inside;
use crate::problem::{Problem, Rules};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [build] table")]
pub(super) struct BuildTable {
    languages: Option<Spanned<Vec<Spanned<String>>>>,
    driver: Option<Spanned<String>>,
    make: Option<Spanned<String>>,
    flags: BTreeMap<Spanned<String>, Vec<Spanned<String>>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a [rules] table")]
pub(super) struct RulesTable {
    forbid: Vec<Spanned<Feature>>,
    require: Vec<Spanned<Feature>>,
    leaks: Option<Spanned<Leaks>>,
    penalty: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Leaks {
    Allow,
    Forbid,
}

impl BuildTable {
    /// Each id of a language that is named. Only an engine knows which there are.
    pub fn language_ids(&self) -> impl Iterator<Item = &Spanned<String>> {
        self.languages.iter().flat_map(Spanned::get_ref).chain(self.flags.keys())
    }

    pub fn make(&self) -> Option<&Spanned<String>> {
        self.make.as_ref()
    }

    pub fn configure(&self, problem: &mut Problem, document: &Document) -> Result<()> {
        if let Some(none) = self.languages.as_ref().filter(|list| list.get_ref().is_empty()) {
            let error = document.error_at(none, "no language is allowed");
            return Err(error.fix("list some, or remove `languages` to allow all"));
        }
        let is_joined = |flag: &&Spanned<String>| flag.get_ref().contains(" -");
        if let Some(joined) = self.flags.values().flatten().find(is_joined) {
            let error = document.error_at(joined, "this is several flags in one");
            return Err(error.fix("give each its own quotes, like [\"-Wall\", \"-Werror\"]"));
        }
        let make = self.make.as_ref().map(|name| {
            let path = name.get_ref().trim_start_matches("./");
            super::setup::is_working_file(path).then(|| path.to_owned()).ok_or_else(|| {
                let error = document.error_at(name, "this cannot name a file that make builds");
                error.fix("give the program's path from the Makefile's folder, like \"calc\"")
            })
        });
        let plain =
            |list: &Vec<Spanned<String>>| list.iter().map(|it| it.get_ref().clone()).collect();
        let flags = self.flags.iter().map(|(id, flags)| (id.get_ref().clone(), plain(flags)));
        problem.build = BuildRules { flags: flags.collect(), make: make.transpose()? };
        problem.languages = self.languages.as_ref().map_or(Vec::new(), |it| plain(it.get_ref()));
        let driver = self.driver.as_ref().map(|name| driver(name, &problem.root, document));
        problem.driver = driver.transpose()?;
        Ok(())
    }
}

fn driver(name: &Spanned<String>, root: &Path, document: &Document) -> Result<PathBuf> {
    let refuse = |cause: String| {
        let fix = "put the teacher's files, and nothing secret, in a folder such as driver/";
        Err(document.error_at(name, cause).fix(fix))
    };
    let (path, shown) = (root.join(name.get_ref().replace('\\', "/")), name.get_ref());
    if !path.exists() {
        return refuse(format!("there is no `{shown}` in the problem's folder"));
    }
    let path = inside(root, path)?;
    let real = path.canonicalize().unwrap_or_default();
    let is_or_holds =
        |secret| root.join(secret).canonicalize().is_ok_and(|it| it.starts_with(&real));
    if ["problem.toml", super::CASES, "submissions"].into_iter().any(is_or_holds) {
        return refuse(format!("`{shown}` holds secrets, and every program can read a driver"));
    }
    if path.is_dir() {
        let found = files::source::files_below(&path)?;
        if found.is_empty() {
            return refuse(format!("`{shown}` is empty"));
        }
        found.into_iter().try_for_each(|file| inside(root, file).map(drop))?;
    }
    Ok(path)
}

impl RulesTable {
    pub fn rules(&self, problem: &Problem, document: &Document) -> Result<Rules> {
        let leaks = self.leaks.as_ref().filter(|leaks| *leaks.get_ref() == Leaks::Forbid);
        if let Some(leaks) = leaks.filter(|_| problem.is_dialogue()) {
            let error =
                document.error_at(leaks, "leaks are not counted with an interactor or passes");
            return Err(error.fix("remove `leaks`"));
        }
        let range = 0.0..=100.0;
        if let Some(bad) = self.penalty.as_ref().filter(|it| !range.contains(it.get_ref())) {
            let error = document.error_at(bad, "a penalty is a percentage of the score");
            return Err(error.fix("give a number from 0 to 100"));
        }
        let spelling = |feature: &Spanned<Feature>| feature.get_ref().to_string();
        let is_forbidden = |it: &_| self.forbid.iter().any(|other| spelling(other) == spelling(it));
        if let Some(both) = self.require.iter().find(|it| is_forbidden(it)) {
            let cause = format!("`{}` is both forbidden and required", both.get_ref());
            return Err(document.error_at(both, cause).fix("remove it from one of the lists"));
        }
        let plain =
            |list: &[Spanned<Feature>]| list.iter().map(|it| it.get_ref().clone()).collect();
        Ok(Rules {
            forbid: plain(&self.forbid),
            require: plain(&self.require),
            forbids_leaks: leaks.is_some(),
            penalty: self.penalty.as_ref().map_or(Score::FULL, |it| Score::new(*it.get_ref())),
        })
    }
}
