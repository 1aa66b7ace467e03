//! Making a [`Source`] of a program's files, out of the folders and zips that wrap them.

use std::ops::Range;

use super::entries::Program;
use super::family::Family;
use super::form::Form;
use super::unit::Unit;
use super::uses::included;
use crate::base::files::paths::{below, file_name, folder_of, join, relative};
use crate::base::{Source, SourceFile};

impl Program {
    /// The source, named after its entry. What had to be changed is added to `repairs`.
    pub fn source(&self, form: &Form, repairs: &mut Vec<String>) -> Source {
        let has_source = self.units.iter().any(|unit| unit.is_source());
        let language = match form {
            Form::Driven(needs) if !has_source => Some(needs.header_language.to_owned()),
            _ => None,
        };
        if let ([only], None) = (&self.units[..], &language) {
            let name = file_name(&only.path);
            return Source::new(
                name,
                vec![SourceFile { path: name.into(), ..only.file().clone() }],
            );
        }
        let mut root = self.entry().folder();
        while self.units.iter().any(|unit| below(root, &unit.known_as).is_none()) {
            root = folder_of(root);
        }
        let path = |unit: &Unit| relative(root, &unit.known_as);
        let files = self.files_from(root, form, repairs);
        let entry = self.start().map(path);
        let name = entry.clone().unwrap_or_else(|| path(self.entry()));
        Source { name, files, language, entry }
    }

    /// Its files, by their paths from the folder `root`.
    pub(super) fn files_from(
        &self,
        root: &str,
        form: &Form,
        repairs: &mut Vec<String>,
    ) -> Vec<SourceFile> {
        let mut files = Vec::new();
        for unit in &self.units {
            let (now, before) = (file_name(&unit.path), unit.name());
            if now != before {
                repairs.push(format!("gave `{now}` back its name, `{before}`"));
            }
            let mut changes = self.respelt_includes(unit, form);
            changes.extend(self.renamed_mains(unit, form));
            files.push(changed(unit, relative(root, &unit.known_as), changes, repairs));
        }
        files[1..].sort_by(|a, b| natord::compare(&a.path, &b.path));
        files
    }

    /// The entry, or if that is a header or a Makefile, the likeliest source.
    fn start(&self) -> Option<&Unit> {
        let sources = self.units.iter().map(|unit| &**unit).filter(|unit| unit.is_source());
        let rank = |unit: &&Unit| {
            let is_entry = unit.path == self.entry().path;
            (!is_entry, unit.family == Family::Script, unit.is_named_test(), !unit.can_start())
        };
        sources.min_by_key(rank)
    }

    /// `#include "Inc\List.h"` finds `inc/list.h` on Windows, so it is made to find it here.
    /// A bare name is left alone, as every folder of headers is searched.
    fn respelt_includes(&self, unit: &Unit, form: &Form) -> Vec<Change> {
        let text = unit.file().text();
        let respelt = unit.inventory().includes.iter().filter_map(|include| {
            let target = included(unit, include, self.units.iter())?;
            let written = &text[include.range.start + 1..include.range.end - 1];
            let is_found = match form {
                Form::Make => format!("/{}", target.known_as).ends_with(&format!("/{written}")),
                _ => written == target.name() && target.family == Family::Header,
            };
            let is_beside = join(unit.folder(), written).as_ref() == Some(&target.known_as);
            let way = relative(unit.folder(), &target.known_as);
            (!is_found && !is_beside).then(|| Change {
                range: include.range.clone(),
                note: format!("took `{written}` for `{way}`"),
                text: format!("\"{way}\""),
            })
        });
        respelt.collect()
    }

    /// C and C++ allow one `main`, so that of a helper's self-test gets another name.
    fn renamed_mains(&self, unit: &Unit, form: &Form) -> Vec<Change> {
        let is_rival = matches!(form, Form::Whole)
            && unit.is_source()
            && unit.family.has_headers()
            && unit.path != self.entry().path
            && self.entry().has_main();
        let number = self.units.iter().position(|other| other.path == unit.path).unwrap_or(0);
        let rename = |range: &Range<usize>| Change {
            range: range.clone(),
            text: format!("unused_main_{number}"),
            note: "left out the `main` of its own".to_owned(),
        };
        unit.inventory().mains.iter().filter(|_| is_rival).map(rename).collect()
    }
}

struct Change {
    range: Range<usize>,
    text: String,
    note: String,
}

fn changed(
    unit: &Unit,
    path: String,
    mut changes: Vec<Change>,
    repairs: &mut Vec<String>,
) -> SourceFile {
    let mut file = SourceFile { path, ..unit.file().clone() };
    if !changes.is_empty() {
        repairs.extend(changes.iter().map(|change| format!("in `{}`, {}", file.path, change.note)));
        changes.sort_by_key(|change| change.range.start);
        let mut text = file.text().into_owned();
        changes.into_iter().rev().for_each(|change| text.replace_range(change.range, &change.text));
        file.bytes = text.as_bytes().into();
    }
    file
}
