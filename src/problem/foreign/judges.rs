//! What is known of other judges' formats.

use crate::base::ByteSize;

pub(super) const HYDRO: &str = "Hydro";
pub(super) const CMS: &str = "CMS";

pub(super) struct OtherJudge {
    pub name: &'static str,
    /// Where it keeps a problem's settings, the likeliest place first.
    pub files: &'static [&'static str],
    /// Any of these keys tells its file from another of the same name.
    pub signs: &'static [&'static str],
    /// The key of the time limit, and the seconds in a bare number's unit.
    pub time: (&'static str, f64),
    pub memory: (&'static str, ByteSize),
    /// Keys that change verdicts, unless they have one of the `usual` values.
    pub refused_keys: &'static [&'static str],
    pub usual: &'static [&'static str],
    /// Programs that it uses if they are there: each a folder, and the start of a name in that.
    pub refused_paths: &'static [(&'static str, &'static str)],
    /// Keys that share out points.
    pub scoring: &'static [&'static str],
}

const PLAIN: OtherJudge = OtherJudge {
    name: "",
    files: &[],
    signs: &[],
    time: ("time_limit", 1.0),
    memory: ("memory_limit", ByteSize::mib(1)),
    refused_keys: &[],
    usual: &["", "false"],
    refused_paths: &[],
    scoring: &[],
};

pub(super) const JUDGES: [OtherJudge; 7] = [
    OtherJudge {
        name: HYDRO,
        files: &["config.yaml", "testdata/config.yaml", "problem.yaml"],
        signs: &[
            "pid",
            "nSubmit",
            "checker_type",
            "subtasks",
            "time",
            "memory",
            "filename",
            "interactor",
            "user_extra_files",
        ],
        time: ("time", 0.001),
        memory: ("memory", ByteSize::mib(1)),
        refused_keys: &[
            "type",
            "checker_type",
            "interactor",
            "manager",
            "user_extra_files",
            "langs",
        ],
        usual: &["", "default", "strict", "testlib", "sum", "min", "max"],
        scoring: &["subtasks", "cases"],
        ..PLAIN
    },
    OtherJudge {
        name: CMS,
        files: &["task.yaml"],
        signs: &["time_limit", "timeout", "n_input", "infile", "score_type"],
        refused_keys: &["output_only", "timeout", "memlimit"],
        refused_paths: &[
            ("check", "checker"),
            ("check", "manager"),
            ("cor", "correttore"),
            ("cor", "manager"),
            ("sol", "grader."),
            ("sol", "stub."),
        ],
        scoring: &["score_type", "total_value", "n_input"],
        ..PLAIN
    },
    OtherJudge {
        name: "DMOJ",
        files: &["init.yml"],
        signs: &["test_cases", "archive"],
        memory: ("memory_limit", ByteSize::kib(1)),
        refused_keys: &[
            "checker",
            "interactive",
            "signature_grader",
            "custom_judge",
            "generator",
            "file_io",
        ],
        usual: &["", "standard"],
        scoring: &["test_cases", "points"],
        ..PLAIN
    },
    OtherJudge {
        name: "UOJ",
        files: &["problem.conf"],
        signs: &["use_builtin_judger", "n_tests"],
        refused_keys: &[
            "use_builtin_checker",
            "with_implementer",
            "interaction_mode",
            "submit_answer",
        ],
        usual: &["off", "ncmp", "wcmp"],
        refused_paths: &[("", "chk."), ("", "judger.")],
        scoring: &["n_subtasks"],
        ..PLAIN
    },
    OtherJudge {
        name: "SYZOJ",
        files: &["data.yml"],
        signs: &["inputFile", "subtasks"],
        refused_keys: &["specialJudge", "interactor", "extraSourceFiles", "userOutput"],
        refused_paths: &[("", "spj_")],
        scoring: &["subtasks"],
        ..PLAIN
    },
    OtherJudge {
        name: "SIO2",
        files: &["config.yml"],
        signs: &["time_limit", "time_limits", "sinol_task_id", "scores"],
        time: ("time_limit", 0.001),
        memory: ("memory_limit", ByteSize::kib(1)),
        refused_keys: &[
            "time_limits",
            "memory_limits",
            "override_limits",
            "extra_compilation_files",
        ],
        scoring: &["scores"],
        ..PLAIN
    },
    OtherJudge {
        name: "TPS",
        files: &["problem.json"],
        signs: &["time_limit", "has_grader", "has_checker"],
        refused_keys: &["type", "has_grader", "has_manager"],
        usual: &["Batch", "false"],
        refused_paths: &[("checker", "checker.")],
        ..PLAIN
    },
];
