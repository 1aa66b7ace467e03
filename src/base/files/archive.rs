//! Reading zips that cannot be trusted: bounded in size, and with no way out of their folder.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;
use zip::read::ZipFileEntry;
use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use super::paths;
use crate::base::{ByteSize, Error, IoContext, Result, encoding, text};

/// The longest path of an entry, or target of a link, in bytes.
const MAX_PATH: usize = 2048;

/// The most that an archive may hold once unpacked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub entries: usize,
    pub size: ByteSize,
}

impl Bounds {
    /// For an archive that the user names: a course's download, or a problem package.
    pub const WHOLE: Self = Self { entries: 500_000, size: ByteSize::mib(16 << 10) };
}

/// What an entry is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    File,
    Folder,
    Link,
}

/// A date in a zip. It has no time zone, and serves only to order entries of one zip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Minute(pub u32);

impl From<zip::DateTime> for Minute {
    fn from(at: zip::DateTime) -> Self {
        Self((u32::from(at.datepart()) * 24 + u32::from(at.hour())) * 60 + u32::from(at.minute()))
    }
}

/// One item of an archive.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// Relative, with `/` between folders, and no `.` or `..`.
    pub path: String,
    /// Reading stops with an error if there turns out to be more than this.
    pub size: ByteSize,
    pub kind: Kind,
    /// The encoding that its name was in, if not UTF-8.
    pub name_encoding: Option<&'static str>,
    pub saved: Option<Minute>,
    executable: bool,
    index: usize,
}

/// An open zip. Nothing is decompressed until it is asked for.
pub(crate) struct Archive<R> {
    zip: ZipArchive<R>,
    /// What errors call it.
    name: PathBuf,
}

impl Archive<BufReader<File>> {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(BufReader::new(super::open(path)?), path)
    }
}

impl<R: Read + Seek> Archive<R> {
    pub fn new(reader: R, name: impl Into<PathBuf>) -> Result<Self> {
        let name = name.into();
        let zip = ZipArchive::new(reader).map_err(|error| damaged(&name, error))?;
        Ok(Self { zip, name })
    }

    /// Lists the entries, refusing an archive past `bounds` or with a path that escapes.
    pub fn entries(&self, bounds: Bounds) -> Result<Vec<Entry>> {
        if self.zip.len() > bounds.entries {
            let limit = text::thousands(bounds.entries);
            return Err(self.too_large(format!("it has more than the limit of {limit} entries")));
        }
        let legacy = legacy_encoding(self.zip.file_names_raw());
        let mut entries = Vec::new();
        let mut total = ByteSize(0);
        for index in 0..self.zip.len() {
            let stored = self.zip.by_index_data(index).map_err(|e| damaged(&self.name, e))?;
            let (name, name_encoding) = decode_name(&stored, legacy);
            let path = entry_path(&name).ok_or_else(|| self.escapes("path", &name))?;
            let size = ByteSize(stored.size());
            total = total + size;
            if !path.is_empty() {
                let executable = stored.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                let kind = match () {
                    () if name.ends_with(['/', '\\']) => Kind::Folder,
                    () if stored.is_symlink() => Kind::Link,
                    () => Kind::File,
                };
                let saved = stored.last_modified().map(Minute::from);
                entries.push(Entry { path, size, kind, name_encoding, saved, executable, index });
            }
        }
        if total > bounds.size {
            let limit = bounds.size;
            return Err(self.too_large(format!("it unpacks to more than the limit of {limit}")));
        }
        Ok(entries)
    }

    /// The content of an entry. The caller decides whether [`Entry::size`] is too much to hold.
    pub fn read(&mut self, entry: &Entry) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(entry, &mut bytes, entry.path.as_ref())?;
        Ok(bytes)
    }

    /// Where a link points, as it is written.
    pub fn link_target(&mut self, link: &Entry) -> Result<String> {
        if link.size.0 > MAX_PATH as u64 {
            return Err(self.escapes("link", &link.path));
        }
        Ok(String::from_utf8_lossy(&self.read(link)?).into_owned())
    }

    fn copy(&mut self, entry: &Entry, to: &mut impl Write, destination: &Path) -> Result<()> {
        let inside = self.name.join(&entry.path);
        let mut content = self.zip.by_index(entry.index).map_err(|e| damaged(&inside, e))?;
        let mut buffer = [0; 16 << 10];
        let mut left = entry.size.0;
        loop {
            let length = content.read(&mut buffer).map_err(|e| damaged(&inside, e.into()))?;
            if length == 0 {
                return Ok(());
            }
            left = left.checked_sub(length as u64).ok_or_else(|| {
                damaged(&inside, io::Error::other("it holds more than it declares").into())
            })?;
            to.write_all(&buffer[..length]).writing(destination)?;
        }
    }

    fn too_large(&self, cause: String) -> Error {
        Error::usage(cause).in_file(&self.name).fix("zip it again without what is not needed")
    }

    fn escapes(&self, what: &str, name: &str) -> Error {
        Error::usage(format!("the {what} `{}` leaves the archive's folder", text::clip(name, 60)))
            .in_file(&self.name)
            .fix("remove that entry from the archive")
    }
}

/// Unpacks a zip into the empty folder `into`. Links are kept, provided that they stay inside.
pub(crate) fn unpack(zip: &Path, into: &Path) -> Result<()> {
    let mut archive = Archive::open(zip)?;
    let entries = archive.entries(Bounds::WHOLE)?;
    let clash = |entry: &Entry, error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            Err(damaged(&zip.join(&entry.path), io::Error::other("its name is taken").into()))
        }
        _ => Err(error).writing(into.join(&entry.path)),
    };
    // Every folder and file is made before any link, so nothing is ever written through one.
    for entry in &entries {
        let path = into.join(&entry.path);
        let folder = if entry.kind == Kind::Folder { &path } else { path.parent().unwrap_or(into) };
        fs::create_dir_all(folder).or_else(|error| clash(entry, error))?;
        if entry.kind == Kind::File {
            let mode = if entry.executable { 0o755 } else { 0o644 };
            match File::options().write(true).create_new(true).mode(mode).open(&path) {
                Ok(mut file) => archive.copy(entry, &mut file, &path)?,
                Err(error) => clash(entry, error)?,
            }
        }
    }
    let links = || entries.iter().filter(|entry| entry.kind == Kind::Link);
    for link in links() {
        let target = archive.link_target(link)?;
        follow(&link.path, &target).ok_or_else(|| archive.escapes("link", &link.path))?;
        std::os::unix::fs::symlink(target, into.join(&link.path)).or_else(|e| clash(link, e))?;
    }
    // Links that each look harmless can lead outside together.
    let root = into.canonicalize().reading(into)?;
    let leaves = |link: &&Entry| {
        into.join(&link.path).canonicalize().is_ok_and(|real| !real.starts_with(&root))
    };
    links().find(leaves).map_or(Ok(()), |link| Err(archive.escapes("link", &link.path)))
}

/// The path that the link at `link` names, or `None` if that lies above the top folder.
pub(crate) fn follow(link: &str, target: &str) -> Option<String> {
    enclosed(paths::folder_of(link), target)
}

/// `path` from `folder`, without `.` and `..`; `None` if it is absolute or climbs too far.
fn enclosed(folder: &str, path: &str) -> Option<String> {
    let has_drive = matches!(path.as_bytes(), [_, b':', b'/' | b'\\', ..]);
    // Some archivers list the top folder itself as `/`.
    let is_absolute = path.starts_with(['/', '\\']) && (path.len() > 1 || !folder.is_empty());
    if is_absolute || has_drive || path.contains('\0') || path.len() > MAX_PATH {
        return None;
    }
    paths::join(folder, &path.replace('\\', "/"))
}

/// Where an entry of this name belongs; `None` if that is outside the archive's folder.
///
/// Students choose the end of these names, so `..` never leads from one folder into another.
fn entry_path(name: &str) -> Option<String> {
    let climbs = name.split(['/', '\\']).any(|part| part == "..");
    if !climbs || name.starts_with("..\\") {
        return enclosed("", name);
    }
    // Windows, where a backslash parts folders, writes no `..`. So here it is part of a name.
    enclosed("", &name.replace('\\', "_"))?;
    let parts = name.split('/').filter(|part| !matches!(*part, "" | "." | ".."));
    Some(parts.collect::<Vec<_>>().join("/"))
}

/// The encoding of the names that are not UTF-8, judged together since each is short.
/// `None` stands for code page 437, which Western versions of Windows use in zips.
fn legacy_encoding<'a>(names: impl Iterator<Item = &'a [u8]>) -> Option<&'static Encoding> {
    let parts: BTreeSet<&[u8]> = names
        .filter(|name| str::from_utf8(name).is_err())
        .flat_map(|name| name.split(|&byte| byte == b'/'))
        .filter(|part| !part.is_ascii())
        .collect();
    let sample = Vec::from_iter(parts).join(&b'\n');
    let is_accent = |byte: &u8| matches!(byte, 0x80..=0xA5 | 0xE1);
    let runs = || sample.split(u8::is_ascii);
    let is_western = runs().flatten().all(is_accent) && runs().any(|run| run.len() == 1);
    let guess = encoding::detect(&sample);
    let is_japanese = guess == encoding_rs::SHIFT_JIS && runs().any(|run| run.len() > 2);
    (!is_western || is_japanese).then_some(guess)
}

fn decode_name(
    stored: &ZipFileEntry<'_>,
    legacy: Option<&'static Encoding>,
) -> (String, Option<&'static str>) {
    let raw = stored.name_raw();
    match (str::from_utf8(raw), legacy) {
        (Ok(name), _) => (name.to_owned(), None),
        (_, Some(encoding)) => {
            (encoding.decode_without_bom_handling(raw).0.into_owned(), Some(encoding.name()))
        }
        (_, None) => {
            let name = stored.name().unwrap_or_else(|_| String::from_utf8_lossy(raw));
            (name.into_owned(), Some("code page 437"))
        }
    }
}

fn is_another_kind(name: &Path) -> bool {
    let is_zip =
        |extension: &OsStr| ["zip", "kpp"].iter().any(|it| extension.eq_ignore_ascii_case(it));
    name.is_file() && !name.extension().is_some_and(is_zip)
}

fn damaged(name: &Path, error: ZipError) -> Error {
    let (cause, fix) = match error {
        ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
            ("it is protected by a password".to_owned(), "zip it again without one")
        }
        ZipError::CompressionMethodNotSupported(_) => (
            format!("it is compressed by a method other than {}", CompressionMethod::Deflated),
            "unpack it with the program that made it, and use the folder",
        ),
        ZipError::InvalidArchive(_) if is_another_kind(name) => (
            "it is neither a zip nor a folder".to_owned(),
            "if it is an archive of another kind, unpack it and name the folder",
        ),
        other => (format!("it is not a whole zip ({other})"), "download it or zip it again"),
    };
    Error::usage(cause).in_file(name).fix(fix)
}

#[cfg(test)]
pub(crate) mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;
    use zip::write::{SimpleFileOptions, ZipWriter};

    use super::*;

    /// A zip of these files. Content that starts with `-> ` makes a link.
    pub(crate) fn zip_of(entries: &[(&str, &[u8])]) -> Vec<u8> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        for &(name, content) in entries {
            if let Some(target) = content.strip_prefix(b"-> ") {
                zip.add_symlink(name, str::from_utf8(target).unwrap(), options).unwrap();
            } else {
                zip.start_file(name, options).unwrap();
                zip.write_all(content).unwrap();
            }
        }
        zip.finish().unwrap().into_inner()
    }

    fn unpacked(entries: &[(&str, &[u8])]) -> Result<tempfile::TempDir> {
        let folder = tempfile::tempdir().unwrap();
        let zip = folder.path().join("a.zip");
        fs::write(&zip, zip_of(entries)).unwrap();
        fs::create_dir(folder.path().join("in")).unwrap();
        unpack(&zip, &folder.path().join("in")).map(|()| folder)
    }

    fn refusal(entries: &[(&str, &[u8])]) -> String {
        unpacked(entries).unwrap_err().to_string()
    }

    /// The path that is read from an entry whose name is these bytes.
    fn name_read_from(raw: &[u8]) -> String {
        let stand_in = "Q".repeat(raw.len());
        let mut zip = zip_of(&[(&stand_in, b"")]);
        for at in Vec::from_iter(memchr::memmem::find_iter(&zip, &stand_in)) {
            zip[at..at + raw.len()].copy_from_slice(raw);
        }
        let archive = Archive::new(Cursor::new(zip), "a.zip").unwrap();
        archive.entries(Bounds::WHOLE).unwrap().remove(0).path
    }

    #[test]
    fn unpacks_files_and_the_links_between_them() {
        let folder = unpacked(&[("b/link", b"-> ../a/1.in"), ("a\\1.in", b"7")]).unwrap();
        assert_eq!(fs::read(folder.path().join("in/b/link")).unwrap(), b"7");
    }

    #[test]
    fn refuses_every_way_out() {
        for path in ["../x", "a/../../x", "/x", "..\\x", "C:\\x"] {
            assert!(refusal(&[(path, b"")]).contains("leaves the archive's folder"), "{path}");
        }
        assert!(refusal(&[("a", b"-> ../a.zip")]).contains("the link `a` leaves"));
        assert!(refusal(&[("d/up", b"-> .."), ("a", b"-> d/up/..")]).contains("`a` leaves"));
        assert!(refusal(&[("a", b"-> ."), ("a/x", b"")]).contains("its name is taken"));
    }

    #[test]
    fn no_name_leads_into_another_folder() {
        for name in ["mal/..\\ann\\a.py", "mal/..\\..\\x", "mal_1_2_x\\..\\ann_3_4_a.py"] {
            assert_eq!(name_read_from(name.as_bytes()), name);
        }
        assert_eq!(name_read_from(b"mal/../ann/a.py"), "mal/ann/a.py");
    }

    #[test]
    fn refuses_an_archive_past_its_bounds_without_unpacking_it() {
        let archive = Archive::new(Cursor::new(zip_of(&[("a", b"12"), ("b", b"34")])), "a.zip");
        let archive = archive.unwrap();
        let list = |entries, size| archive.entries(Bounds { entries, size: ByteSize(size) });
        assert_eq!(list(2, 4).unwrap().len(), 2);
        assert!(list(1, 4).unwrap_err().to_string().contains("limit of 1 entries"));
        assert!(list(2, 3).unwrap_err().to_string().contains("limit of 3 B"));
    }

    #[test]
    fn stops_at_the_declared_size() {
        let mut archive = Archive::new(Cursor::new(zip_of(&[("a", b"1234")])), "a.zip").unwrap();
        let entry =
            Entry { size: ByteSize(3), ..archive.entries(Bounds::WHOLE).unwrap().remove(0) };
        assert!(archive.read(&entry).unwrap_err().to_string().contains("more than it declares"));
    }

    #[test]
    fn reads_names_that_are_not_utf8() {
        assert_eq!(name_read_from(&encoding_rs::GBK.encode("张三/骑士.c").0), "张三/骑士.c");
        assert_eq!(name_read_from(b"Jos\x82 M\x81ller/a.c"), "José Müller/a.c");
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded())]

        #[test]
        fn an_enclosed_path_has_only_plain_parts(path in r"[a./\\:]{0,12}") {
            if let Some(inside) = entry_path(&path) {
                let plain = |part| matches!(part, std::path::Component::Normal(_));
                prop_assert!(Path::new(&inside).components().all(plain));
            }
        }
    }
}
