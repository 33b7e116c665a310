//! Whether the output is better than another text.
//!
//! Judges favour a position, so the question is asked in both orders and the output must win both.

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::{Value, json};
use tsify::Tsify;

use super::{Check, Wording, blank_output, gives_no_answer, require_text};
use crate::judge::hosted::prompt::{self, Task};
use crate::judge::hosted::reply::{self, Unusable};
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Score;
use adjudge_verdict::Verdict;

const TASK: Task = Task::new(
    "preference",
    "\
Decide which of two texts, the first or the second, better meets the criteria. Their order and \
their length are no merit. In \"winner\", answer \"first\", \"second\", or \"tie\" if neither is \
clearly better.",
);

const TIE: Score = Score::clamped(0.5);

#[derive(Debug, Deserialize, Tsify)]
pub struct PreferenceCheck {
    output: String,
    other: String,
    criteria: Vec<String>,
}

#[async_trait(?Send)]
impl Check for PreferenceCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn reference(&self) -> Option<&str> {
        Some(&self.other)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        let criteria = self.criteria.join("\n");
        require_text("list of criteria", &criteria)?;
        if gives_no_answer(&self.output) {
            return Ok(blank_output());
        }
        if self.output == self.other {
            return Ok(Assessment::overall(
                TIE,
                "It is a tie: the texts are equal.",
            ));
        }
        let [output, other, criteria] = judge.fit([&self.output, &self.other, &criteria])?;
        let hosted = judge.hosted("compare two texts")?;
        let in_order =
            |first, second| [("criteria", criteria), ("first", first), ("second", second)];
        let leading = hosted
            .ask(TASK, &in_order(output, other), schema(), &read)
            .await?;
        let trailing = hosted
            .ask(TASK, &in_order(other, output), schema(), &read)
            .await?;
        let (score, result) = match (leading.score, trailing.score) {
            (Score::ONE, Score::ZERO) => (Score::ONE, "The output won in both orders."),
            (Score::ZERO, Score::ONE) => (Score::ZERO, "The other text won in both orders."),
            _ => (TIE, "It is a tie: neither text won in both orders."),
        };
        let (first, second) = (leading.reasoning, trailing.reasoning);
        Ok(Assessment::overall(
            score,
            format!("{result}\nWith the output first: {first}\nWith the output second: {second}"),
        ))
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "other, criteria",
            score: "1 wins, 0.5 ties, 0 loses",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => "The output is not preferred over the other text.".to_owned(),
            true => "The output is preferred over the other text, but it should not be.".to_owned(),
        }
    }
}

fn schema() -> Value {
    let winner = json!({ "type": "string", "enum": ["first", "second", "tie"] });
    prompt::object(json!({ "explanation": { "type": "string" }, "winner": winner }))
}

/// The score is the first text's.
fn read(reply: &Value) -> Result<Assessment, Unusable> {
    let score = match reply["winner"]
        .as_str()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .as_str()
    {
        "first" => Score::ONE,
        "second" => Score::ZERO,
        "tie" => TIE,
        _ => return Err("it names no winner".into()),
    };
    Ok(Assessment::overall(score, reply::explanation(reply)))
}
