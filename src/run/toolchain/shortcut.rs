//! Flags that start an interpreter sooner, for programs that cannot tell the difference.

use serde::Deserialize;

use crate::base::SourceFile;

/// When a language's run may take a shorter way, such as Python's `-S`.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shortcut {
    pub flags: Vec<String>,
    /// The only modules that the program may import.
    modules: Vec<String>,
    /// Names that it must not mention, except as `sys.NAME`.
    unless: Vec<String>,
}

impl Shortcut {
    /// Comments and strings are read as code, so any doubt leads the usual way.
    pub fn suits(&self, files: &[SourceFile]) -> bool {
        let [file] = files else { return false };
        // Python folds some other letters in names to ASCII ones, so those are read with suspicion.
        let text = file.text().replace("sys.exit", "");
        !text
            .contains(|c| matches!(c, '\u{ff00}'..='\u{ffef}' | '\u{1d400}'..) && c.is_alphabetic())
            && text.split(['\n', '\r', ';']).all(|statement| self.allows(statement))
    }

    fn allows(&self, statement: &str) -> bool {
        let words = || statement.split(|c: char| !c.is_alphanumeric() && c != '_');
        if words().any(|word| self.unless.iter().any(|name| name == word)) {
            return false;
        }
        let imported = match statement.trim().split_once(' ') {
            _ if !words().any(|word| word == "import") => return true,
            Some(("import", modules)) => modules,
            Some(("from", rest)) => rest.split_once(" import ").map_or("", |(module, _)| module),
            _ => return false,
        };
        let is_listed = |clause: &str| {
            let module = clause.split_whitespace().next().unwrap_or_default();
            !clause.contains('\\') && self.modules.iter().any(|listed| listed == module)
        };
        imported.split(',').all(is_listed)
    }
}

#[cfg(test)]
mod tests {
    use crate::base::SourceFile;
    use crate::run::toolchain::Languages;

    #[test]
    fn python_skips_site_only_where_nothing_of_it_is_used() {
        let languages = Languages::load(None).unwrap();
        let shortcut = languages.with_id("python").unwrap().shortcut.as_ref().unwrap();
        let suits = |text| shortcut.suits(&[SourceFile::new("a.py", text)]);
        assert!(suits("import sys, math as m\nfrom collections import deque\nsys.exit(0)"));
        for text in [
            "exit()",
            "from sys import exit as e; quit()",
            "import math, numpy",
            "import math as m \\\n, numpy",
            "try: import numpy\nexcept: pass",
            "from\tnumpy import array",
            "__import__('numpy')",
            "eval(input())",
        ] {
            assert!(!suits(text), "{text}");
        }
    }
}
