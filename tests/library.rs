//! The public Rust API, used as any other crate's tests would use it.

use std::time::Duration;

use kibitzer::{Fault, Harness, Verdict};

/// Distance on a chessboard, with the same-square case forgotten.
const CARELESS: &str = r#"
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words: Vec<&[u8]> = input.split_whitespace().skip(1).map(str::as_bytes).collect();
    for pair in words.chunks(2) {
        let (x, y) = (pair[0][0].abs_diff(pair[1][0]), pair[0][1].abs_diff(pair[1][1]));
        let moves = |is_direct| if is_direct { "1" } else { "2" };
        let bishop = if (x + y) % 2 == 1 { "Inf" } else { moves(x == y) };
        println!("{} {} {} {bishop}", x.max(y), moves(x == y || x * y == 0), moves(x * y == 0));
    }
}"#;

#[test]
fn a_candidate_is_judged_from_an_ordinary_test() -> kibitzer::Result<()> {
    let harness = Harness::new()?;
    let problem = harness.problem("1657")?;
    let result = harness.judge_source(&problem, "careless.rs", CARELESS)?;

    insta::assert_snapshot!(format!("{}\n{}", result.verdict(), result.message()));
    assert_eq!(result.score(), Some(0.0));
    assert_eq!(result.cases()[0].verdict(), Verdict::Accepted);
    Ok(())
}

#[test]
fn settings_and_limits_apply_and_errors_say_whose_fault() -> kibitzer::Result<()> {
    let harness =
        Harness::builder().workspace(env!("CARGO_MANIFEST_DIR")).jobs(1).all_cases(true).build()?;
    let problem = harness.problem("1657")?.with_time_limit(Duration::from_secs(5))?;
    assert!(harness.judge(&problem, "problems/1657/solution.rs")?.verdict().is_accepted());
    let result = harness.judge_source(&problem, "careless.rs", CARELESS)?;
    assert!(result.cases().iter().map(|case| case.name()).eq(problem.case_names()));

    assert_eq!(harness.judge(&problem, "absent.rs").unwrap_err().fault(), Fault::Usage);
    Ok(())
}
