//! A test, counted once however often it was retried.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::{AppCost, Feedback, Problem, Sample, Spent, Verdict};

/// The runner's own result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Status {
    #[default]
    Passed,
    Failed,
    Skipped,
}

/// One test, by its last attempt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Case {
    /// Distinct within a run, and the same in every run, shard and checkout.
    pub id: String,
    /// What a comparison pairs it by. Absent in records from 0.1.0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub identity: Option<Identity>,
    /// The runner's project, if it has a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub project: Option<String>,
    /// Relative to the runner's root, with forward slashes.
    pub file: String,
    /// Counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The titles of the enclosing suites, outermost first, without the names of variants.
    pub suite: Vec<String>,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
    pub status: Status,
    /// Why it failed.
    pub errors: Vec<Problem>,
    /// More than 1 if it was retried, and 0 if it never started.
    pub attempts: u32,
    /// The keys of the assertions that failed in attempts that a retry replaced.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed_earlier: Vec<String>,
    /// Over all attempts.
    pub cost: Cost,
    /// Over all attempts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub app_cost: Option<AppCost>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<String>,
    pub duration_ms: f64,
    #[serde(default, deserialize_with = "super::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub input: Option<Value>,
    #[serde(default, deserialize_with = "super::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub expected: Option<Value>,
    /// The test's `metadata`, and its row's other columns.
    #[serde(default, deserialize_with = "super::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    #[tsify(type = "unknown")]
    pub metadata: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_rate: Option<PassRate>,
    /// One for each repetition. Empty if the test recorded nothing.
    pub samples: Vec<Sample>,
}

impl Case {
    /// Sums up its samples, and keeps what still matters of the attempts that a retry replaced.
    pub fn complete(&mut self, mut superseded: Vec<Sample>) {
        (self.samples.iter_mut().chain(&mut superseded)).for_each(Sample::measure_calls);
        self.app_cost = AppCost::of(superseded.iter().chain(&self.samples));
        self.cost = Cost::of(superseded.iter().chain(&self.samples));
        let assertions = superseded.iter().flat_map(|sample| &sample.assertions);
        let failed = assertions.filter(|each| {
            each.verdict
                .as_ref()
                .is_some_and(|it| it.outcome == super::Outcome::Fail)
        });
        self.failed_earlier = Vec::from_iter(std::collections::BTreeSet::from_iter(
            failed.map(|each| each.key()),
        ));
    }

    pub fn title(&self) -> String {
        let parts = [&self.file]
            .into_iter()
            .chain(&self.suite)
            .chain([&self.name]);
        let title = parts.map(String::as_str).collect::<Vec<_>>().join(" > ");
        of_variant(&title, self.variant_name())
    }

    pub fn variant_name(&self) -> Option<&str> {
        self.variant.as_ref().map(|variant| &*variant.name)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.samples.iter().flat_map(Sample::verdicts)
    }

    pub fn low_scores(&self) -> impl Iterator<Item = &Feedback> {
        let feedback = self.samples.iter().flat_map(|sample| &sample.feedback);
        feedback.filter(|each| each.is_low())
    }
}

/// One of the prompts or models of a `describe.variants`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Variant {
    /// Nested variants are joined by " / ".
    pub name: String,
    /// The title of the suite that holds it and the others, joined in the same way.
    pub suite: String,
}

/// How a title or a key reads where it is one variant's.
pub fn of_variant(name: &str, variant: Option<&str>) -> String {
    variant.map_or_else(|| name.to_owned(), |variant| format!("{name} [{variant}]"))
}

/// Hashes of what a test was declared with, which mean something only when compared. They are
/// the same in each variant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Identity {
    /// Of its project, file and titles, with values in full and without a row's number.
    pub title: String,
    /// Of its suite and its title as written, if it has a `row`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Of its suite and its row's `id`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<String>,
    /// Of its input, or of its row if that has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// Of its row's other fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rest: Option<String>,
}

/// Tokens and their price.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct Cost {
    /// The sum over the checks or calls whose price is known.
    pub usd: f64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The number of checks or calls with an unknown price.
    pub unpriced: u32,
}

impl Cost {
    pub fn of<'a>(samples: impl IntoIterator<Item = &'a Sample>) -> Self {
        let spending = |sample: &'a Sample| {
            let on_errors = sample.assertions.iter().filter_map(|each| each.spent);
            sample
                .verdicts()
                .filter_map(Verdict::spent)
                .chain(on_errors)
        };
        samples.into_iter().flat_map(spending).map(Self::from).sum()
    }
}

impl From<Spent> for Cost {
    fn from(Spent { usage, cost_usd }: Spent) -> Self {
        Self {
            usd: cost_usd.unwrap_or_default(),
            input_tokens: usage.input_tokens.into(),
            output_tokens: usage.output_tokens.into(),
            unpriced: cost_usd.is_none().into(),
        }
    }
}

impl std::iter::Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |total, cost| Self {
            usd: total.usd + cost.usd,
            input_tokens: total.input_tokens.saturating_add(cost.input_tokens),
            output_tokens: total.output_tokens.saturating_add(cost.output_tokens),
            unpriced: total.unpriced.saturating_add(cost.unpriced),
        })
    }
}

/// How many of a repeated test's samples passed. Inconclusive ones count on neither side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub struct PassRate {
    pub passed: u32,
    pub failed: u32,
    pub inconclusive: u32,
    /// The share that had to pass.
    pub minimum: f64,
}
