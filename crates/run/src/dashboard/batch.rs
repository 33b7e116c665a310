//! Turns an accepted upload into rows: redacted, without what is stored already, and counted.
//!
//! Our reporter says where in its run each item stands. That place, and not the batch, is what is
//! stored once, so a file replayed after the upload, or a batch resent in halves, adds nothing
//! twice. Without it, two equal evaluations may both be real, so both are kept.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::redact::{self, Redact};
use super::validate::{self, Issue};
use super::wire::Evaluation;
use super::{Cases, Counts, StoredParts, cases, parts};
use crate::digest::digest;
use crate::record::{Case, Run};
use crate::upload::ingest::fit;
use adjudge_verdict::Result;

pub struct Batch {
    project_slug: String,
    head: Run,
    first: Option<u32>,
    expected: Option<u32>,
    items: Items,
}

/// Each is beside its test's hash.
enum Items {
    Cases(Vec<(String, Case)>),
    Evaluations(Vec<(String, Evaluation)>),
}

/// The query of an uploaded record. Without `first` and `total`, the record is whole.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct RecordRange {
    #[tsify(optional)]
    pub project_slug: Option<String>,
    #[tsify(optional)]
    pub first: Option<String>,
    #[tsify(optional)]
    pub total: Option<String>,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct BatchInfo {
    pub project_slug: String,
    pub id: String,
    pub started_at: String,
    /// The day on which it started, in UTC.
    pub day: String,
    /// Empty if there is none.
    pub branch: String,
    pub checks_only: bool,
    /// Its shard, or 0.
    pub slot: u32,
    /// The same for all shards that may be of one run.
    pub lineage: Option<String>,
    /// The record without its cases, as JSON.
    pub head: String,
    /// The place of its first item in its part, and the number of items in that part.
    pub first: Option<u32>,
    pub expected: Option<u32>,
    pub count: usize,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Rows {
    pub items: Vec<ItemRow>,
    pub counts: Counts,
}

#[derive(Debug, Serialize, Tsify)]
#[tsify(missing_as_null)]
pub struct ItemRow {
    /// The hash of its test.
    pub test: String,
    pub position: Option<u32>,
    pub json: String,
}

impl Batch {
    /// Reads LLMAssert's format.
    pub fn of_checks(json: &str) -> Result<Self, Vec<Issue>> {
        let payload = validate::checks(json)?;
        let (head, first) = (payload.head(), validate::first_position(&payload));
        let hashed = |it: Evaluation| (digest(&it.test_identity()), it);
        Ok(Self {
            project_slug: payload.project_slug,
            head,
            first,
            expected: payload.run.adjudge.evaluations,
            items: Items::Evaluations(payload.evaluations.into_iter().map(hashed).collect()),
        })
    }

    pub fn of_record(json: &str, range: RecordRange) -> Result<Self, Vec<Issue>> {
        let (mut head, first, total) = validate::record(json, &range)?;
        let cases = std::mem::take(&mut head.cases).into_iter();
        Ok(Self {
            project_slug: range.project_slug.unwrap_or_default(),
            head,
            first: Some(first),
            expected: Some(total),
            items: Items::Cases(cases.map(|it| (digest(&it.id), it)).collect()),
        })
    }

    /// The slow step, which needs no database. Call it before any other.
    pub fn redact(&mut self, redact: Redact) -> Result<()> {
        redact::head(&mut self.head, redact)?;
        match &mut self.items {
            Items::Cases(all) => (all.iter_mut()).try_for_each(|(_, it)| redact::case(it, redact)),
            Items::Evaluations(all) => {
                (all.iter_mut()).try_for_each(|(_, it)| redact::evaluation(it, redact))
            }
        }
    }

    pub fn info(&self) -> BatchInfo {
        let head = &self.head;
        let branch = head.git.as_ref().and_then(|git| git.branch.clone());
        let (checks_only, count) = match &self.items {
            Items::Cases(all) => (false, all.len()),
            Items::Evaluations(all) => (true, all.len()),
        };
        let lineage = |key| digest(&fit::json(&(key, &branch, checks_only)));
        BatchInfo {
            project_slug: self.project_slug.clone(),
            id: head.id.clone(),
            started_at: head.started_at.clone(),
            day: head.started_at.chars().take(10).collect(),
            lineage: head.shard_key().map(lineage),
            branch: branch.unwrap_or_default(),
            checks_only,
            slot: head.shard.map_or(0, |shard| shard.index),
            head: fit::json(head),
            first: self.first,
            expected: self.expected,
            count,
        }
    }

    /// The run that this shard belongs to, among those of its lineage, newest first.
    pub fn place(&self, runs: &[StoredParts]) -> Result<Option<u32>> {
        parts::place(&self.head, runs)
    }

    /// Whether it tells of an error that the stored head of its part lacks, as when a teardown
    /// failed after the upload. An older copy of the record therefore undoes nothing.
    pub fn amends(&self, stored_head: &str) -> Result<bool> {
        let stored: Run = cases::read(stored_head)?;
        Ok(self.head.errors.len() > stored.errors.len())
    }

    /// Empties the batch. `stored` are the positions that its part has already.
    pub fn rows(&mut self, stored: &BTreeSet<u32>) -> Rows {
        let (mut items, mut cases) = (Vec::new(), Cases::default());
        let mut next = self.first;
        let mut is_added = |test: &str, json: String| {
            let position = next;
            next = next.map(|it| it.saturating_add(1));
            let is_new = position.is_none_or(|it| !stored.contains(&it));
            let test = test.into();
            items.extend(is_new.then_some(ItemRow {
                test,
                position,
                json,
            }));
            is_new
        };
        match &mut self.items {
            Items::Cases(all) => {
                for (test, case) in all.drain(..) {
                    if is_added(&test, fit::json(&case)) {
                        cases.add_case(&test, case);
                    }
                }
            }
            Items::Evaluations(all) => {
                for (test, evaluation) in all.drain(..) {
                    if is_added(&test, fit::json(&evaluation)) {
                        cases.add_evaluation(&test, evaluation);
                    }
                }
            }
        }
        let counts = cases.counts();
        Rows { items, counts }
    }
}
