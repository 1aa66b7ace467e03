//! The one part of a case that varies when cases are made up. The rest is as in the given cases.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::base::{Digest, Result};
use crate::problem::{Case, Data};

/// The part of a case whose text is made up or shrunk.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    /// What the program reads, or the text of its call.
    Input,
    File(String),
    /// The arguments, as one line.
    Arguments,
}

impl Slot {
    /// The slot in which the most cases differ while agreeing in all else, with those cases.
    pub fn commonest<'c>(cases: &[&'c Case], only_input: bool) -> Result<(Self, Vec<&'c Case>)> {
        let files = cases.iter().flat_map(|case| &case.settings.files);
        let mut slots = BTreeSet::from([Self::Input]);
        if !only_input {
            slots.extend(files.map(|(name, _)| Self::File(name.clone())));
            slots.extend(
                cases.iter().any(|it| !it.settings.args.is_empty()).then_some(Self::Arguments),
            );
        }
        let mut best = (Self::Input, Vec::new());
        for slot in slots {
            let mut families = HashMap::<_, Vec<_>>::new();
            for &case in cases.iter().filter(|case| slot.text_of(case).is_some()) {
                families.entry(slot.surroundings(case)?).or_default().push(case);
            }
            let largest = families.into_values().min_by_key(|it| (Reverse(it.len()), &it[0].name));
            if let Some(family) = largest.filter(|family| family.len() > best.1.len()) {
                best = (slot, family);
            }
        }
        Ok(best)
    }

    /// `None` if the case has no such part.
    pub fn text_of(&self, case: &Case) -> Option<Data> {
        let (args, files) = (&case.settings.args, &case.settings.files);
        match self {
            Self::Input => Some(case.input.clone()),
            Self::File(name) => {
                files.iter().find(|file| file.0 == *name).map(|file| file.1.clone())
            }
            Self::Arguments => {
                let is_word = |arg: &String| !arg.is_empty() && !arg.contains(char::is_whitespace);
                args.iter().all(is_word).then(|| Data::of(args.join(" ") + "\n"))
            }
        }
    }

    /// `case` with `text` in this slot, and no answer yet.
    pub fn filled(&self, case: &Case, text: &[u8]) -> Case {
        let mut case = Case { answer: Data::of(""), ..case.clone() };
        let settings = Arc::make_mut(&mut case.settings);
        settings.shown = Default::default();
        match self {
            Self::Input => case.input = Data::of(text),
            Self::File(name) => {
                let own = settings.files.iter_mut().filter(|file| file.0 == *name);
                own.for_each(|file| file.1 = Data::of(text));
            }
            Self::Arguments => {
                let line = String::from_utf8_lossy(text);
                settings.args = line.split_whitespace().map(String::from).collect();
            }
        }
        case
    }

    /// A digest of all else that the reference is given.
    pub fn surroundings(&self, case: &Case) -> Result<Digest> {
        let Case { input, settings, .. } = self.filled(case, b"");
        let mut digester = Digest::keyed("surroundings")
            .with(input.digest()?)
            .with_each(&settings.args)
            .with([settings.exit_status, settings.call.is_some().into()])
            .with_each(settings.call.iter().map(|call| &call.stdin))
            .with_each(settings.writes.iter().map(|(name, _)| name));
        for (name, content) in &settings.files {
            digester = digester.with(name).with(content.digest()?);
        }
        Ok(digester.finish())
    }
}
