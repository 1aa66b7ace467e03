//! A made-up class in which every oddity occurs, and its download from each course system.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::{BROKEN, NARROW, RIGHT};

pub type Files = Vec<(String, Vec<u8>)>;

pub struct Student {
    pub id: usize,
    pub name: String,
    /// In the order of uploading.
    pub files: Files,
    /// `status score`, by the problem's own rules.
    pub expected: &'static str,
}

const FULL: &str = "judged 100";
const ZERO: &str = "judged 0";
const UNREADABLE: &str = "unreadable null";

fn files(files: &[(&str, &[u8])]) -> Files {
    files.iter().map(|&(name, content)| (name.to_owned(), content.to_vec())).collect()
}

pub fn zip(files: &Files) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in files {
        zip.start_file(name, options).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A zip of `骑士.c` with that name in GBK, as Chinese Windows makes it.
fn zip_with_gbk_name(content: &[u8]) -> Vec<u8> {
    let mut zip = zip(&files(&[("QQQQ.c", content)]));
    for at in Vec::from_iter(memchr::memmem::find_iter(&zip, "QQQQ")) {
        zip[at..at + 4].copy_from_slice(&encoding_rs::GBK.encode("骑士").0);
    }
    zip
}

fn oddities() -> Vec<(Files, &'static str)> {
    let (right, narrow) = (RIGHT.as_bytes(), NARROW.as_bytes());
    let chinese = format!("// 骑士\n{RIGHT}").replace('\n', "\r\n");
    let utf16 =
        Vec::from_iter(format!("\u{feff}{chinese}").encode_utf16().flat_map(u16::to_le_bytes));
    let executable = b"\x7fELF\x02\x01\x01\0\0\0\0";
    let inner = zip(&files(&[("hw/hw/a.c", right), ("__MACOSX/hw/._a.c", b"\0\x05")]));
    let checkout = zip(&files(&[
        (".git/hooks/old.c", narrow),
        ("cmake-build-debug/CMakeFiles/id.c", narrow),
        ("src/a.c", right),
    ]));
    let with_header = RIGHT.replace("<stdio.h>", "\"io.h\"");
    vec![
        (files(&[("a.c", right)]), FULL),
        (files(&[("a.c", narrow)]), ZERO),
        (files(&[("a.c", BROKEN.as_bytes())]), ZERO),
        (files(&[("hw.zip", &zip(&files(&[("inner.zip", &inner)])))]), FULL),
        (files(&[("checkout.zip", &checkout)]), FULL),
        (files(&[("a.c", right), ("a.c~", narrow), (".a.c.swp", b"\0"), ("Thumbs.db", b"")]), FULL),
        (files(&[("a.c", right), ("a.exe", executable), ("report.pdf", b"%PDF")]), FULL),
        (files(&[("a.c", with_header.as_bytes()), ("io.h", b"#include <stdio.h>\n")]), FULL),
        (files(&[("a.c", narrow), ("a (1).c", right)]), FULL),
        (files(&[("a.c", &encoding_rs::GBK.encode(&chinese).0)]), FULL),
        (files(&[("-骑士 (1).c", &utf16)]), FULL),
        (files(&[("hw.zip", &zip_with_gbk_name(right))]), FULL),
        (files(&[("a.c.txt", right)]), FULL),
        (files(&[("a.c", right), ("b.c", narrow)]), "ambiguous null"),
        (files(&[("report.pdf", b"%PDF")]), UNREADABLE),
        (files(&[("a.c", executable)]), UNREADABLE),
        (files(&[("hw.zip", &inner[..40])]), UNREADABLE),
        (files(&[("hw.zip", &zip(&files(&[("../a.c", right)])))]), UNREADABLE),
        (files(&[("hw.rar", b"Rar!\x1a\x07\0")]), UNREADABLE),
        (Vec::new(), "missing null"),
    ]
}

pub fn class(size: usize) -> Vec<Student> {
    let student = |(number, (files, expected))| {
        let name = format!("{} {number:03}", ["Student", "学生", "Étudiante"][number % 3]);
        Student { id: 5000 + number, name, files, expected }
    };
    (1..=size).zip(oddities().into_iter().cycle()).map(student).collect()
}

/// The class as a system that calls the `n`th file of a student `stored(student, n, file)`.
pub fn download(class: &[Student], stored: impl Fn(&Student, usize, &str) -> String) -> Files {
    let mut all = files(&[("__MACOSX/._x", b"\0"), (".DS_Store", b"\0")]);
    for student in class {
        let uploads = student.files.iter().enumerate();
        all.extend(uploads.map(|(n, (name, content))| (stored(student, n, name), content.clone())));
    }
    all
}

/// A roster of this header and a row for each student.
pub fn roster(class: &[Student], header: &str, row: impl Fn(&Student) -> String) -> String {
    class.iter().fold(format!("{header}\n"), |text, student| text + &row(student) + "\n")
}

pub fn worksheet(class: &[Student]) -> String {
    let header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)";
    roster(class, header, |Student { id, name, .. }| format!("Participant {id},{name},x,,20.00,-"))
}

pub fn in_moodle_folder(student: &Student, _: usize, file: &str) -> String {
    format!("{}_{}_assignsubmission_file/{file}", student.name, student.id)
}
