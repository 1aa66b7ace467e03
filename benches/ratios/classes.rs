//! Whole classes from an empty cache, against plain compilers and bare runs, two at a time.

use std::path::PathBuf;

use crate::bench::{Bench, in_parallel, plainly, ratio, run, seconds, spawn_loop};

const CASES: usize = 10;
const ROUNDS: usize = 3;

/// A class whose programs differ only in a number, which is enough to give each its own build.
struct Class<'a> {
    students: usize,
    file: &'a str,
    /// With `NUMBER` where the student's goes.
    text: &'a str,
    /// Commands with `FOLDER` where the student's goes.
    compile: Option<&'a str>,
    run: &'a str,
}

impl Class<'_> {
    fn measure(&self, bench: &Bench, label: &str) {
        let inputs = bench.sums("p", CASES, "ans");
        let write = |place: &str, number: usize| {
            let text = self.text.replace("NUMBER", &number.to_string());
            bench.write(&format!("{place}/{number}/{}", self.file), text);
            bench.join(format!("{place}/{number}")).display().to_string()
        };
        // The baseline has its own copies, since it builds beside them.
        (0..self.students).for_each(|number| drop(write(label, number)));
        let folders: Vec<_> = (0..self.students).map(|number| write("bare", number)).collect();
        let command = |words: &str, folder: &str| {
            let mut words = words.split(' ').map(|word| word.replace("FOLDER", folder));
            let mut command = plainly(&on_path(&words.next().unwrap()));
            command.args(words).env("PATH", "/usr/bin:/bin");
            command
        };
        let bare = || {
            in_parallel(&folders, 2, |folder| {
                self.compile.iter().for_each(|words| run(&mut command(words, folder)));
                spawn_loop(&inputs, 1, || command(self.run, folder));
            });
        };
        for tier in ["namespaces", "landlock"] {
            let judge = format!("kibitzer judge ./p {label} -j2 --isolation {tier}");
            let judged = || {
                bench.empty_cache();
                seconds(|| run(bench.command(&judge).env("PATH", search_path())))
            };
            let name = format!("{label}, {} x {CASES}, {tier}", self.students);
            ratio(&name, ROUNDS, judged, || seconds(bare));
        }
    }
}

/// The system's own programs come first, since a version manager's shim would slow the baseline.
fn search_path() -> String {
    format!("/usr/bin:{}", std::env::var("PATH").unwrap_or_default())
}

fn on_path(name: &str) -> PathBuf {
    let path = search_path();
    std::env::split_paths(&path).map(|folder| folder.join(name)).find(|it| it.exists()).unwrap()
}

pub fn java(bench: &Bench) {
    let text = r#"import java.util.*;
        public class Main {
            public static void main(String[] arguments) {
                Scanner in = new Scanner(System.in);
                List<Integer> numbers = new ArrayList<>();
                while (in.hasNextInt()) numbers.add(in.nextInt());
                int sum = NUMBER;
                for (int number : numbers) sum += number;
                System.out.println(sum - NUMBER);
            }
        }"#;
    let (compile, run) = (Some("javac FOLDER/Main.java"), "java -cp FOLDER Main");
    Class { students: 30, file: "Main.java", text, compile, run }.measure(bench, "java");
}

pub fn python(bench: &Bench) {
    let text = "a, b = map(int, input().split())\nprint(a + b + NUMBER - NUMBER)\n";
    let class =
        Class { students: 30, file: "a.py", text, compile: None, run: "python3 FOLDER/a.py" };
    class.measure(bench, "python");
    // These need Python's `site` module, which the others start without.
    Class { text: &format!("{text}exit()\n"), ..class }.measure(bench, "python-with-exit");
}

pub fn c(bench: &Bench) {
    let text = r#"#include <stdio.h>
        int main(void) { int a, b; return scanf("%d %d", &a, &b) != 2 || printf("%d\n", a + b + NUMBER - NUMBER) < 0; }"#;
    let (compile, run) = (Some("gcc -O2 FOLDER/a.c -o FOLDER/a -lm"), "FOLDER/a");
    Class { students: 100, file: "a.c", text, compile, run }.measure(bench, "c");
}
