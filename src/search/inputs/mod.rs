//! Making up inputs, searching them for one that a program fails on, and making that one small.
//!
//! The caller says what failing means. Every case that it is shown has passed the problem's
//! validators and has its answer from the reference. Where the problem has no grammar, one is
//! inferred from its cases, and an input is used only if the reference behaves well on it.

mod examples;
mod format;
mod habits;
mod made_up;
mod memo;
mod scenarios;
mod search;
mod shrink;
mod slot;
mod stream;
#[cfg(test)]
mod tests;
mod vetting;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use examples::Evidence;
pub(crate) use stream::Order;

use crate::base::{ByteSize, Digest, Fault, Result, check_interrupt};
use crate::judge::jury::{self, Jury, Once};
use crate::problem::grammar::Grammar;
use crate::problem::native::{InputRecipe, Manifest};
use crate::problem::{self, Case, Problem};
use crate::run::engine::Engine;
use crate::search::budget::Budget;
use examples::Examples;
use format::Format;
use memo::Memo;
use shrink::{Trials, Verdict};
use slot::Slot;
use stream::Stream;

/// Remembers the inputs and answers that it makes, so one is best shared.
pub(crate) struct Inputs<'a> {
    engine: &'a Engine,
    jury: &'a Jury<'a>,
    seed: u64,
    /// The cases that a format may be inferred from.
    evidence: Evidence,
    examples: Once<Examples>,
    format: Once<Format<'a>>,
    generator_args: Once<Vec<Vec<String>>>,
    inputs: Memo<Arc<[u8]>>,
    answers: Memo<Case>,
    warned: AtomicBool,
}

/// The smallest case found that still fails.
#[derive(Clone, Debug)]
pub(crate) struct Shrunk {
    pub case: Case,

    /// Why it could not be shrunk at all.
    pub obstacle: Option<String>,
}

const NO_REFERENCE: &str = "the problem has no reference solution that can answer a new input";

/// The text of an `input.ctd` for the problem's cases, marked as inferred.
pub(crate) fn infer_grammar(engine: &Engine, problem: &Problem) -> Result<Option<String>> {
    let examples = Examples::of(problem, Evidence::AllCases)?;
    if problem.is_dialogue() || examples.slot != Slot::Input {
        return Ok(None);
    }
    let guess = format::infer(&Jury::for_search(engine, problem), &examples)?;
    Ok(guess.map(|grammar| grammar.text().to_owned()))
}

impl<'a> Inputs<'a> {
    pub fn new(engine: &'a Engine, jury: &'a Jury<'a>, seed: u64, evidence: Evidence) -> Self {
        Self {
            engine,
            jury,
            seed,
            evidence,
            examples: Once::default(),
            format: Once::default(),
            generator_args: Once::default(),
            inputs: Memo::new(|input| ByteSize(input.len() as u64)),
            answers: Memo::new(|case| case.input.size() + case.answer.size()),
            warned: AtomicBool::new(false),
        }
    }

    /// Why [`Self::search`] has nothing to try.
    pub fn obstacle(&self) -> Result<Option<&'static str>> {
        Ok(if !self.jury.can_answer()? {
            Some(NO_REFERENCE)
        } else {
            let lack =
                "the problem has no grammar (input.ctd) and no generator to make inputs with";
            self.stream()?.is_empty().then_some(lack)
        })
    }

    /// Whether only an inferred format says that the inputs of a search are valid.
    pub fn is_inferred(&self) -> Result<bool> {
        Ok(!self.has_stated_rules()? && self.stream()?.draws())
    }

    /// A digest of all that makes, validates and answers inputs. It runs none of that.
    pub fn origin(&self) -> Result<Digest> {
        let (jury, problem) = (self.jury, self.jury.problem());
        let mut digester = Digest::keyed("inputs").with(self.seed.to_le_bytes());
        let examples = self.examples()?;
        digester = digester.with(examples.slot.surroundings(&examples.template)?);
        for args in self.generator_args()? {
            digester = digester.with("generator").with_each(args);
        }
        for path in &problem.grammars {
            digester = digester.with(problem.grammar_text(path)?);
        }
        for validator in &problem.validators {
            digester = digester.with(validator.program.read()?.digest()).with_each(&validator.args);
        }
        let mut programs = Vec::from_iter(problem.generator.iter().chain(jury.reference()?));
        if jury.grammar()?.is_none_or(|grammar| grammar.is_inferred()) {
            digester = digester.with(examples.digest()?);
            programs.extend(vetting::other_solutions(jury)?);
        }
        for program in programs {
            digester = digester.with(program.read()?.digest());
        }
        Ok(digester.finish())
    }

    /// The grammar that a search draws from, if it is only inferred.
    pub fn inferred_grammar(&self) -> Result<Option<&str>> {
        let grammar = if self.is_inferred()? { self.format()?.grammar() } else { None };
        Ok(grammar.map(Grammar::text))
    }

    /// The part of a case that is made up: its input or call, else one file or its arguments.
    pub fn text_of(&self, case: &Case) -> Result<Arc<[u8]>> {
        self.examples()?.slot.text_of(case).map_or_else(|| Ok(Arc::default()), |text| text.read())
    }

    /// The case with this text, unless it is not valid or the reference fails on it.
    pub fn case(&self, text: &[u8]) -> Result<Option<Case>> {
        self.derived(&self.examples()?.template, text)
    }

    /// Shrinks `case` for as long as `fails` says that the fault is still there.
    pub fn shrink(
        &self,
        case: &Case,
        budget: Budget,
        mut fails: impl FnMut(&Case) -> Result<bool>,
    ) -> Result<Shrunk> {
        let input = self.text_of(case)?;
        let mut shrunk = Shrunk { case: case.clone(), obstacle: None };
        shrunk.obstacle = self.shrinking_obstacle(&input)?;
        if shrunk.obstacle.is_some() {
            return Ok(shrunk);
        }
        let inferred = !self.has_stated_rules()?;
        // A validator knows better than a guess which smaller inputs are valid.
        let grammar = if inferred { self.format()?.grammar() } else { self.stated_grammar()? };
        let start = grammar.and_then(|grammar| grammar.admit(&input).ok());
        let lacks_line_break =
            start.as_ref().is_some_and(|start| start.ends_with(b"\n")) && !input.ends_with(b"\n");
        let mut judge = |text: &[u8]| {
            let text = text.strip_suffix(b"\n").filter(|_| lacks_line_break).unwrap_or(text);
            match self.derived(case, text)? {
                None => Ok(Verdict::Invalid),
                Some(candidate) if fails(&candidate)? => {
                    shrunk.case = candidate;
                    Ok(Verdict::Fails)
                }
                Some(_) => Ok(Verdict::Passes),
            }
        };
        let start = start.as_deref().unwrap_or(&input);
        shrink::run(grammar, &mut Trials::new(start, budget, &mut judge))?;
        Ok(shrunk)
    }

    fn shrinking_obstacle(&self, input: &[u8]) -> Result<Option<String>> {
        let is_stated = self.has_stated_rules()?;
        let guess = if is_stated { None } else { self.format()?.grammar() };
        Ok(if !is_stated && guess.is_none() {
            let lack =
                "no grammar (input.ctd) and no validator to say that a smaller input is valid";
            Some(format!("the problem has {lack}"))
        } else if !self.jury.can_answer()? {
            Some(NO_REFERENCE.into())
        } else if let Some(guess) = guess {
            guess.admit(input).err().map(|_| "the case does not fit the inferred format".into())
        } else {
            let objection = self.objection(input)?;
            objection.map(|objection| format!("the case itself is not valid: {objection}"))
        })
    }

    /// A case like `origin`, with another text. It stays secret if that one is.
    fn derived(&self, origin: &Case, text: &[u8]) -> Result<Option<Case>> {
        let slot = &self.examples()?.slot;
        let key = Digest::keyed("answer").with(slot.surroundings(origin)?).with(text).finish();
        let mut case = slot.filled(origin, text);
        let Some(answered) = self.answers.get(key, || self.answered(text, case.clone()))? else {
            return Ok(None);
        };
        case.answer = answered.answer;
        Arc::make_mut(&mut case.settings).writes.clone_from(&answered.settings.writes);
        Ok(Some(case))
    }

    fn answered(&self, text: &[u8], case: Case) -> Result<Option<Case>> {
        if !matches!(self.forgiving(self.objection(text))?, Some(None)) {
            return Ok(None);
        }
        let guess = if self.has_stated_rules()? { None } else { self.format()?.guess() };
        let Some(guess) = guess else { return self.forgiving(self.jury.answered(case)) };
        if !guess.allows_input(text, &case)? {
            return Ok(None);
        }
        match self.jury.answered(case) {
            Ok(case) => Ok(guess.allows_answer(&case)?.then_some(case)),
            // The reference need not answer an input that may not be allowed.
            Err(error) if error.fault() == Fault::Problem => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn objection(&self, input: &[u8]) -> Result<Option<jury::Objection>> {
        let admitted = self.jury.grammar()?.and_then(|grammar| grammar.admit(input).ok());
        self.jury.validate(admitted.as_deref().unwrap_or(input))
    }

    /// When one of the problem's programs fails on one input, the search goes on without that input.
    fn forgiving<T>(&self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(error) if error.fault() == Fault::Problem => {
                if !self.warned.swap(true, Ordering::Relaxed) {
                    let cause = error.headline();
                    self.engine.events().warn(format!("some inputs were not tried: {cause}"));
                }
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn stated_grammar(&self) -> Result<Option<&'a Grammar>> {
        Ok(self.jury.grammar()?.filter(|grammar| !grammar.is_inferred()))
    }

    /// Whether the setter has said which inputs are valid, by a grammar or a validator.
    fn has_stated_rules(&self) -> Result<bool> {
        Ok(match self.jury.grammar()? {
            Some(grammar) => !grammar.is_inferred() || !self.jury.problem().validators.is_empty(),
            None => self.jury.can_validate()?,
        })
    }

    fn examples(&self) -> Result<&Examples> {
        self.examples.get(|| Examples::of(self.jury.problem(), self.evidence))
    }

    fn format(&self) -> Result<&Format<'a>> {
        self.format.get(|| match self.stated_grammar()? {
            Some(grammar) => Ok(Format::Stated(grammar)),
            None => {
                let format = Format::inferred(self.engine, self.jury, self.examples()?)?;
                check_interrupt().map(|()| format)
            }
        })
    }

    /// The distinct `args` of `problem.toml`, which give new inputs under other seeds. Those of a
    /// secret case could make that very case again.
    fn generator_args(&self) -> Result<&Vec<Vec<String>>> {
        self.generator_args.get(|| {
            let problem = self.jury.problem();
            if problem.format != problem::Format::Native || !self.jury.has_generator() {
                return Ok(Vec::new());
            }
            let samples_only = self.evidence == Evidence::Samples;
            let mut distinct = Vec::new();
            for recipe in Manifest::read(&problem.root.join(Manifest::FILE))?.cases {
                if let InputRecipe::Generated { args, .. } = recipe.input
                    && (!samples_only || recipe.name.as_str().starts_with("sample/"))
                    && !distinct.contains(&args)
                {
                    distinct.push(args);
                }
            }
            Ok(distinct)
        })
    }

    fn stream(&self) -> Result<Stream<'_>> {
        let args = self.generator_args()?;
        // A generator's inputs are certainly valid, so unchecked guesses are not mixed with them.
        let draws = args.is_empty() || self.has_stated_rules()?;
        let grammar = if draws { self.format()?.grammar() } else { None };
        Ok(Stream::new(grammar, args, self.seed))
    }
}
