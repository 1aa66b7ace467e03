//! A course's rules about code: what a program must not use, and what it must.
//! See `docs/rules.md`.

mod declarations;
mod feature;
mod imports;
mod names;
mod recursion;
#[cfg(test)]
mod tests;
mod unit;

use serde::{Deserialize, Serialize};

use self::declarations::Declarations;
pub(crate) use self::feature::Feature;
use self::feature::Kind;
use self::recursion::Recursion;
use self::unit::{Sighting, Unit};
use super::syntax::Language;
use crate::base::{Error, Result, SourceFile, SourceLine};

/// A program, and the rules that it is held to.
#[derive(Clone, Copy)]
pub(crate) struct Inspection<'a> {
    pub forbid: &'a [Feature],
    pub require: &'a [Feature],
    /// The id of the program's language.
    pub language: &'a str,
    /// The student's files.
    pub files: &'a [SourceFile],
    /// The teacher's files. They are held to no rule, and replace the student's of the same name.
    pub provided: &'a [SourceFile],
    /// The calls that the cases make.
    pub calls: &'a [&'a str],
}

/// A rule that a program breaks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Breach {
    /// As the problem spells it.
    pub rule: String,
    pub message: String,
    /// The first line that breaks it. Something that is missing has no line.
    pub place: Option<SourceLine>,
}

/// Each broken rule once, in the problem's order. It is an error if the code cannot be read.
pub(crate) fn breaches(inspection: &Inspection) -> Result<Vec<Breach>> {
    let &Inspection { forbid, require, language, files, provided, calls } = inspection;
    if forbid.is_empty() && require.is_empty() {
        return Ok(Vec::new());
    }
    if Language::with_id(language).is_none() {
        return Err(Error::usage("the problem's rules cannot be checked in this language")
            .fix("hand in source code in C, C++, Java, Python or Rust"));
    }
    let is_replaced = |own: &SourceFile| provided.iter().any(|f| f.file_name() == own.file_name());
    let own: Vec<_> = files.iter().filter(|file| !is_replaced(file)).cloned().collect();
    let (own, provided) = (Unit::all(&own, language)?, Unit::readable(provided, language));
    let program = Program {
        declarations: Declarations::of(own.iter().chain(&provided)),
        recursion: Recursion::of(&own, &provided, calls),
        units: &own,
    };
    let forbidden = forbid.iter().filter_map(|feature| program.forbidden(feature));
    Ok(forbidden.chain(require.iter().filter_map(|feature| program.required(feature))).collect())
}

struct Program<'a> {
    units: &'a [Unit],
    declarations: Declarations<'a>,
    recursion: Recursion<'a>,
}

impl<'a> Program<'a> {
    fn forbidden(&self, feature: &Feature) -> Option<Breach> {
        let Sighting { place, remark } = self.first_use(feature)?;
        let remark = remark.map(|remark| format!(" ({remark})")).unwrap_or_default();
        let message = format!("it uses {}, which is forbidden{remark}", feature.described());
        Some(Breach { rule: feature.to_string(), message, place: Some(place) })
    }

    fn required(&self, feature: &Feature) -> Option<Breach> {
        let remark = match feature.kind() {
            Kind::Recursion => self.recursion.lack_of_recursion().map(|why| format!(" ({why})"))?,
            _ => self.first_use(feature).is_none().then(String::new)?,
        };
        let message = format!("it does not use {}, which is required{remark}", feature.described());
        Some(Breach { rule: feature.to_string(), message, place: None })
    }

    fn first_use(&self, feature: &Feature) -> Option<Sighting> {
        let in_unit = |unit: &'a Unit| match feature.kind() {
            Kind::Recursion => self.recursion.recursive_call(unit),
            Kind::Header(header) => unit.inclusion_of(header),
            Kind::Loops => unit.keyword(&["for", "while", "do", "loop"]),
            Kind::GlobalVariables => declarations::global_variable(unit),
            Kind::Name(name) => names::first_use(name, unit, &self.declarations)
                .or_else(|| unit.keyword(&[name.as_word()?])),
        };
        self.units.iter().find_map(in_unit)
    }
}
