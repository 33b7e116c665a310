//! Whether the output is written in a described tone.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, require_text, says_nothing};
use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::offline::{self, language};
use crate::judge::{Chosen, Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::{Finding, Verdict};

const TASK: Task = Task::new(
    "tone",
    "\
Decide how well the output is written in the tone described. Judge its manner, not its facts. \
\"A and B\" needs both qualities, \"A or B\" needs either, and \"not A\" needs A to be absent. \
Plain, factual wording counts as professional and neutral. One sentence that clashes with the \
tone spoils it, however long the rest is.

Scale:
1.0 the tone is clear throughout
0.8 it fits, with nothing that clashes
0.5 only part of the description fits, or part of the output clashes
0.2 the tone is mostly absent
0.0 the tone is the opposite",
);

#[derive(Debug, Deserialize, Tsify)]
pub struct ToneCheck {
    output: String,
    tone: String,
}

#[async_trait(?Send)]
impl Check for ToneCheck {
    fn output(&self) -> &str {
        &self.output
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        require_text("tone", &self.tone)?;
        if says_nothing(&self.output) {
            return Ok(blank_output());
        }
        let [output, tone] = judge.fit([&self.output, &self.tone])?;
        match judge.choose()? {
            Chosen::Hosted(hosted) => {
                overall::ask(&hosted, TASK, &[("tone", tone), ("output", output)]).await
            }
            Chosen::Offline(models) => {
                language::require_english(&[output, tone])?;
                Ok(offline::tone::assess(&models, output, tone).await?)
            }
        }
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "tone",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => format!("The output's tone is not \"{}\".", self.tone),
            true => format!(
                "The output's tone is \"{}\", but it should not be.",
                self.tone
            ),
        }
    }

    fn finding_title(&self, _: &Finding) -> String {
        "Out of tone".to_owned()
    }
}
