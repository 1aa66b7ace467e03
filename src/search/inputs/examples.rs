//! The given cases that made-up ones are modelled on.

use super::slot::Slot;
use crate::base::{Digest, Result};
use crate::problem::grammar::infer::{self, Content};
use crate::problem::grammar::{Edit, Grammar, NodeKind, Rng};
use crate::problem::{Case, Data, Problem};

const NAME: &str = "found";
const MAX_CROSSED_BYTES: usize = 1 << 10;

/// Which cases may be learnt from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Evidence {
    AllCases,
    /// For what a student will see.
    Samples,
}

pub(super) struct Examples {
    pub slot: Slot,
    /// What a made-up case is, apart from its slot.
    pub template: Case,
    /// Each with the text in its slot, smallest first.
    pub cases: Vec<(Case, String)>,
}

impl Examples {
    pub fn of(problem: &Problem, evidence: Evidence) -> Result<Self> {
        let is_allowed = |case: &&Case| evidence == Evidence::AllCases || case.is_shown_whole();
        let allowed: Vec<_> = problem.cases.iter().filter(is_allowed).collect();
        // Grammars, validators and generators are all about the input.
        let only_input = !problem.grammars.is_empty()
            || !problem.validators.is_empty()
            || problem.generator.is_some();
        let (slot, family) = Slot::commonest(&allowed, only_input)?;
        let template = match family.first() {
            Some(&case) => Case { name: NAME.into(), sample: false, ..case.clone() },
            None => problem.made_up_case(NAME, Data::of("")),
        };
        let texts = family.into_iter().filter_map(|case| Some((case, slot.text_of(case)?)));
        let mut texts: Vec<_> = texts.collect();
        texts.sort_by_cached_key(|(_, text)| text.size());
        let (mut cases, mut bytes) = (Vec::new(), 0);
        for (case, text) in texts {
            bytes += text.size().0;
            if bytes > infer::MAX_BYTES as u64 {
                break;
            }
            if let Ok(text) = str::from_utf8(&text.read()?) {
                cases.push((case.clone(), text.to_owned()));
            }
        }
        Ok(Self { slot, template, cases })
    }

    /// Whether the slot is what the program reads from its standard input.
    pub fn is_stdin(&self) -> bool {
        self.slot == Slot::Input && self.template.settings.call.is_none()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().map(|(_, text)| text.as_str())
    }

    pub fn grammar(&self, reference: &str) -> Option<Grammar> {
        let is_call = self.slot == Slot::Input && !self.is_stdin();
        let content = if is_call { Content::Call } else { Content::Input };
        infer::grammar(&Vec::from_iter(self.texts()), content, reference)
    }

    /// The smallest, the middle and the largest.
    pub fn few(&self) -> Vec<&(Case, String)> {
        let mut places = vec![0, self.cases.len() / 2, self.cases.len().saturating_sub(1)];
        places.dedup();
        places.into_iter().filter_map(|nth| self.cases.get(nth)).collect()
    }

    /// `input`, ending as most of the cases do. A program that reads characters until the end of
    /// the file may never have met a final line break.
    pub fn ended_alike<'a>(&self, input: &'a [u8]) -> &'a [u8] {
        let bare = self.texts().filter(|text| !text.ends_with('\n')).count();
        input.strip_suffix(b"\n").filter(|_| 2 * bare > self.cases.len()).unwrap_or(input)
    }

    /// A given input with a few fields taken from `drawn`. It keeps coincidences that chance seldom
    /// makes, such as one word occurring in another, and tests what lies just beside them.
    pub fn crossed(&self, grammar: &Grammar, drawn: &[u8], seed: u64) -> Option<Vec<u8>> {
        let mut rng = Rng::new(seed);
        let small = self.cases.partition_point(|(_, text)| text.len() <= MAX_CROSSED_BYTES);
        let (_, given) = rng.pick(&self.cases[..small])?;
        let given = grammar.tree(&grammar.admit(given.as_bytes()).ok()?).ok()?;
        let drawn = grammar.tree(drawn).ok()?;
        let is_field = |&id: &usize| {
            matches!(given[id].kind, NodeKind::Integer { .. } | NodeKind::Number | NodeKind::Text)
        };
        let fields: Vec<_> = (0..given.nodes().len()).filter(is_field).collect();
        let mut edit = Edit::default();
        for _ in 0..=rng.index(2) {
            let &field = rng.pick(&fields)?;
            let twins = (0..drawn.nodes().len()).filter(|&id| drawn[id].site == given[field].site);
            edit.replace(field, drawn.text_of(*rng.pick(&Vec::from_iter(twins))?));
        }
        grammar.rewrite(&given, &edit).filter(|crossed| grammar.validate(crossed).is_ok())
    }

    pub fn digest(&self) -> Result<Digest> {
        let answers = self.cases.iter().map(|(case, _)| case.answer.digest());
        let answers: Vec<_> = answers.collect::<Result<_>>()?;
        Ok(Digest::keyed("examples").with_each(self.texts()).with_each(answers).finish())
    }
}
