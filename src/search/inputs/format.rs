//! What is known of the format of a problem's inputs, and how far it can be trusted.

use super::examples::Examples;
use super::habits::Habits;
use super::vetting::Vetter;
use crate::base::Result;
use crate::judge::jury::Jury;
use crate::problem::Case;
use crate::problem::grammar::Grammar;
use crate::run::engine::Engine;

pub(super) enum Format<'a> {
    Unknown,
    /// The setter's own grammar.
    Stated(&'a Grammar),
    /// From an `input.ctd` that is still marked as inferred, or from the cases just now.
    Inferred(Box<Guess<'a>>),
}

pub(super) struct Guess<'a> {
    grammar: Grammar,
    habits: Habits,
    vetter: Vetter<'a>,
}

impl Guess<'_> {
    /// Whether a made-up case, which has no answer yet, is worth asking the reference about.
    pub fn allows_input(&self, text: &[u8], case: &Case) -> Result<bool> {
        Ok(self.habits.fit_input(&self.grammar, text) && self.vetter.is_answerable(case)?)
    }

    /// Whether the reference's answer to it can be believed.
    pub fn allows_answer(&self, case: &Case) -> Result<bool> {
        Ok(self.habits.fit_answer(&case.answer.read()?) && self.vetter.confirms(case)?)
    }
}

impl<'a> Format<'a> {
    pub fn inferred(engine: &'a Engine, jury: &'a Jury<'a>, examples: &Examples) -> Result<Self> {
        let guess = match jury.grammar()? {
            Some(grammar) => Some(grammar.copy()?),
            None => infer(jury, examples)?,
        };
        let Some(grammar) = guess else { return Ok(Self::Unknown) };
        let Some(vetter) = Vetter::new(engine, jury, examples)? else { return Ok(Self::Unknown) };
        // The grammar's tidy spacing must mean to the reference what the cases' own spacing does.
        for (case, text) in examples.few() {
            if let Ok(tidy) = grammar.admit(text.as_bytes()) {
                let mut tidied = examples.slot.filled(case, examples.ended_alike(&tidy));
                tidied.answer = case.answer.clone();
                if !vetter.reference_passes(&tidied)? && vetter.reference_passes(case)? {
                    return Ok(Self::Unknown);
                }
            }
        }
        let habits = Habits::of(examples, &grammar)?;
        Ok(Self::Inferred(Guess { grammar, habits, vetter }.into()))
    }

    pub fn grammar(&self) -> Option<&Grammar> {
        match self {
            Self::Unknown => None,
            Self::Stated(grammar) => Some(grammar),
            Self::Inferred(guess) => Some(&guess.grammar),
        }
    }

    pub fn guess(&self) -> Option<&Guess<'a>> {
        match self {
            Self::Inferred(guess) => Some(guess),
            _ => None,
        }
    }
}

pub(super) fn infer(jury: &Jury, examples: &Examples) -> Result<Option<Grammar>> {
    let source = jury.reference()?.map(|file| file.read()).transpose()?;
    let code: String = source.iter().flat_map(|it| &it.files).map(|file| file.text()).collect();
    Ok(examples.grammar(&code))
}
