//! A statement as Markdown, whatever it was written in.

use std::path::Path;

use crate::base::{Result, SourceFile, files};

/// The statement as `statement.md`, to be put in another folder.
pub(crate) fn portable(path: &Path) -> Result<Vec<SourceFile>> {
    Ok(vec![SourceFile::new("statement.md", files::read_text(path)?)])
}
