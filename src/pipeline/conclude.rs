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

/// The share that holds of the claims of all turns, as [`Verdict::share`] has it.
pub fn share(verdicts: &[Verdict], trail: &Trail) -> Option<Option<f64>> {
    // A vote that is lost leaves every claim judged.
    let is_unjudged = |it: &Verdict| it.score.is_none() || trail.unanswered && it.votes.is_none();
    if verdicts.iter().any(is_unjudged) {
        return Some(None);
    }
    // A long claim is judged in several parts.
    let claims = verdicts.iter().flat_map(|verdict| {
        (verdict.parts).chunk_by(|a, b| (a.start, &a.quote) == (b.start, &b.quote))
    });
    let (held, all) = claims.fold((0_u32, 0_u32), |(held, all), parts| {
        (held + u32::from(parts.iter().all(|it| it.pass)), all + 1)
    });
    (all > 0).then(|| Some(f64::from(held) / f64::from(all)))
}
