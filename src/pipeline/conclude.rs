//! Fills in a verdict from the judge's trail, the threshold and the assessment.

use adjudge_verdict::{Outcome, Score, Verdict};

use super::assessment::Assessment;
use super::threshold::Threshold;
use crate::judge::Trail;

/// It is inconclusive until it is given a [`score`].
pub fn unscored(threshold: Threshold, negated: bool, trail: &Trail, latency_ms: f64) -> Verdict {
    Verdict {
        outcome: Outcome::Inconclusive,
        negated,
        threshold: threshold.value(),
        threshold_source: threshold.source.name().to_owned(),
        judge: trail.judge_name(),
        cached: trail.is_replayed(),
        latency_ms: latency_ms.round() as u32,
        usage: trail.usage,
        cost_usd: trail.cost_usd,
        fallback_used: trail.fallback_used,
        failure_reason: trail.failure_reason.map(|reason| reason.name().to_owned()),
        backoff_ms: trail.backoff_ms.round() as u32,
        input_truncated: trail.input_truncated,
        ..Verdict::default()
    }
}

pub fn score(
    verdict: &mut Verdict,
    assessment: &Assessment,
    votes: Option<Vec<Score>>,
    threshold: Threshold,
) {
    verdict.pass = !assessment.is_blank && threshold.is_met_by(assessment) != verdict.negated;
    verdict.outcome = match verdict.pass {
        true => Outcome::Pass,
        false => Outcome::Fail,
    };
    verdict.score = Some(assessment.score.get());
    verdict.no_claims = assessment.has_no_claims.then_some(true);
    verdict.edits = assessment.edits.map(|edits| edits as u32);
    let spread =
        |votes: &[Score]| Some(Score::clamped(votes.last()?.get() - votes.first()?.get()).get());
    verdict.disagreement = votes.as_deref().and_then(spread);
    verdict.votes = votes.map(|votes| votes.into_iter().map(Score::get).collect());
}
