//! A statement as Markdown, whatever it was written in.
