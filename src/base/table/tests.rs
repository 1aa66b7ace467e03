//! One table, saved in many ways.

use proptest::prelude::*;

use super::*;
use crate::base::files::archive::tests::zip_of;

/// A workbook of one sheet. Each cell is its reference, such as `B2`, and its text or number.
pub(crate) fn xlsx(cells: &[(&str, &str)]) -> Vec<u8> {
    const OFFICE: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let cell = |&(at, value): &(&str, &str)| {
        let content = match value.parse::<f64>() {
            Ok(_) => format!("><v>{value}</v>"),
            Err(_) => format!(" t='inlineStr'><is><t>{value}</t></is>"),
        };
        let row = at.trim_start_matches(char::is_alphabetic);
        format!("<row r='{row}'><c r='{at}'{content}</c></row>")
    };
    let cells: String = cells.iter().map(cell).collect();
    let link = |kind, target| {
        let link = format!("<Relationship Id='r1' Type='{OFFICE}/{kind}' Target='{target}'/>");
        format!("<Relationships>{link}</Relationships>")
    };
    let sheets = "<sheets><sheet name='A' sheetId='1' r:id='r1'/></sheets>";
    let parts = [
        ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", format!("<workbook xmlns:r='{OFFICE}'>{sheets}</workbook>")),
        ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/a.xml")),
        ("xl/worksheets/a.xml", format!("<worksheet><sheetData>{cells}</sheetData></worksheet>")),
    ];
    zip_of(&parts.each_ref().map(|(name, xml)| (*name, xml.as_bytes())))
}

fn lines(bytes: &[u8]) -> Vec<String> {
    let rows = Table::parse(bytes).unwrap().rows;
    rows.iter().map(|row| format!("{} {}", row.line, row.cells.join("/"))).collect()
}

#[test]
fn a_workbook_is_read_by_its_cells() {
    let cells =
        [("A1", "id"), ("B1", "mark"), ("A3", "20270001"), ("B3", "7.125"), ("XFD1048576", "x")];
    assert_eq!(lines(&xlsx(&cells)), ["1 id/mark", "3 20270001/7.1250"]);
    let error = Table::parse(&zip_of(&[("a.txt", b"")])).unwrap_err();
    assert!(error.to_string().contains("save it as CSV"));
}

#[test]
fn western_encodings_are_told_apart() {
    for name in ["José Núñez", "Zoë Müller", "René", "Émile Çelik", "João", "Søren O’Neil"]
    {
        for encoding in [encoding_rs::MACINTOSH, encoding_rs::WINDOWS_1252] {
            let saved = format!("id,name\r1,{name}\r");
            assert_eq!(lines(&encoding.encode(&saved).0)[1], format!("2 1/{name}"));
        }
    }
}

#[test]
fn commas_inside_cells_do_not_outvote_the_separator() {
    assert_eq!(lines(b"Lee, Ann;7\nRoe, Bob;8"), ["1 Lee, Ann/7", "2 Roe, Bob/8"]);
    assert_eq!(lines(b"sep=;\r\na,b,c;d\r\n"), ["2 a,b,c/d"]);
}

#[test]
fn text_that_the_old_encoding_lacks_is_written_as_utf8() {
    let mut table = Table::parse(b"id,name\n1,Ren\xe9e\n").unwrap();
    table.rows[1].set(2, "好".into());
    assert_eq!(lines(&table.to_bytes().unwrap())[1], "2 1/Renée/好");
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn a_written_table_is_read_back(cells in prop::collection::vec("[a=\"',\n é]{0,6}x", 6)) {
        let mut table = Table::parse(b"a,b,c").unwrap();
        let body = cells.chunks(3).map(|row| row.iter().map(|cell| inert(cell)).collect());
        table.rows.extend(body.map(|cells| Row { line: 0, cells }));
        let bytes = table.to_bytes().unwrap();
        let rows = Table::parse(&bytes).unwrap().rows;
        let read: Vec<_> = rows[1..].iter().flat_map(|row| &row.cells).map(|c| as_typed(c)).collect();
        prop_assert_eq!(read, cells);
    }
}
