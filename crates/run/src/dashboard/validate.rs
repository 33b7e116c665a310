//! Holds an upload to its format. One bad field refuses the whole batch, and is named.
//!
//! Two things are looser than LLMAssert's format. A request may be far larger, so that a saved
//! file replays whole. And an output or reason may be empty, as its reporter sends those.

use serde::Serialize;
use tsify::Tsify;

use super::RecordRange;
use super::wire::{Evaluation, Payload, RunFields};
use crate::record::{self, Outcome, Run, Shard};
use crate::upload::ingest::{FAILURE_REASONS, THRESHOLD_SOURCES, TYPES, fit, limits};

pub const MAX_BYTES: usize = 32 << 20;
const MAX_EVALUATIONS: usize = 50_000;
const MAX_SHARDS: u32 = 10_000;
const SLUG: &str = "1 to 100 lowercase letters, digits and hyphens";
const TIME: &str = "a time in UTC, such as 2026-01-31T12:00:00Z";
const MAX_ISSUES: usize = 20;

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Issue {
    /// Such as `evaluations[3].score`.
    pub path: String,
    pub message: String,
}

/// Collects the issues of one object.
struct Fields<'a> {
    prefix: String,
    issues: &'a mut Vec<Issue>,
}

pub fn checks(json: &str) -> Result<Payload, Vec<Issue>> {
    let payload = parse(json).map_err(|issue| vec![issue])?;
    let mut issues = Vec::new();
    Fields::at("", &mut issues).payload(&payload);
    Fields::at("run.", &mut issues).run(&payload.run);
    for (index, evaluation) in payload.evaluations.iter().enumerate() {
        Fields::at(format!("evaluations[{index}]."), &mut issues).evaluation(evaluation);
    }
    issues.is_empty().then_some(payload).ok_or(issues)
}

/// Gives the record, the place of its first case, and the number of cases in all of its batches.
pub fn record(json: &str, range: &RecordRange) -> Result<(Run, u32, u32), Vec<Issue>> {
    let mut run = record::read("body", json.as_bytes()).map_err(|error| {
        let message = fit::text(error.message.trim_start_matches("body "), 300);
        let path = "body".into();
        vec![Issue { path, message }]
    })?;
    let mut issues = Vec::new();
    let mut fields = Fields::at("", &mut issues);
    let slug = range.project_slug.as_deref().unwrap_or_default();
    fields.must("project_slug", limits::is_slug(slug), SLUG);
    fields.must("id", is_uuid(&run.id), "a UUID");
    run.id.make_ascii_lowercase();
    for (name, time) in [
        ("startedAt", &mut run.started_at),
        ("finishedAt", &mut run.finished_at),
    ] {
        *time = timestamp(time).unwrap_or_default();
        fields.must(name, !time.is_empty(), TIME);
    }
    fields.shard("shard", run.shard);
    let is_id = |id: &str| {
        (1..=limits::ADDED_NAME).contains(&id.len()) && id.bytes().all(|it| it.is_ascii_graphic())
    };
    for (index, case) in run.cases.iter().enumerate() {
        let be = "1 to 200 ASCII characters, with no space";
        fields.must(&format!("cases[{index}].id"), is_id(&case.id), be);
    }
    let count = run.cases.len() as u32;
    let place = match (&range.first, &range.total) {
        (None, None) => Some((0, count)),
        (Some(first), Some(total)) => first.parse::<u32>().ok().zip(total.parse().ok()),
        _ => None,
    };
    let fits = |&(first, total): &(u32, u32)| first.checked_add(count).is_some_and(|n| n <= total);
    let place = place.filter(fits);
    let be = "absent, or whole numbers such that the cases from first on are within total";
    fields.must("first and total", place.is_some(), be);
    let (first, total) = place.unwrap_or_default();
    (issues.is_empty().then_some((run, first, total))).ok_or(issues)
}

fn parse(json: &str) -> Result<Payload, Issue> {
    // Both parts may quote the sender at any length.
    let issue = |path: &str, message: String| Issue {
        path: fit::text(path, 100),
        message: fit::text(&message, 300),
    };
    if !json.trim_start().starts_with('{') {
        return Err(issue("body", "must be a JSON object".into()));
    }
    let not_json = |error: &serde_json::Error| issue("body", format!("is not JSON: {error}"));
    let mut reader = serde_json::Deserializer::from_str(json);
    let payload = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let (path, error) = (error.path().to_string(), error.inner());
        let path = if path == "." { "body" } else { &path };
        match error.is_data() {
            true => issue(path, format!("can't be read: {error}")),
            false => not_json(error),
        }
    })?;
    reader.end().map_err(|error| not_json(&error))?;
    Ok(payload)
}

/// With milliseconds, so that times sort as text.
pub fn timestamp(text: &str) -> Option<String> {
    let time = humantime::parse_rfc3339(text).ok()?;
    Some(humantime::format_rfc3339_millis(time).to_string())
}

/// The first evaluation's place in its run, from a `batch_id` of the form `RUN_ID:FIRST-END`.
pub fn first_position(payload: &Payload) -> Option<u32> {
    let range = payload.batch_id.as_ref()?.strip_prefix(&payload.run_id)?;
    let (first, end) = range.strip_prefix(':')?.split_once('-')?;
    let (first, end): (u32, u32) = (first.parse().ok()?, end.parse().ok()?);
    (end.checked_sub(first)? as usize == payload.evaluations.len()).then_some(first)
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit())
}

impl<'a> Fields<'a> {
    fn at(prefix: impl Into<String>, issues: &'a mut Vec<Issue>) -> Self {
        let prefix = prefix.into();
        Self { prefix, issues }
    }

    fn payload(&mut self, payload: &Payload) {
        self.must("project_slug", limits::is_slug(&payload.project_slug), SLUG);
        self.must("run_id", is_uuid(&payload.run_id), "a UUID");
        let fits = (1..=MAX_EVALUATIONS).contains(&payload.evaluations.len());
        self.must(
            "evaluations",
            fits,
            format_args!("a list of 1 to {MAX_EVALUATIONS}"),
        );
        let is_range = payload.batch_id.is_none() || first_position(payload).is_some();
        let range = "RUN_ID:FIRST-END, where END - FIRST is the number of evaluations, or absent";
        self.must("batch_id", is_range, range);
    }

    fn run(&mut self, run: &RunFields) {
        let times = [
            ("started_at", Some(&run.started_at)),
            ("finished_at", run.finished_at.as_ref()),
        ];
        for (name, time) in times {
            let is_time = time.is_none_or(|it| timestamp(it).is_some());
            self.must(name, is_time, TIME);
        }
        self.text("ci_provider", &run.ci_provider, limits::CI_PROVIDER);
        self.text("ci_run_url", &run.ci_run_url, limits::CI_RUN_URL);
        self.text("branch", &run.branch, limits::BRANCH);
        self.text("commit_sha", &run.commit_sha, limits::COMMIT_SHA);
        let fits = (run.metadata.as_ref()).is_none_or(|it| fit::metadata(it).1.is_empty());
        self.must("metadata", fits, "at most 50 keys and 100,000 bytes");
        let runner = run
            .adjudge
            .runner
            .iter()
            .flat_map(|it| [&it.name, &it.version]);
        self.text("adjudge.runner", runner, limits::ADDED_NAME);
        self.shard("adjudge.shard", run.adjudge.shard);
    }

    fn shard(&mut self, name: &str, shard: Option<Shard>) {
        let fits = |it: Shard| (1..=it.count).contains(&it.index) && it.count <= MAX_SHARDS;
        let be = format_args!("an index from 1 to its count, which is at most {MAX_SHARDS}");
        self.must(name, shard.is_none_or(fits), be);
    }

    fn evaluation(&mut self, it: &Evaluation) {
        self.among(
            "assertion_type",
            [&it.assertion_type],
            &TYPES.map(|(_, name)| name),
        );
        self.must(
            "test_name",
            !it.test_name.is_empty(),
            "at least 1 character",
        );
        self.text("test_name", [&it.test_name], limits::TEST_NAME);
        self.text("test_file", &it.test_file, limits::TEST_FILE);
        self.text("input_text", [&it.input_text], limits::TEXT);
        self.text("context_text", &it.context_text, 2 * limits::TEXT);
        self.text("expected_value", &it.expected_value, limits::TEXT);
        self.text("reasoning", [&it.reasoning], limits::REASONING);
        self.must(
            "judge_model",
            !it.judge_model.is_empty(),
            "at least 1 character",
        );
        self.text("judge_model", [&it.judge_model], limits::JUDGE_MODEL);
        let is_scored = it.score.is_some() || it.result == Outcome::Inconclusive;
        self.must(
            "score",
            is_scored,
            "a number, unless the result is inconclusive",
        );
        self.number("score", it.score, 1.0);
        self.number("threshold", Some(it.threshold), 1.0);
        let most = limits::MAX_TOKENS.into();
        self.number(
            "judge_input_tokens",
            it.judge_input_tokens.map(f64::from),
            most,
        );
        self.number(
            "judge_output_tokens",
            it.judge_output_tokens.map(f64::from),
            most,
        );
        self.number("judge_cost_usd", it.judge_cost_usd, limits::MAX_COST_USD);
        self.number("judge_backoff_ms", it.judge_backoff_ms, u32::MAX.into());
        self.among("threshold_source", &it.threshold_source, &THRESHOLD_SOURCES);
        self.among("failure_reason", &it.failure_reason, &FAILURE_REASONS);
        if let Some(added) = &it.adjudge {
            let names = [&added.kind, &added.matcher, &added.test_id].into_iter();
            let names = names
                .chain(&added.project)
                .chain(&added.suite)
                .chain(&added.variant);
            self.text("adjudge", names.chain(&added.error), limits::ADDED_NAME);
            let fits = fit::json(&(&added.findings, &added.suite)).len() <= 500_000;
            self.must("adjudge", fits, "at most 500,000 bytes");
        }
    }

    fn must(&mut self, name: &str, holds: bool, be: impl std::fmt::Display) {
        if !holds && self.issues.len() < MAX_ISSUES {
            let (path, message) = (format!("{}{name}", self.prefix), format!("must be {be}"));
            self.issues.push(Issue { path, message });
        }
    }

    fn text<'t>(&mut self, name: &str, texts: impl IntoIterator<Item = &'t String>, most: usize) {
        let fits = !texts.into_iter().any(|text| fit::exceeds(text, most));
        self.must(name, fits, format_args!("at most {most} characters"));
    }

    fn number(&mut self, name: &str, number: Option<f64>, most: f64) {
        let fits = number.is_none_or(|it| (0.0..=most).contains(&it));
        self.must(name, fits, format_args!("from 0 to {most}"));
    }

    fn among<'t>(&mut self, name: &str, given: impl IntoIterator<Item = &'t String>, all: &[&str]) {
        if !given.into_iter().all(|it| all.contains(&it.as_str())) {
            self.must(name, false, format_args!("one of {}", all.join(", ")));
        }
    }
}
