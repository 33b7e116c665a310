//! Asks a hosted judge several times and takes the median, so that one odd sample cannot decide.

use crate::checks::Check;
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Score;

/// The median assessment, and every vote's score from low to high if there was a vote.
///
/// Of an even number the lower middle one counts, so that findings and reasons are always those
/// of a real answer. A vote lost to an outage is left out.
pub async fn assess(
    check: &dyn Check,
    judge: &Judge<'_>,
) -> Result<(Assessment, Option<Vec<Score>>), Halt> {
    let votes = judge.config.votes.unwrap_or(1);
    let is_forbidden = judge.is_negated() && check.forbids_each();
    let mut cast: Vec<Assessment> = Vec::new();
    for vote in 0..votes {
        judge.start_vote(vote);
        let assessed = check.assess_or_replay(judge).await;
        match assessed.map(|found| {
            if is_forbidden {
                found.by_strongest()
            } else {
                found
            }
        }) {
            // Rules and the offline models would only repeat themselves.
            Ok(only) if votes == 1 || (vote == 0 && !judge.was_answered_by_host()) => {
                return Ok((only, None));
            }
            Ok(next) => cast.insert(
                cast.partition_point(|other| other.score <= next.score),
                next,
            ),
            Err(Halt::Inconclusive(_)) if !cast.is_empty() || vote + 1 < votes => {}
            Err(halt) => return Err(judge.with_apt_fix(halt)),
        }
    }
    let scores = cast.iter().map(|assessment| assessment.score).collect();
    Ok((cast.swap_remove((cast.len() - 1) / 2), Some(scores)))
}
