//! Loading problems from folders that are written here.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::TempDir;

use super::*;
use crate::base::{ByteSize, Comparison, TimeSpan, Verdict, files};
use crate::problem::{Aggregation, Checking, Member};

const TWO_CASES: &str = "[[cases]]\nname = 'secret/b'\nargs = ['x', 3]\n\
                         [[cases]]\nname = 'sample/a'\ninput = '1'\n";

/// A workspace with the one problem `p`.
struct Bench(TempDir);

impl Bench {
    fn with(manifest: &str) -> Self {
        let bench = Self(TempDir::new().unwrap());
        bench.write("problems/p/problem.toml", format!("version = 1\n{manifest}"));
        bench
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        files::write(&self.path(path), content).unwrap();
        self
    }

    /// Writes what `generate` would, with no program run.
    fn generated(self) -> Self {
        let definition = self.definition().unwrap();
        let mut lock = Lock::default();
        for recipe in &definition.manifest.cases {
            self.by_hand(recipe.name.as_str());
            let any = Stamp::of_case(b"");
            let record = Record {
                recipe: recipe.stamp(),
                input_from: any,
                valid_by: any,
                written: None,
                answer_from: any,
                input: any,
                answer: any,
            };
            lock.cases.insert(recipe.name.clone(), record);
        }
        lock.write(&definition.cases_folder).unwrap();
        self
    }

    fn by_hand(&self, case: &str) -> &Self {
        self.write(&format!("cases/p/{case}.in"), "").write(&format!("cases/p/{case}.ans"), "")
    }

    fn definition(&self) -> Result<Definition> {
        Definition::read(&self.path("problems/p"))
    }

    fn load(&self) -> Result<Problem> {
        load(&self.path("problems/p"))
    }

    fn error(&self) -> String {
        self.load().unwrap_err().relative_to(self.0.path()).to_string()
    }

    fn case_names(&self) -> Vec<String> {
        self.load().unwrap().cases.into_iter().map(|case| case.name).collect()
    }
}

#[test]
fn reads_the_same_settings_however_the_file_was_saved() {
    let text = format!(
        "version = 1\ntitle = '骑士'\n[limits]\ntime = '1.5s'\nmemory = '64MiB'\n\
         [judging]\ncompare = 'lines'\nbounds_checks = true\n{TWO_CASES}\
         [[cases]]\nname = 'secret/c'\ninput = '''\n1\n2\n'''\n"
    );
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let gbk = encoding_rs::GBK.encode(&windows).0.into_owned();
    for saved in [text.into_bytes(), marked.into_bytes(), utf16, gbk] {
        let bench = Bench::with("");
        let Definition { problem, manifest, .. } =
            bench.write("problems/p/problem.toml", saved).definition().unwrap();
        assert_eq!(problem.title, "骑士");
        assert_eq!(problem.limits.time, TimeSpan::millis(1500));
        assert_eq!(problem.limits.memory, ByteSize::mib(64));
        assert!(problem.bounds_checks);
        assert!(matches!(problem.checking, Checking::Compare(Comparison::Lines { .. })));
        assert_eq!(manifest.cases[2].input, InputRecipe::Given(Literal::Text("1\n2\n".into())));
    }
}

#[test]
fn each_mistake_is_shown_on_its_line_with_a_fix() {
    let case = |rest: &str| format!("[[cases]]\nname = 'secret/a'\n{rest}");
    let group = |rest: &str| format!("[[groups]]\nname = 'g'\n{rest}");
    let mistakes = [
        "titel = 'x'".into(),
        "title = “x”".into(),
        "time = '1s'".into(),
        "[limits]\ntime_limit = '1s'".into(),
        "[limits]\ntime = 1".into(),
        "[limits]\nmemory = '64'".into(),
        "[judging]\ncompare = 'token'".into(),
        "[judging]\nbounds_checks = 'yes'".into(),
        "[judging]\nfloat_tolerance = nan".into(),
        "[judging]\ncompare = 'exact'\nfloat_tolerance = 0.1".into(),
        "[judging]\nchecker = 'check.cpp'".into(),
        "[judging]\nchecker = { path = 'check.cpp', convention = 'testlib' }".into(),
        "[judging]\npasses = 2".into(),
        "[cases]\nname = 'secret/a'".into(),
        "[[cases]]\ninput = '1'".into(),
        "[[cases]]\nname = 'secret/../../x'\ninput = '1'".into(),
        case(""),
        case("input = '1'\ndraw = 'small'"),
        case("input = '1'\nseed = 3"),
        case("args = 'far 300'"),
        case("args = [0.5]"),
        case("input = '1'\n[[cases]]\nname = 'secret/A'\ninput = '2'"),
        group("points = -1\ncases = ['*']"),
        group("points = 0\ncases = ['*']"),
        group("points = 1\ncases = ['*']\nrequires = ['g']"),
        group("points = 1\ncases = ['secret/typo-*']"),
    ];
    let report = mistakes.map(|text: String| Bench::with(&text).by_hand("secret/1").error());
    insta::assert_snapshot!(report.join("\n\n"));
}

#[test]
fn deep_nesting_is_refused() {
    assert!(Bench::with(&format!("title = {}", "[".repeat(1000))).error().contains("too deeply"));
}

#[test]
fn a_newer_version_is_refused_before_its_keys_are_read() {
    let bench = Bench::with("");
    bench.write("problems/p/problem.toml", "novelty = 1\nversion = 2\n");
    assert!(bench.error().contains(":2:11: version 2 is newer"), "{}", bench.error());
    assert!(bench.write("problems/p/problem.toml", "").error().contains("`version = 1`"));

    let bench = Bench::with(TWO_CASES).generated();
    assert!(bench.write("cases/p/cases.lock", "version = 2\n").error().contains("upgrade"));
    assert!(bench.write("cases/p/cases.lock", "<<<<<<< HEAD\n").error().contains("delete it"));
}

#[test]
fn samples_come_first_and_cases_added_by_hand_follow_the_listed_ones() {
    let bench = Bench::with(TWO_CASES).generated();
    bench.by_hand("secret/10").by_hand("secret/9").by_hand("sample/z").by_hand(".git/x");
    bench.write("cases/p/mine.in", "").write("cases/p/mine.out", "");
    let order = ["sample/a", "sample/z", "secret/b", "mine", "secret/9", "secret/10"];
    assert_eq!(bench.case_names(), order);

    bench.write("cases/p/secret/lone.in", "");
    assert!(bench.error().starts_with("cases/p/secret/lone.in: this input has no answer"));
}

#[test]
fn cases_that_do_not_match_the_manifest_are_never_judged() {
    let asks_to_generate = |bench: &Bench, cause: &str| {
        let error = bench.error();
        assert!(error.contains(cause) && error.ends_with("run `kibitzer generate p`"), "{error}");
    };
    asks_to_generate(&Bench::with(TWO_CASES), "secret/b has not been generated (and 1 more)");

    let bench = Bench::with(TWO_CASES).generated();
    bench.write("problems/p/problem.toml", format!("version = 1\n{}", TWO_CASES.replace('3', "4")));
    asks_to_generate(&bench, "secret/b no longer matches problem.toml");
    fs::remove_file(bench.path("cases/p/secret/b.ans")).unwrap();
    asks_to_generate(&bench, "secret/b has no answer");

    bench.write("problems/p/problem.toml", "version = 1\ncases = [{name='sample/a', input='1'}]");
    assert_eq!(bench.case_names(), ["sample/a"]);
    assert!(bench.load().unwrap().skipped[0].starts_with("secret/b: no longer in problem.toml"));
}

#[test]
fn a_seed_depends_on_the_name_alone() {
    let first = |text: &str| Bench::with(text).definition().unwrap().manifest.cases.remove(0).input;
    let args = vec!["x".into(), "3".into()];
    assert_eq!(first(TWO_CASES), InputRecipe::Generated { seed: 3_414_145_534_332_580_388, args });
    let chosen = first("[[cases]]\nname = 'secret/b'\ndraw = 'small'\nseed = 7");
    assert_eq!(chosen, InputRecipe::Drawn { seed: 7, size: crate::problem::grammar::Size::Small });
}

#[test]
fn groups_share_out_their_points() {
    let bench = Bench::with(
        "[[groups]]\nname = 's'\npoints = 30\ncases = ['secret/s*']\nscoring = 'each'\n\
         [[groups]]\nname = 'l'\npoints = 70\ncases = ['secret/l', 'secret/s1']\nrequires = ['s']",
    );
    bench.by_hand("secret/s1").by_hand("secret/s2").by_hand("secret/l").by_hand("secret/x");
    let problem = bench.load().unwrap();
    let root = problem.scoring.unwrap();
    let [_, small, large] = root.descendants()[..] else { panic!("{root:?}") };
    assert_eq!(root.max_points, Some(100.0));
    assert!(matches!(small.members[..], [Member::Case { points: 15.0, .. }, _]));
    assert_eq!((large.aggregation, &large.requires[0][..]), (Aggregation::AllOrNothing, "s"));
    assert!(problem.skipped[0].starts_with("secret/x: no group"));
}

#[test]
fn programs_are_found_by_name_among_their_litter() {
    let bench = Bench::with("");
    for file in [
        "Solution.java",
        "Solution.class",
        "solution",
        "solution.md",
        "generator/main.c",
        "checker.cpp",
        "submissions/rejected/10.c",
        "submissions/rejected/9.c",
        "submissions/rejected/9.c~",
        "submissions/accepted/a.py",
        "submissions/wrong-answer/w.c",
    ] {
        bench.write(&format!("problems/p/{file}"), "");
    }
    let problem = bench.definition().unwrap().problem;
    assert_eq!(problem.reference.unwrap().name, "Solution.java");
    assert_eq!(problem.generator.unwrap().name, "generator");
    let names: Vec<_> = problem.submissions.iter().map(|s| &s.program.name).collect();
    assert_eq!(names, ["accepted/a.py", "rejected/9.c", "rejected/10.c"]);
    let refused =
        |verdict: &Verdict| !problem.submissions[1].expectation.verdicts.contains(verdict);
    let refused: Vec<_> = Verdict::ALL.into_iter().filter(refused).collect();
    assert_eq!(refused, [Verdict::Accepted, Verdict::JudgeError]);
    assert!(problem.skipped[0].starts_with("checker.cpp"));
    assert!(problem.skipped[1].ends_with("did you mean `wrong_answer`?"));

    assert!(bench.write("problems/p/solution.c", "").error().contains("the same role"));
}

#[test]
fn nothing_is_read_from_outside_the_problem() {
    let bench = Bench::with("");
    bench.by_hand("secret/1").write("private.txt", "");
    assert!(bench.definition().unwrap().file("../../private.txt").is_err());
    symlink(bench.path("private.txt"), bench.path("cases/p/secret/2.in")).unwrap();
    assert!(bench.error().contains("2.in: it is a symbolic link"));
    symlink(bench.path("private.txt"), bench.path("problems/p/statement.md")).unwrap();
    assert!(bench.error().contains("statement.md: it leads out"));
}

#[test]
fn a_problem_outside_a_workspace_holds_its_own_cases() {
    let bench = Bench::with("");
    bench.write("alone/problem.toml", "version = 1");
    bench.write("alone/cases/1.in", "").write("alone/cases/1.ans", "");
    let problem = load(&bench.path("alone/cases/..")).unwrap();
    assert_eq!((&*problem.name, problem.cases.len()), ("alone", 1));
}
