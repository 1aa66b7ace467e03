//! `grade` and `merge`, from the command line.

#[path = "../support/mod.rs"]
mod support;

mod assignments;
mod browser;
mod course;
mod layouts;
mod outputs;
mod regrading;
mod secrets;
#[path = "../support/webdriver.rs"]
mod webdriver;

use serde_json::Value;
use support::Folder;

const RIGHT: &str = r#"#include <stdio.h>
int main(void) { long long a, b; scanf("%lld %lld", &a, &b); printf("%lld\n", a + b); }
"#;
/// Passes all but `secret/huge`.
const NARROW: &str = r#"#include <stdio.h>
int main(void) { unsigned a, b; scanf("%u %u", &a, &b); printf("%u\n", a + b); }
"#;
/// Passes the sample, and repeats any other input on both of its outputs.
const ECHO: &str = r#"#include <stdio.h>
int main(void) {
    char line[99];
    fgets(line, 99, stdin);
    if (line[0] == '1') return puts("3"), 0;
    fprintf(stderr, "</pre><script>window.hacked = 'error'</script> %s", line);
    printf("<script>window.hacked='output'</script> %s", line);
}
"#;
const BROKEN: &str = "int main(void) { return missing; }\n";

/// A folder with the problem `sum`, which has one sample and three secret cases.
fn with_problem() -> Folder {
    let folder = Folder::new();
    for (name, input, answer) in [
        ("sample/1", "1 2", "3"),
        ("secret/huge", "7000000000 7000000001", "14000000001"),
        ("secret/odd", "86421357 2", "86421359"),
        ("secret/zero", "0 0", "0"),
    ] {
        folder.write(&format!("sum/{name}.in"), format!("{input}\n"));
        folder.write(&format!("sum/{name}.ans"), format!("{answer}\n"));
    }
    folder
}

/// The same, with a file for each student in `class/`.
fn with_class(files: &[(&str, &str)]) -> Folder {
    let folder = with_problem();
    for (name, source) in files {
        folder.write(&format!("class/{name}"), source);
    }
    folder
}

const GRADE: &str = "grade class --problem sum --out marks";

fn results(folder: &Folder, out: &str) -> Value {
    serde_json::from_str(&folder.read(&format!("{out}/results.json"))).unwrap()
}

/// `id status score` for each student.
fn marks(results: &Value) -> Vec<String> {
    let line = |student: &Value| {
        let text = |key: &str| student[key].as_str().unwrap().to_owned();
        format!("{} {} {}", text("id"), text("status"), student["score"])
    };
    results["students"].as_array().unwrap().iter().map(line).collect()
}
