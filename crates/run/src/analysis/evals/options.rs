//! Checks the options of tests, suites and evaluators.
//!
//! An unknown name is refused, since it may be a gate that the user believes to be in force.

use adjudge_verdict::options::{nearest, read};
use adjudge_verdict::printable;
use serde::Deserialize;
use serde_json::Value;

use super::limits::read_gates;
use adjudge_verdict::{Error, Result};

const MAX_REPETITIONS: f64 = 10_000.0;

const OURS: [&str; 13] = [
    "id",
    "input",
    "expected",
    "evaluators",
    "metadata",
    "repetitions",
    "minPassRate",
    "minScores",
    "maxScores",
    "client",
    "datasetName",
    "projectName",
    "enableTestTracking",
];

/// Those of every Vitest that is supported.
const VITESTS: [&str; 12] = [
    "timeout",
    "retry",
    "repeats",
    "concurrent",
    "sequential",
    "shuffle",
    "skip",
    "only",
    "todo",
    "fails",
    "tags",
    "meta",
];

/// What `adjudge/langsmith` hands on.
const INTERNAL: [&str; 6] = [
    "adjudgeDialect",
    "adjudgeTemplate",
    "firstSample",
    "langsmithExample",
    "langsmithExperiment",
    "langsmithRun",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Numbers {
    repetitions: Option<f64>,
    min_pass_rate: Option<f64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    Positional,
    Object,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EvaluatorOptions {
    #[serde(rename = "form")]
    _form: Option<Form>,
    #[serde(rename = "key")]
    _key: Option<String>,
    #[serde(rename = "lowerIsBetter")]
    _lower_is_better: Option<bool>,
}

pub fn check_evaluator(options: Value) -> Result<()> {
    let problem = read::<EvaluatorOptions>("", options).err();
    refuse(problem.map(|problem| format!("wrapEvaluator: {problem}")))
}

/// `numbers` holds the values of `repetitions`, `minPassRate`, `minScores` and `maxScores`.
pub fn check(is_suite: bool, names: &[String], numbers: Value) -> Result<()> {
    let misnamed = names.iter().find_map(|name| name_problem(name, is_suite));
    let problem = misnamed.or_else(|| read_gates(&numbers).err());
    refuse(problem.or_else(|| read("", numbers).map_or_else(Some, number_problem)))
}

fn refuse(problem: Option<String>) -> Result<()> {
    problem.map_or(Ok(()), |problem| Err(Error::invalid(printable(&problem))))
}

fn name_problem(name: &str, is_suite: bool) -> Option<String> {
    match name {
        "inputs" | "referenceOutputs" => Some(format!(
            "`{name}` belongs to the API of langsmith/vitest, where a threshold is a maximum \
             distance. To keep that meaning, import from \"adjudge/langsmith\". Here, write \
             {{ input, expected }}, and a threshold is a minimum similarity."
        )),
        "minScores" | "maxScores" if !is_suite => Some(format!(
            "`{name}` is about the scores of several tests. Set it on `describe`."
        )),
        _ if [&OURS[..], &VITESTS, &INTERNAL].concat().contains(&name) => None,
        _ => Some(format!(
            "Unknown option `{name}`. {}",
            advice(name, is_suite)
        )),
    }
}

fn advice(name: &str, is_suite: bool) -> String {
    match nearest(name, &[&OURS[..], &VITESTS].concat()) {
        Some(near) => format!("Did you mean `{near}`?"),
        None if is_suite => "A suite's gates are `minScores` and `maxScores`, and data of your own goes in `metadata`.".to_owned(),
        None => "Data of your own goes in `metadata`.".to_owned(),
    }
}

fn number_problem(numbers: Numbers) -> Option<String> {
    let is_count = |n: f64| n.fract() == 0.0 && (1.0..=MAX_REPETITIONS).contains(&n);
    match (numbers.repetitions, numbers.min_pass_rate) {
        (Some(n), _) if !is_count(n) => Some(format!(
            "`repetitions` must be a whole number from 1 to {MAX_REPETITIONS}, got {n}."
        )),
        (_, Some(rate)) if !(0.0..=1.0).contains(&rate) => {
            Some(format!("`minPassRate` must be from 0 to 1, got {rate}."))
        }
        _ => None,
    }
}
