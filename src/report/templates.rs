//! The one way in which HTML templates are set up.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior};

use crate::base::{Error, Result};

/// Each template is its name and its text. One whose name ends in `.html` escapes every value.
pub(crate) fn environment(
    templates: impl IntoIterator<Item = (&'static str, &'static str)>,
) -> Result<Environment<'static>> {
    let mut environment = Environment::new();
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    environment.set_syntax(syntax.map_err(Error::harness)?);
    environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    environment.set_debug(false);
    for (name, text) in templates {
        environment.add_template(name, text).map_err(Error::harness)?;
    }
    Ok(environment)
}
