//! Taking apart paths that are text, with `/` between folders, as in a zip or a program.

/// The path without its folders.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A name's stem, and its extension with the dot.
pub(crate) fn split_extension(name: &str) -> (&str, &str) {
    let is_extension = |text: &str| {
        text.len() <= 6 && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'+')
    };
    match name.rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() && is_extension(extension) => {
            name.split_at(stem.len())
        }
        _ => (name, ""),
    }
}

pub(crate) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let extension = split_extension(name).1.trim_start_matches('.');
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// The folder of a path, without a final slash. Empty at the top.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file's name without its folders and its extension.
pub(crate) fn stem(path: &str) -> &str {
    split_extension(file_name(path)).0
}

/// `path` from `folder`, without `.` and `..`; `None` if it climbs above the top.
pub(crate) fn join(folder: &str, path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The rest of `path`, if it lies below `folder`.
pub(crate) fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The way from `folder` to `path`, with `..` where it has to climb.
pub(crate) fn relative(mut folder: &str, path: &str) -> String {
    let mut way = String::new();
    loop {
        if let Some(rest) = below(folder, path) {
            return way + rest;
        }
        folder = folder_of(folder);
        way += "../";
    }
}

/// Whether the last parts of `path` are `ending`.
pub(crate) fn ends_with(path: &str, ending: &str) -> bool {
    path.strip_suffix(ending).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'))
}
