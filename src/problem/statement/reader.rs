//! Reading LaTeX piece by piece. What is never closed runs to the end of the text.

/// The text that is left to read.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a str);

impl<'a> Reader<'a> {
    pub fn next_char(&mut self) -> Option<char> {
        let c = self.0.chars().next()?;
        self.take(c.len_utf8());
        Some(c)
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(bytes);
        taken
    }

    /// Passes over `start`, if the text goes on with it.
    pub fn skip(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).inspect(|rest| self.0 = rest).is_some()
    }

    /// The text before `end`, which is passed over too.
    pub fn until(&mut self, end: &str) -> &'a str {
        let before;
        (before, self.0) = self.0.split_once(end).unwrap_or((self.0, ""));
        before
    }

    /// The text before the `close` that matches an `open` just read. A backslash hides either.
    pub fn balanced(&mut self, open: &str, close: &str) -> &'a str {
        let (whole, mut depth) = (self.0, 1);
        while !self.0.is_empty() {
            let read = whole.len() - self.0.len();
            if self.skip(close) {
                depth -= 1;
                if depth == 0 {
                    return &whole[..read];
                }
            } else if self.skip(open) {
                depth += 1;
            } else if self.next_char() == Some('\\') {
                self.next_char();
            }
        }
        whole
    }

    /// The name after a backslash: letters, or one other character.
    pub fn command(&mut self) -> &'a str {
        let letters = self.0.bytes().take_while(u8::is_ascii_alphabetic).count();
        let one = self.0.chars().next().map_or(0, char::len_utf8);
        self.take(if letters > 0 { letters } else { one })
    }

    /// A group without its braces, else one command or character.
    pub fn argument(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        let whole = self.0;
        match self.next_char() {
            Some('{') => return self.balanced("{", "}"),
            Some('\\') => _ = self.command(),
            _ => {}
        }
        &whole[..whole.len() - self.0.len()]
    }

    /// What stands in square brackets next, if anything does.
    pub fn option(&mut self) -> Option<&'a str> {
        self.skip("[").then(|| self.balanced("[", "]"))
    }

    /// The parts between the `separator`s that stand outside any group or environment.
    pub fn split(mut self, separator: &str) -> Vec<&'a str> {
        let (mut parts, mut start) = (Vec::new(), self.0);
        while !self.0.is_empty() {
            let read = start.len() - self.0.len();
            let mut ahead = self;
            let is_word = separator.ends_with(|c: char| c.is_ascii_alphabetic());
            if ahead.skip(separator)
                && !(is_word && ahead.0.starts_with(|c: char| c.is_ascii_alphabetic()))
            {
                parts.push(&start[..read]);
                (self, start) = (ahead, ahead.0);
            } else if self.skip("\\begin{") {
                self.balanced("\\begin{", "\\end{");
            } else if self.skip("{") {
                self.balanced("{", "}");
            } else if self.next_char() == Some('\\') {
                self.next_char();
            }
        }
        parts.push(start);
        parts
    }
}
