//! Saying which name or signature a driver or a call expected.

use regex::regex;

use super::names::{self, Definition};
use super::parts::dialect;
use crate::base::{SourceFile, closest, text};
use crate::code::syntax::Language;

/// What a student is to define in one language: what the driver's headers declare, and the headings
/// of what the teacher's solution defines. Only those that the teacher's code uses are ever told.
#[derive(Debug)]
pub(crate) struct Interface {
    language: Language,
    declared: Vec<Definition>,
    solved: Vec<Definition>,
    driver: String,
}

impl Interface {
    /// `None` for a language that cannot be read.
    pub fn new(language: &str, driver: &[SourceFile], solution: &[SourceFile]) -> Option<Self> {
        let language = dialect(language)?;
        let read = |files: &[SourceFile], find: fn(&SourceFile, Language) -> Vec<Definition>| {
            files.iter().flat_map(|file| find(file, language)).collect::<Vec<_>>()
        };
        let provided = read(driver, names::definitions);
        let is_students =
            |it: &Definition| it.name != "main" && provided.iter().all(|own| own.name != it.name);
        let [mut declared, mut solved] =
            [read(driver, names::declarations), read(solution, names::definitions)];
        declared.retain(is_students);
        solved.retain(is_students);
        let driver = driver.iter().map(|file| file.text() + "\n").collect();
        Some(Self { language, declared, solved, driver })
    }

    /// Objects to a program that never mentions something which `call` needs from it. The call would
    /// otherwise be answered by the library's own `sum` or `Stack`.
    pub fn lack(&self, own: &[SourceFile], call: &str) -> Option<String> {
        let is_called = |name: &str| {
            names::words(call)
                .any(|(at, word)| word == name && !call[..at].ends_with(['.', '"', '\'']))
        };
        let mut needed = self.solved.iter().filter(|it| !it.is_member && is_called(&it.name));
        let lacking =
            needed.find(|it| own.iter().all(|file| !names::mentions(&file.text(), &it.name)))?;
        Some(self.tell("call", &lacking.name, Some(&lacking.heading), own))
    }

    /// What was expected, if `error` is the complaint of a compiler, a linker or Python about the
    /// teacher's use of a student's name. `calls` are those that were made or built in.
    pub fn mismatch(&self, own: &[SourceFile], calls: &[String], error: &str) -> Option<String> {
        let user = if calls.is_empty() { "driver" } else { "call" };
        let is_used = |name: &str| {
            names::mentions(&self.driver, name) || calls.iter().any(|it| names::mentions(it, name))
        };
        let known =
            |name: &str| self.declared.iter().chain(&self.solved).find(|it| it.name == name);
        let unknown = regex!(
            r"(?x) (?: undefined\ reference\ to | no\ member\ named | declaration\ of\ function
                     | undeclared\ identifier | unknown\ type\ name | cannot\ import\ name | no\ attribute
                     | cannot\ find\ \w+ | no\ method\ named | item\ named | NameError:\ name
                     | symbol:\ +(?:method|class|variable) )
                   \ [`'‘]?(?:\w+::)*(\w+)
                 | [`'‘](\w+)['’]\ (?: was\ not\ declared | does\ not\ name\ a\ type )"
        );
        let undefined = unknown.captures(error).and_then(|found| found.get(1).or(found.get(2)));
        if let Some(name) = undefined.map(|it| it.as_str()).filter(|name| is_used(name)) {
            return Some(self.tell(user, name, known(name).map(|it| &*it.heading), own));
        }
        let ours = self.definitions(own);
        let mut mentioned = names::words(error).filter(|(_, word)| is_used(word));
        let expected = mentioned.find_map(|(_, word)| {
            let expected = known(word)?;
            let found = ours.iter().find(|it| it.name == word)?;
            (shape(found) != shape(expected)).then_some(expected)
        })?;
        Some(self.tell(user, &expected.name, Some(&expected.heading), own))
    }

    fn definitions(&self, files: &[SourceFile]) -> Vec<Definition> {
        files.iter().flat_map(|file| names::definitions(file, self.language)).collect()
    }

    fn tell(&self, user: &str, name: &str, heading: Option<&str>, own: &[SourceFile]) -> String {
        let mut ours = self.definitions(own);
        let wanted = text::clip(heading.unwrap_or(name), 90);
        if let Some(same) = ours.iter().find(|it| it.name == name) {
            let heading = text::clip(&same.heading, 90);
            return format!("the {user} needs `{wanted}`, but the program has `{heading}`");
        }
        let is_expected = |name: &str| {
            names::mentions(&self.driver, name) || self.solved.iter().any(|it| it.name == name)
        };
        ours.retain(|it| it.name != "main" && !is_expected(&it.name));
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let similar = ours.iter().map(|it| &*it.name).find(|it| plain(it) == plain(name));
        let similar = similar.or_else(|| closest(name, ours.iter().map(|it| &*it.name)));
        let similar = similar.or(ours.first().filter(|_| ours.len() == 1).map(|it| &*it.name));
        let instead = similar.map(|it| format!("; it has `{}`", text::clip(it, 40)));
        format!(
            "the {user} needs `{wanted}`, which the program does not define{}",
            instead.unwrap_or_default()
        )
    }
}

/// A heading without its spacing.
fn shape(definition: &Definition) -> String {
    definition.heading.replace(' ', "")
}
