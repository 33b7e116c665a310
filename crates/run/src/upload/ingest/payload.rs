//! A run as its record or in LLMAssert's format, whole for a file or in batches for the upload.
//!
//! A batch's id is its run and its range of items, so a resent batch has the same one.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::evaluation::{self, was_rate_limited};
use super::{Level, MAX_BYTES, MAX_EVALUATIONS, Notice, fit, limits};
use crate::analysis::result::RunTotals;
use crate::analysis::summary::counted;
use crate::record::{Case, Run, Status, Verdict};
use crate::upload::without_nulls;

/// More than a batch's id and the punctuation around the evaluations take.
const FRAME_BYTES: usize = 200;

pub struct Payload {
    run_id: String,
    /// The JSON of the fields that every batch repeats, without its closing brace.
    head: String,
    /// Cases or evaluations, as JSON.
    items: Vec<String>,
    /// Present if it is a record, which names its project in the address.
    record_of: Option<String>,
    pub notices: Vec<Notice>,
}

impl Payload {
    /// Leaves `run` as it was.
    pub fn of_record(run: &mut Run, project_slug: &str) -> Self {
        let cases = std::mem::take(&mut run.cases);
        let mut fields = without_nulls(json!(run));
        fields.remove("cases");
        let mut head = fit::json(&fields);
        head.pop();
        run.cases = cases;
        Self {
            run_id: run.id.clone(),
            head,
            items: run.cases.iter().map(fit::json).collect(),
            record_of: Some(project_slug.into()),
            notices: Vec::new(),
        }
    }

    pub fn of_checks(run: &Run, project_slug: &str, metadata: &Map<String, Value>) -> Self {
        let (metadata, dropped) = fit::metadata(metadata);
        let notice = (!dropped.is_empty()).then(|| {
            let names = fit::text(&dropped.join(", "), 200);
            let limit = "`metadata` may hold 50 keys and 100,000 bytes on a dashboard";
            Notice::new(Level::Warning, format!("{limit}. Left out: {names}."))
        });
        let (mut items, mut other_failures) = (Vec::new(), RunTotals::of(run).errors);
        for case in &run.cases {
            let evaluations = evaluation::of_case(case);
            other_failures += u32::from(case.status == Status::Failed && evaluations.is_empty());
            items.extend(evaluations);
        }
        let fields = run_fields(run, metadata, items.len(), other_failures);
        let head = json!({ "project_slug": project_slug, "run_id": run.id, "run": fields });
        let mut head = head.to_string();
        head.pop();
        Self {
            run_id: run.id.clone(),
            head,
            items,
            record_of: None,
            notices: notice.into_iter().collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.items.len()
    }

    pub fn is_record(&self) -> bool {
        self.record_of.is_some()
    }

    /// Such as "3 tests".
    pub fn all(&self) -> String {
        let noun = if self.is_record() {
            "test"
        } else {
            "evaluation"
        };
        counted(self.count(), noun)
    }

    pub fn path(&self, batch: &Range<usize>) -> String {
        let (first, total) = (batch.start, self.count());
        (self.record_of.as_ref()).map_or("/api/ingest".into(), |slug| {
            format!("/api/ingest/record?project_slug={slug}&first={first}&total={total}")
        })
    }

    /// The longest batch from `start` that holds at most `size` items and fits a request.
    pub fn batch(&self, start: usize, size: usize) -> Range<usize> {
        let mut bytes = self.head.len() + FRAME_BYTES;
        let rest = self.items.iter().skip(start);
        let fitting = rest.take(size).take_while(|item| {
            bytes += item.len() + 2;
            bytes <= MAX_BYTES
        });
        start..(start + fitting.count().max(1)).min(self.count())
    }

    pub fn batch_id(&self, batch: &Range<usize>) -> String {
        format!("{}:{}-{}", self.run_id, batch.start, batch.end)
    }

    /// One item a line.
    pub fn body(&self, batch: &Range<usize>) -> String {
        let lines = self
            .items
            .get(batch.clone())
            .unwrap_or_default()
            .join(",\n");
        let list = match self.is_record() {
            true => "\"cases\"".into(),
            false => format!(
                "\"batch_id\":{},\"evaluations\"",
                fit::json(&self.batch_id(batch))
            ),
        };
        format!("{},{list}:[\n{lines}\n]}}\n", self.head)
    }

    /// What to say once the whole payload is at `path`.
    pub fn file_notices(&self, path: &str) -> Vec<Notice> {
        let count = self.count();
        if count == 0 {
            let text = format!("No evaluations, so {path} was not written.");
            return vec![Notice::new(Level::Info, text)];
        }
        let too_large = (self.batch(0, MAX_EVALUATIONS).end < count).then(|| {
            let limit = format!("at most {MAX_EVALUATIONS} evaluations and 1 MiB a request");
            let text = format!(
                "{path} holds {count} evaluations, and LLMAssert's ingest API takes {limit}. \
                 To replay the file there, split it; the dashboard reporter batches by itself."
            );
            Notice::new(Level::Warning, text)
        });
        let written = Notice::new(Level::Info, format!("{} in {path}", self.all()));
        let notices = self.notices.iter().cloned();
        notices.chain(too_large).chain([written]).collect()
    }
}

fn run_fields(
    run: &Run,
    metadata: Map<String, Value>,
    evaluations: usize,
    other_failures: u32,
) -> Map<String, Value> {
    let verdicts = || run.cases.iter().flat_map(Case::verdicts);
    let count = |is: fn(&Verdict) -> bool| verdicts().filter(|it| is(it)).count();
    let git = run.git.clone().unwrap_or_default();
    let url = run.ci.as_ref().and_then(|ci| ci.url.as_ref());
    without_nulls(json!({
        "started_at": run.started_at,
        "finished_at": run.finished_at,
        "ci_provider": run.ci.as_ref().map(|ci| &ci.provider),
        // A cut address would lead nowhere.
        "ci_run_url": url.filter(|url| !fit::exceeds(url, limits::CI_RUN_URL) && !url.contains(' ')),
        "branch": git.branch.map(|name| fit::text(&name, limits::BRANCH)),
        "commit_sha": git.commit.map(|sha| fit::text(&sha, limits::COMMIT_SHA)),
        "metadata": (!metadata.is_empty()).then_some(metadata),
        "hardening_summary": {
            "total_input_rejected": count(|verdict| verdict.input_truncated),
            "total_rate_limited": count(was_rate_limited),
            "total_backoff_ms": verdicts().map(|it| u64::from(it.backoff_ms)).sum::<u64>(),
        },
        "adjudge": without_nulls(json!({
            "version": run.version,
            "runner": run.runner,
            "shard": run.shard,
            "group": run.group,
            "interrupted": run.interrupted,
            "evaluations": evaluations,
            "other_failures": other_failures,
        })),
    }))
}
