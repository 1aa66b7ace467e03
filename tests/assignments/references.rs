//! Which solution is believed, and settings that are not in force.

use crate::support::{Folder, stderr};
use crate::{assert_says, generated};

fn package(solutions: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", "name: Negate\n").write("p/.timelimit", "2\n");
    folder.write("p/input_validators/input.ctd", "INT(1, 60) NEWLINE\n");
    for (name, number) in [("sample/1", 3), ("secret/2", 44)] {
        folder.write(&format!("p/data/{name}.in"), format!("{number}\n"));
        folder.write(&format!("p/data/{name}.ans"), format!("-{number}\n"));
    }
    for (name, text) in solutions {
        folder.write(&format!("p/submissions/accepted/{name}"), text);
    }
    folder.write("right.py", "print('-' + input())\n");
    folder
}

const PARTIAL: (&str, &str) = ("a.py", "print(-int(input()[0]))\n");

#[test]
fn a_solution_that_fails_the_cases_is_not_believed() {
    let folder = package(&[PARTIAL, ("b.py", "print(-int(input()))\n")]);
    let run = folder.run("explain ./p right.py --budget 4s").success();
    assert_says(&run, &["accepted/a.py fails the problem's own cases", "so accepted/b.py answers"]);
    assert!(!stderr(&run).contains("secret"), "students see this warning");
    let run = package(&[PARTIAL]).run("explain ./p right.py --budget 4s").success();
    assert_says(&run, &["so it is not asked"]);
}

#[test]
fn a_package_s_included_driver_also_drives_the_reference() {
    let folder = package(&[("negate.py", "def negate(n):\n    return -n\n")]);
    folder.write(
        "p/problem.yaml",
        "problem_format_version: 2025-09\nname: Negate\nlimits: {time_limit: 2}\n",
    );
    std::fs::remove_file(folder.join("p/.timelimit")).unwrap();
    folder.write(
        "p/include/python3/main.py",
        "from negate import negate\nprint(negate(int(input())))\n",
    );
    folder.write("negate.py", "def negate(n):\n    return -n if n in (3, 44) else 0\n");
    folder.run("judge ./p negate.py").success();
    assert_says(&folder.run("explain ./p negate.py --budget 10s").code(1), &["made up"]);
}

#[test]
fn a_languages_file_that_is_not_in_force_is_named() {
    let folder = generated("[[cases]]\nname = 'sample/1'\ninput = ''\nanswer = '1'\n", &[]);
    folder
        .write("a.py", "print(1)\n")
        .write("p/languages.toml", "version = 1\n[python]\nflags = ['-O']\n");
    assert_says(
        &folder.run("judge ./p a.py").success(),
        &["languages.toml is not used", "[build.flags]"],
    );
}
