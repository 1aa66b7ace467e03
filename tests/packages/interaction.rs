//! Who is blamed, whichever way a conversation goes.

use serde_json::{Value, json};

use crate::support::{self, Folder};
use crate::{VERSION_2025, add_case, assert_says, cases, judged, script};

/// The interactor's commands, the candidate's, the verdict, and some words of the message.
type Scene = (&'static str, &'static str, &'static str, &'static str);

const ASKS: &str = "echo 7; read reply || exit 43; [ $reply = 8 ] && exit 42; exit 43";

/// A package with one case for each scene. Both programs do what the case tells them.
fn stage(scenes: &[Scene], limits: &str) -> Folder {
    let folder = Folder::new();
    let yaml = format!("{VERSION_2025}type: interactive\nlimits: {{output: 1, {limits}}}");
    folder.write("p/problem.yaml", yaml).write("actor", script(r#"eval "$1""#));
    folder.write("p/output_validator/run", script(r#". "./$1""#));
    for (number, (interactor, candidate, ..)) in scenes.iter().enumerate() {
        add_case(&folder, &format!("secret/{number:03}"), interactor, "");
        let keys = json!({"args": [candidate]});
        folder.write(&format!("p/data/secret/{number:03}.yaml"), keys.to_string());
    }
    folder
}

fn play(scenes: &[Scene], limits: &str) -> Value {
    let result = judged(&stage(scenes, limits), "p actor -j 4").remove(0);
    assert_eq!(cases(&result).len(), scenes.len());
    for (case, (interactor, candidate, verdict, words)) in cases(&result).iter().zip(scenes) {
        assert_eq!(case["verdict"], *verdict, "`{interactor}` with `{candidate}`: {case:#}");
        assert_says(case, words);
    }
    result
}

#[test]
fn an_early_exit_or_a_closed_pipe_gets_the_same_verdict_every_time() {
    let scenes = [
        (ASKS, "read n; echo 8", "AC", ""),
        (ASKS, "exit 0", "WA", "gives no reason"),
        (ASKS, "exit 1", "RTE", "status 1"),
        // The wrong answer came first, however soon the crash follows.
        (ASKS, "echo 9; exit 1", "WA", ""),
        (ASKS, "echo 9; while :; do echo 9; done", "WA", ""),
        (ASKS, "echo 9; read n; read more || exit 1", "WA", ""),
        (ASKS, "printf 9; exit 1", "RTE", "status 1"),
        (ASKS, "echo 8; exit 1", "RTE", "status 1"),
        ("exit 43", "exit 1", "WA", ""),
        ("exit 42", "read n; echo late; echo later", "AC", ""),
        ("read n; echo late; echo later; exit 42", "exit 0", "AC", ""),
        ("echo 7; exec >&-; read n; exit $n", "cat > /dev/null; echo 42", "AC", ""),
        ("read n || exit 1", "exit 1", "RTE", "status 1"),
        ("read n || exit 1", "exit 0", "JE", "status 1"),
        ("kill -SEGV $$", "read n || exit 1", "JE", "SIGSEGV"),
    ];
    play(&scenes.repeat(5), "time_limit: 5");
}

#[test]
fn waiting_is_blamed_on_the_side_that_owes_a_line() {
    let scenes = [
        (ASKS, "read n; read never", "TLE", "The interactor was waiting too"),
        ("read reply; echo 7; exit 43", "read n", "TLE", "both must flush"),
        (ASKS, "echo 8; sleep 100", "TLE", "idle"),
        (ASKS, "echo 9; sleep 100", "WA", ""),
        (ASKS, "exec >&-; sleep 100", "WA", ""),
        ("sleep 100", "read n", "JE", "the interactor output_validator failed: it was idle"),
        ("sleep 2; echo 7; read n; exit 42", "read n; echo 8", "AC", ""),
        ("cat > /dev/null; exit 42", "yes", "OLE", "more than 1 MiB"),
    ];
    play(&scenes, "time_limit: 0.2, validation_time: 1");
}

#[test]
fn a_failure_shows_the_transcript_up_to_the_interactor_s_end() {
    let folder = stage(&[(ASKS, "read n; echo $n$n; read n; yes", "WA", "")], "time_limit: 5");
    let result = judged(&folder, "p actor").remove(0);
    assert_eq!(result["cases"][0]["evidence"]["transcript"], "< 7\n> 77");
    let page = support::stdout(&folder.run("judge p actor").code(1));
    assert!(page.contains("transcript") && page.contains("> 77"), "{page}");
}
