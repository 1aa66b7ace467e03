//! What a rule is about, as `problem.toml` spells it.

use std::fmt;

use serde::Deserialize;

use crate::base::text;

/// Python's own types. Code never spells out `list.sort`, so that rule is about any `.sort`.
const PYTHON_TYPES: [&str; 5] = ["list", "str", "dict", "set", "tuple"];

/// A header, a name, a keyword or a way of programming that a rule forbids or requires.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Feature {
    spelling: String,
    kind: Kind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Without its brackets.
    Header(String),
    /// A name or a keyword.
    Name(Name),
    Recursion,
    Loops,
    GlobalVariables,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Name {
    /// `std::queue` is `std` and `queue`.
    pub parts: Vec<String>,
    /// Whether it counts only after a dot.
    pub is_member: bool,
}

impl Name {
    /// The name, if it is one word and so could be a keyword.
    pub fn as_word(&self) -> Option<&str> {
        match &self.parts[..] {
            [word] if !self.is_member => Some(word),
            _ => None,
        }
    }

    fn parse(spelling: &str) -> Option<Self> {
        let path = spelling.trim_end_matches("()").trim_end_matches('!').replace("::", ".");
        let path = path.strip_suffix(".*").unwrap_or(&path);
        let mut is_member = spelling.starts_with('.');
        let mut parts: Vec<_> = path.strip_prefix('.').unwrap_or(path).split('.').collect();
        if parts.len() == 2 && PYTHON_TYPES.contains(&parts[0]) {
            parts.remove(0);
            is_member = true;
        }
        let is_word = |part: &&str| {
            part.starts_with(|c: char| !c.is_numeric())
                && part.chars().all(|c| c.is_alphanumeric() || c == '_')
        };
        let is_name = parts.iter().all(is_word);
        is_name.then(|| Self { parts: parts.into_iter().map(Into::into).collect(), is_member })
    }
}

impl Feature {
    pub(super) fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Words to follow "it uses".
    pub fn described(&self) -> String {
        match self.kind {
            Kind::Header(_) | Kind::Name(_) => format!("`{self}`"),
            Kind::Recursion => "recursion".into(),
            Kind::Loops => "a loop".into(),
            Kind::GlobalVariables => "a global variable".into(),
        }
    }
}

impl TryFrom<String> for Feature {
    type Error = String;

    fn try_from(spelling: String) -> Result<Self, String> {
        let spelling = spelling.trim().to_owned();
        let bracketed = spelling.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
        let header = bracketed.or(spelling.ends_with(".h").then_some(&spelling));
        let is_path = |path: &&str| {
            !path.is_empty() && path.chars().all(|c| c.is_alphanumeric() || "_./+-".contains(c))
        };
        let kind = match (spelling.to_lowercase().as_str(), header.filter(is_path)) {
            ("recursion", _) => Kind::Recursion,
            ("loops", _) => Kind::Loops,
            ("global-variables" | "global variables", _) => Kind::GlobalVariables,
            (_, Some(header)) => Kind::Header(header.to_owned()),
            // As names these would match nothing, and the rule would be lost in silence.
            ("recursive" | "recursions" | "recurse", _) => {
                return Err(format!("`{spelling}` is not a rule; did you mean `recursion`?"));
            }
            _ => Kind::Name(Name::parse(&spelling).ok_or_else(|| {
                format!(
                    "`{}` is not a rule; write a header like `<queue>`, a name like `std::sort`, a \
                     keyword like `goto`, or `recursion`, `loops` or `global-variables`",
                    text::clip(&spelling, 40)
                )
            })?),
        };
        Ok(Self { spelling, kind })
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}
