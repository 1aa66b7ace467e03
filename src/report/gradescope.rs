//! Gradescope's `results.json`. Students read it, so it is made from their [`Feedback`] alone.

use serde_json::{Value, json};

use crate::tasks::feedback::{Advice, CaseFeedback, Feedback, ShownRun};

/// The score is out of 100. After a judge error there is none, which Gradescope shows as a failure
/// of the autograder and not as a zero.
pub(crate) fn document(feedback: &Feedback) -> Value {
    let test = |case: &CaseFeedback| {
        json!({
            "name": case.name(),
            "status": if case.verdict().is_accepted() { "passed" } else { "failed" },
            "output": details(case),
            "output_format": "text",
            "visibility": if case.is_sample() { "visible" } else { "hidden" },
        })
    };
    let mut document = json!({
        "output": summary(feedback),
        "output_format": "text",
        "visibility": "visible",
        // What `judge` prints quotes the first failing case.
        "stdout_visibility": "hidden",
    });
    if let Some(score) = feedback.score() {
        document["score"] = json!(score);
        document["tests"] = feedback.cases().iter().map(test).collect();
    }
    document
}

fn summary(feedback: &Feedback) -> String {
    let Some(score) = feedback.score() else {
        return "The judge failed. That says nothing about your work; please tell your teacher."
            .into();
    };
    let (words, (passed, total)) = (feedback.verdict().words(), feedback.passed());
    let mut parts = vec![format!("{words}: {passed} of {total} cases passed, {score} out of 100")];
    parts.extend(feedback.compile_log().map(str::to_owned));
    let (rules, penalty) = feedback.broken_rules();
    parts.extend(rules.iter().map(|rule| advice("Broken rule", "in", rule)));
    parts.extend(penalty.map(|percent| format!("Breaking a rule costs {percent}% of the score.")));
    parts.extend(feedback.hints().iter().map(|hint| advice("Hint", "for", hint)));
    parts.join("\n\n")
}

fn advice(label: &str, link: &str, Advice { message, place }: &Advice) -> String {
    match place {
        Some(place) => format!("{label} {link} {}, line {}: {message}", place.file, place.line),
        None => format!("{label}: {message}"),
    }
}

fn details(case: &CaseFeedback) -> String {
    let words = case.verdict().words();
    let Some(run) = case.run().filter(|_| !case.verdict().is_accepted()) else {
        return words.to_owned();
    };
    let ShownRun { message, call, arguments, input, answer, interaction, transcript, .. } = run;
    let heading = if message.is_empty() { words.to_owned() } else { format!("{words}: {message}") };
    let captioned = [
        ("Call", call),
        ("Arguments", arguments),
        ("Input", input),
        ("Expected", answer),
        ("A right exchange", interaction),
        ("Exchange with the judge", transcript),
    ];
    let given = run.files.iter().map(|(name, text)| format!("Given in {name}:\n{text}"));
    let parts = captioned
        .into_iter()
        .filter_map(|(caption, text)| Some(format!("{caption}:\n{}", text.as_ref()?)));
    Vec::from_iter([heading].into_iter().chain(parts).chain(given)).join("\n\n")
}
