use serde_json::json;

use crate::testing::ScriptedHost;
use adjudge_verdict::{Code, Result, Verdict};

/// The host has no models, so these also show that exact parts load none.
fn judge(format: &str, output: &str) -> Result<Verdict> {
    let check = json!({ "kind": "format", "output": output, "format": format });
    ScriptedHost::default()
        .evaluate(check, json!({}))
        .map(|evaluation| evaluation.verdict)
}

/// Each group of lines has an output to pass (+), outputs to fail (-) and wordings of one format.
fn groups() -> impl Iterator<Item = Vec<String>> {
    let lines = |group: &str| group.lines().map(|line| line.replace('⏎', "\n")).collect();
    include_str!("formats.txt").split("\n\n").map(lines)
}

#[test]
fn every_wording_passes_what_fits_and_fails_what_does_not() {
    let mut wrong = Vec::new();
    for group in groups() {
        let (outputs, formats): (Vec<_>, Vec<_>) = group
            .iter()
            .partition(|line| line.starts_with("+ ") || line.starts_with("- "));
        for format in formats {
            let fault = outputs
                .iter()
                .find_map(|line| match judge(format, &line[2..]) {
                    Ok(verdict) if verdict.pass == line.starts_with('+') => None,
                    Ok(verdict) => Some(format!(
                        "{format:?} WRONG on {line:?}: {}",
                        verdict.reasoning
                    )),
                    Err(error) => Some(format!("{format:?} {:?}", error.code)),
                });
            wrong.extend(fault);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_part_that_is_not_understood_is_never_a_pass() {
    let outputs: Vec<_> = groups()
        .flatten()
        .filter(|line| line.starts_with("+ "))
        .collect();
    let mut wrong = Vec::new();
    for format in include_str!("unread.txt").lines() {
        let results: Vec<_> = outputs
            .iter()
            .map(|line| judge(format, &line[2..]))
            .collect();
        // `tests/offline/format.test.ts` tries them with the model.
        let is_refused = results.iter().any(|result| {
            result.as_ref().is_err_and(|error| {
                matches!(error.code, Code::NeedsHostedJudge | Code::ModelUnavailable)
            })
        });
        if !is_refused || results.iter().flatten().any(|verdict| verdict.pass) {
            wrong.push(format);
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_qualifier_added_to_any_wording_is_not_dropped() {
    let mut wrong = Vec::new();
    for group in groups() {
        let output = &group.iter().find(|line| line.starts_with("+ ")).unwrap()[2..];
        for format in group
            .iter()
            .filter(|line| !line.starts_with("+ ") && !line.starts_with("- "))
        {
            for qualifier in [
                " in French",
                ", sorted by price",
                " that rhymes",
                " unless it is urgent",
            ] {
                let format = format!("{}{qualifier}", format.trim_end_matches('.'));
                if judge(&format, output).is_ok_and(|verdict| verdict.pass) {
                    wrong.push(format);
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn shuffled_words_and_outputs_never_panic() {
    let lines: Vec<_> = groups().flatten().collect();
    let words: Vec<_> = lines.iter().flat_map(|line| line.split(' ')).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = |length| {
        (0..length)
            .map(|_| {
                random.choice(&words).unwrap().to_string()
                    + ["", " ", " ", " ", "é", "\n"][random.usize(..6)]
            })
            .collect::<String>()
    };
    for (at, line) in lines.iter().cycle().take(800).enumerate() {
        for (format, output) in [(line.clone(), text(12)), (text(1 + at % 6), line.clone())] {
            let expected = [
                Code::NeedsHostedJudge,
                Code::ModelUnavailable,
                Code::UnsupportedLanguage,
                Code::InvalidArgument,
            ];
            assert!(
                judge(&format, &output)
                    .err()
                    .is_none_or(|error| expected.contains(&error.code)),
                "{format}"
            );
        }
    }
}

#[test]
fn a_deeply_nested_description_is_refused() {
    for nested in [
        "[",
        "{a:",
        "array of ",
        "a (object with ",
        "starts with ",
        "all caps ",
    ] {
        let format = format!("JSON {}", nested.repeat(1_900 / nested.len()));
        assert!(
            !judge(&format, "{}").is_ok_and(|verdict| verdict.pass),
            "{nested}"
        );
    }
}
