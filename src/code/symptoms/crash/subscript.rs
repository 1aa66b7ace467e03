//! The subscripts on one line of source, for naming the array that a report is about.

use regex::regex;

/// One pair of brackets in an expression such as `seen[x][y]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Subscript<'a> {
    pub array: &'a str,
    /// Everything before these brackets: `seen[x]` for the second pair.
    pub prefix: &'a str,
    /// What is between the brackets.
    pub index: &'a str,
    /// 0 for the first pair of brackets.
    pub dimension: usize,
    /// Whether the element is assigned to.
    pub writes: bool,
    /// The offsets of the array's name and of the two brackets.
    start: usize,
    open: usize,
    close: usize,
}

/// Every subscript on `line`.
pub(super) fn all(line: &str) -> Vec<Subscript<'_>> {
    let mut found = Vec::new();
    for name in regex!(r"([A-Za-z_][A-Za-z0-9_]*) *\[").captures_iter(line).take(64) {
        let (Some(array), first) = (name.get(1), found.len()) else { continue };
        let mut end = array.end();
        while let Some((open, close)) = brackets(line, end) {
            found.push(Subscript {
                array: array.as_str(),
                prefix: line[array.start()..open].trim_end(),
                index: line[open + 1..close].trim(),
                dimension: found.len() - first,
                writes: false,
                start: array.start(),
                open,
                close,
            });
            end = close + 1;
        }
        let assigned = regex!(r"(?-u)^(?:\s*\.\w+)*\s*(?:[-+*/%|&^]?=(?u:[^=]|$)|\+\+|--)");
        let writes = assigned.is_match(&line[end..]);
        found[first..].iter_mut().for_each(|subscript| subscript.writes = writes);
    }
    found
}

/// The offsets of the pair of brackets that comes next from `from`, if one does.
fn brackets(line: &str, from: usize) -> Option<(usize, usize)> {
    let open = line.len() - line[from..].trim_start().strip_prefix('[')?.len() - 1;
    let mut depth = 0;
    let length = line[open..].bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    })?;
    Some((open, open + length))
}

/// Those of `subscripts` that a report pointing at `offset` can mean. Compilers point at either
/// bracket, or at the array's name.
pub(super) fn at<'a>(subscripts: Vec<Subscript<'a>>, offset: Option<usize>) -> Vec<Subscript<'a>> {
    let marks: [fn(&Subscript) -> usize; 3] = [|it| it.close, |it| it.open, |it| it.start];
    let meant = |mark: fn(&Subscript) -> usize| -> Vec<_> {
        subscripts.iter().filter(|it| Some(mark(it)) == offset).cloned().collect()
    };
    marks.into_iter().map(meant).find(|meant| !meant.is_empty()).unwrap_or(subscripts)
}
