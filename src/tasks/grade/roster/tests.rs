//! Rosters as course systems export them, and as spreadsheets save them again.

use proptest::prelude::*;

use super::*;
use crate::base::Score;
use crate::tasks::grade::intake::Layout;

const WORKSHEET: &str = "\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (grade)
Participant 7,张三,zs@example.org,Submitted,,20.00,-
Participant 8,Li Wei,lw@example.org,No submission,,20.00,-
";
const GRADEBOOK: &str = "\
Student,ID,SIS User ID,Section,Quiz (31),Sums (32),Current Score
,,,,Manual Posting,,
    Points Possible,,,,5.00,50.00,(read only)
\"Wei, Li\",7,s1,A,4.00,,80
\"Roe, Jo\",8,s2,A,,EX,0
";

fn parse(bytes: impl Into<Vec<u8>>) -> Result<Roster> {
    Roster::parse(bytes.into(), Assignment { column: None, words: &["sums"] })
}

fn refusal(text: &str) -> String {
    parse(text).unwrap_err().to_string()
}

/// The roster, with 62.5 for the student whose id is 7 and 100 for any other.
fn filled(roster: &Roster) -> Vec<u8> {
    let score = |id: &str| Score::new(if id == "7" { 62.5 } else { 100.0 });
    roster
        .filled(&roster.members.iter().map(|m| (m.line, score(&m.id))).collect(), &HashMap::new())
        .unwrap()
}

fn filled_text(text: &str) -> String {
    String::from_utf8(filled(&parse(text).unwrap())).unwrap()
}

#[test]
fn a_worksheet_comes_back_in_its_own_dialect() {
    let done = WORKSHEET.replace("Submitted,", "Submitted,12.50").replace("sion,", "sion,20.00");
    let dialects: [fn(&str) -> Vec<u8>; 7] = [
        |text| text.into(),
        |text| text.replace(',', "\t").into(),
        |text| text.replace(',', ";").into(),
        |text| text.replace(',', ";").replace(".00", ",00").replace(".50", ",50").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| encoding_rs::GBK.encode(text).0.into(),
    ];
    for save in dialects {
        let roster = parse(save(WORKSHEET)).unwrap();
        assert_eq!((&*roster.members[0].id, &*roster.members[0].name), ("7", "张三"));
        assert_eq!(filled(&roster), save(&done));
    }
}

#[test]
fn letters_beyond_gbk_survive_in_a_chinese_roster() {
    let save = |text: &str| encoding_rs::GB18030.encode(text).0.into_owned();
    let roster = "学号,姓名,成绩\n7,张三丰,\n8,欧阳修,\n9,诸葛亮 Núñez,\n";
    let done = roster.replacen(",\n", ",62.50\n", 1).replace(",\n", ",100.00\n");
    assert_eq!(filled(&parse(save(roster)).unwrap()), save(&done));
}

#[test]
fn a_roster_that_agrees_on_only_ids_or_only_names_is_doubted() {
    let doubt = |id: &str, name: &str| {
        let hand_in = HandIn { id: id.into(), name: name.into(), ..HandIn::default() };
        parse(WORKSHEET).unwrap().doubt(&[hand_in], Layout::Moodle)
    };
    assert_eq!((doubt("8", "Wei Li"), doubt("8", "Participant")), (None, None));
    assert!(doubt("8", "Ann Lee").unwrap().contains("`Ann Lee` is `Li Wei` there"));
    assert!(doubt("55", "Li Wei").unwrap().contains("none of its ids"));
}

#[test]
fn marks_are_not_replaced_unawares_and_names_never() {
    let read = |column| Roster::parse(GRADEBOOK.into(), Assignment { column, words: &[] });
    let quiz = read(Some("Quiz")).unwrap();
    let warning = |score| quiz.overwriting(&[(4, Score::new(score)), (5, Score::FULL)].into());
    assert_eq!(warning(80.0), None);
    assert!(warning(50.0).unwrap().contains("replace 1 mark"));
    assert!(read(Some("Student")).unwrap_err().to_string().contains("can take marks"));
}

#[test]
fn titles_and_blank_rows_are_left_out_of_the_upload() {
    let spaced = WORKSHEET.replace("-\n", "-\n\n,,,,,,\n");
    let titled = format!("sep=,\nHomework 1; spring\n\nCourse,CS 101\n{spaced}");
    assert_eq!(filled_text(&titled), filled_text(WORKSHEET));
}

#[test]
fn a_worksheet_in_an_unknown_language_is_known_by_its_shape() {
    let finnish = "Tunniste;Koko nimi;Tila;Arvosana;Maksimi\nOsallistuja 7;Aino A;x;;10,00\n";
    assert!(filled_text(finnish).ends_with("Osallistuja 7;Aino A;x;6,25;10,00\n"));
}

#[test]
fn a_gradebook_is_filled_on_its_scale_and_keeps_excuses() {
    assert_eq!(filled_text(GRADEBOOK), GRADEBOOK.replace("4.00,,80", "4.00,31.25,80"));
    let german = GRADEBOOK.replace("Points Possible", "Mögliche Punkte");
    assert!(
        filled_text(&german)
            .contains("Punkte,,,,5.00,50.00,(read only)\n\"Wei, Li\",7,s1,A,4.00,31.25")
    );
    let assignment = Assignment { column: Some("quiz"), words: &[] };
    let quiz = filled(&Roster::parse(GRADEBOOK.into(), assignment).unwrap());
    assert!(String::from_utf8(quiz).unwrap().contains("7,s1,A,3.13,,80"));
    let blackboard = "Last Name,First Name,Username,Sums [Total Pts: 10 Score] |55\nWei,Li,7,\n";
    assert!(filled_text(blackboard).ends_with("Wei,Li,7,6.25\n"));
}

#[test]
fn any_other_list_gains_a_score_column() {
    assert_eq!(filled_text("学号,姓名\n7.0,张三\n"), "学号,姓名,Score\n7.0,张三,62.50\n");
    assert_eq!(filled_text("Li Wei\n"), "Name,Score\nLi Wei,100.00\n");
}

#[test]
fn what_cannot_be_read_for_certain_is_refused_with_its_cause() {
    assert!(refusal(&GRADEBOOK.replace("Sums", "Essay")).contains("--grade-column"));
    assert!(refusal(&WORKSHEET.replace("20.00", "1.000")).contains("line 2: the maximum grade"));
    assert!(refusal("id,name\n\n1,A\n1,B\n").contains("lines 3 and 4 are both for `1`"));
    assert!(refusal("id,name\n2.02E+11,A\n").contains("has lost digits"));
    assert!(refusal("id,name\n1,\"A\n2,B\n").contains("line 2 opens a quote"));
    assert!(refusal("1,A\n2,B\n").contains("add a first row"));
    assert!(refusal("PK\x03\x04\0\0\x08rest").contains("save it as CSV"));
    assert!(refusal("").contains("no students"));
}

/// The roster ids that each `id/name` is matched to.
fn matched(roster: &str, layout: Layout, hand_ins: &[&str]) -> Vec<String> {
    let roster = parse(roster).unwrap();
    let hand_in = |label: &&str| {
        let (id, name) = label.split_once('/').unwrap_or((label, label));
        HandIn { id: id.into(), name: name.into(), ..HandIn::default() }
    };
    let owners = roster.owners(&Vec::from_iter(hand_ins.iter().map(hand_in)), layout);
    let ids = |owner| match owner {
        Owner::One(row) => roster.members[row].id.clone(),
        Owner::Group(rows) => {
            Vec::from_iter(rows.iter().map(|&row| &*roster.members[row].id)).join("+")
        }
        Owner::Unsure(..) | Owner::Nobody => String::new(),
    };
    owners.each.into_iter().map(ids).collect()
}

#[test]
fn folders_are_matched_by_any_id_or_name_in_them() {
    let roster = "id,name,email\n042,José Roe,jr@x.org\n2025,张三,z@x.org\n3,Li Wei,\n4,Li Wei,\n";
    let labels = ["42", "jr", "Roe_Jose\u{301}", "hw1-2025张三", "Li Wei", "2025 José Roe", "hw3"];
    assert_eq!(matched(roster, Layout::Plain, &labels), ["042", "042", "042", "2025", "", "", ""]);
}

#[test]
fn what_all_labels_share_is_nobodys_and_a_longer_name_is_somebody_else() {
    let roster = "id,name,username\n2025,Li Wei,lw\n7,Jo Roe,jroe\n8,Al Poe,ap\n";
    let labels = ["lab-2025-Li Wei Ming", "lab-2025-jroe", "lab-2025-Poe_Al"];
    assert_eq!(matched(roster, Layout::Plain, &labels), ["", "7", "8"]);
}

#[test]
fn a_systems_ids_count_only_where_the_roster_shares_them() {
    let roster = "id,name\n1,Li Wei\n2,Jo Roe\n3,Al Poe\n";
    assert_eq!(matched(roster, Layout::Canvas, &["2/weili", "3/guest"]), ["1", ""]);
    let namesake = ["1/Li Wei", "2/Participant", "9/Li Wei"];
    assert_eq!(matched(roster, Layout::Moodle, &namesake), ["1", "2", ""]);
}

#[test]
fn a_groups_work_goes_to_all_of_its_members() {
    let roster = "id,name,group\n1,Li Wei,Red\n2,Jo Roe,Blue\n3,Al Poe,Red\n";
    assert_eq!(matched(roster, Layout::Moodle, &["2/Red"]), ["1+3"]);
}

#[test]
fn a_worksheets_groups_are_found_in_any_language_and_never_by_their_ids() {
    let finnish = "Tunniste,Koko nimi,Tila,Ryhmä,Arvosana,Maksimi\nOsallistuja 1,Aino A,x,Kuu,,9\n\
                   Osallistuja 2,Eino E,x,Maa,,9\nOsallistuja 3,Oona O,x,Kuu,,9\n";
    assert_eq!(matched(finnish, Layout::Moodle, &["2/Kuu", "1/Maa"]), ["1+3", "2"]);
    assert_eq!(matched(finnish, Layout::Moodle, &["2/Osallistuja"]), ["2"]);
    assert_eq!(matched(WORKSHEET, Layout::Moodle, &["7/Red", "8/Wei-Smith Li"]), ["", "8"]);
    let renamed = ["1/Aino A", "2/Eino E", "3/Uusi Nimi"];
    assert_eq!(matched(finnish, Layout::Moodle, &renamed), ["1", "2", "3"]);
}

#[test]
fn a_likeness_is_no_match() {
    let roster = "id,name,email\n1001,Sam Roe,sam@x.org\n1002,Jo Poe,jo@x.org\n";
    let labels = ["sam2024", "1003 Jo Poe", "Sam Roe 2", "guest"];
    assert_eq!(matched(roster, Layout::Plain, &labels), ["", "", "1001", ""]);
    let namesakes = ["5/Sam Roe", "6/Sam Roe", "1001/Jo Poe"];
    assert_eq!(matched(roster, Layout::Brightspace, &namesakes), ["", "", "1002"]);
}

#[test]
fn repositories_are_matched_by_their_whole_user_name() {
    let roster = "identifier,github_username,group_name\nj@x.org,jo-roe-7,\nr@x.org,roe-7,\n\
                  sam@x.org,,\na@x.org,al,Red Ants\nb@x.org,bo,Red Ants\n";
    let repositories = ["lab-1-Jo-Roe-7", "lab-1-sam", "lab-1-red-ants", "lab-1-x-roe-7"];
    assert_eq!(
        matched(roster, Layout::Plain, &repositories),
        ["j@x.org", "", "a@x.org+b@x.org", ""]
    );
}

#[test]
fn typed_lists_are_read_without_a_header() {
    let people = |text: &str| {
        let members = parse(text).unwrap().members;
        Vec::from_iter(members.iter().map(|it| format!("{}={}", it.id, it.name))).join("; ")
    };
    for text in [
        "101,Ann Lee\n102,Bob Roy\n",
        "Ann\tLee\t101999\nBob\tRoy\t102999\n",
        "Nr;Namn\n101;Ann Lee\n102;Bob Roy\n",
        "id,name,email\n101,Ann Lee,N/A\n102,Bob Roy,N/A\n",
    ] {
        assert_eq!(people(text).replace("999", ""), "101=Ann Lee; 102=Bob Roy", "{text}");
    }
    assert_eq!(people("N/A,Ann Lee\n102,Bob Roy\n"), "Ann Lee=Ann Lee; 102=Bob Roy");
    for text in ["Lee, Ann\nCher\n", "Name\nLee, Ann\nCher\n"] {
        assert_eq!(people(text), "Lee, Ann=Lee, Ann; Cher=Cher");
    }
    assert_eq!(people("id,name\nN/A,Ann Lee\n#N/A,Bob Roy\n"), "Ann Lee=Ann Lee; Bob Roy=Bob Roy");
}

#[test]
fn a_workbook_comes_back_as_csv() {
    let cells = [("A2", "id"), ("B2", "name"), ("A3", "7"), ("B3", "Zoë")];
    let upload = filled(&parse(crate::base::table::tests::xlsx(&cells)).unwrap());
    assert_eq!(upload, "\u{feff}id,name,Score\r\n7,Zoë,62.50\r\n".as_bytes());
}

#[test]
fn brightspaces_gradebook_is_filled_on_its_scale() {
    let book = "OrgDefinedId,Username,Lab Points Grade <Numeric MaxPoints:8 Weight:5>,End-of-Line Indicator\n#7,#li,,#\n";
    assert_eq!(filled_text(book), book.replace(",,#", ",5.00,#"));
    assert!(refusal(&book.replace(" <Numeric MaxPoints:8 Weight:5>", "")).contains("its points"));
}

#[test]
fn a_scale_is_refused_in_any_language() {
    let finnish = "Tunniste,Koko nimi,Tila,Arvosana,Asteikko\nOsallistuja 7,Aino A,x,,\"1\n2\"\n";
    assert!(refusal(finnish).contains("scale of words"));
}

#[test]
fn a_worksheet_tells_of_lateness_and_drafts_in_any_language() {
    let rows = [
        ("Abgegeben - 1 Tag 2 Stunden später - Bewertet", "\"Montag, 3. März 2025, 21:05\""),
        ("Entwurf (nicht abgegeben) - ", "03/03/25 21:05"),
        ("Abgegeben - Verlängert bis: 4. März 2025 21:05", "03/03/25 21:05"),
        ("Keine Abgabe - Überfällig seit 2 Tage", "-"),
    ];
    let mut text = "ID,Name,Zustand,Note,Bestwert,Geändert (Abgabe),Geändert (Note)\n".to_owned();
    for (id, (status, at)) in rows.into_iter().enumerate() {
        text += &format!("Teilnehmer/in{id},N{id},{status},,20,{at},-\n");
    }
    let said: Vec<_> = parse(text).unwrap().members.into_iter().map(|it| it.submitted).collect();
    let lateness: Vec<_> = said.iter().map(|it| (it.is_late, it.draft.is_some())).collect();
    assert_eq!(
        lateness,
        [(Some(true), false), (Some(false), true), (Some(false), false), (None, false)]
    );
    assert_eq!(said[0].late_by, Some(26 * 3600 + 1));
    assert_eq!((said[0].arrived.unwrap().day(), said[1].arrived), (3, None));
}

#[test]
fn comments_stay_text_and_go_only_where_they_can_be_uploaded() {
    let commented = |text: &str, line| {
        let comments = [(line, "=1<2\nok".to_owned())].into();
        String::from_utf8(parse(text).unwrap().filled(&HashMap::new(), &comments).unwrap()).unwrap()
    };
    let worksheet = WORKSHEET.replace("(grade)", "(grade),Palaute");
    assert!(commented(&worksheet, 2).contains("20.00,-,&#61;1&#60;2<br>ok\n"));
    assert_eq!(commented("id,grade\n7,\n8,\n", 2), "id,grade,Comments\n7,,\"'=1<2\nok\"\n8,,\n");
    assert_eq!(commented(GRADEBOOK, 4), GRADEBOOK);
}

proptest! {
    #![proptest_config(crate::base::testing::seeded())]

    #[test]
    fn any_text_is_filled_or_refused(
        text in r#"(id|name|Grade|Identifier|Participant 7|A \(1\)|7|,|,|;|"|\n|\n){0,24}"#,
    ) {
        if let Ok(roster) = parse(text) {
            prop_assert!(String::from_utf8(filled(&roster)).unwrap().lines().count() > 1);
        }
    }
}
