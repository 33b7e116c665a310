//! Whether the output gives the answer that a reference gives. It may say more.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, compare_equals, gives_no_answer, require_text};
use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::offline::correct;
use crate::judge::{Chosen, Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Verdict;

const TASK: Task = Task::new(
    "correct",
    "\
Decide whether the output gives the same answer as the reference. Take the reference as right, \
whatever you know. It may be a bare name, number or phrase, and the question, if there is one, \
says what it is the answer to. The output may say more and use other words, units or spellings. \
It is wrong if it gives another answer, offers several without choosing, denies the reference, or \
only mentions it while answering otherwise or not at all.

Scale:
1.0 it gives the reference's answer
0.8 it gives that answer, without a detail that was not asked for
0.4 it gives only a part of the answer, or does not commit to it
0.2 it gives no answer
0.0 it gives another answer, or contradicts the reference",
);

#[derive(Debug, Deserialize, Tsify)]
pub struct CorrectCheck {
    output: String,
    reference: String,
    /// By default, what the user said last in a chat, or else the eval's input.
    #[serde(default)]
    question: Option<String>,
}

#[async_trait(?Send)]
impl Check for CorrectCheck {
    fn output(&self) -> &str {
        &self.output
    }

    fn reference(&self) -> Option<&str> {
        Some(&self.reference)
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        require_text("reference", &self.reference)?;
        if let Some(question) = &self.question {
            require_text("question", question)?;
        }
        if gives_no_answer(&self.output) {
            return Ok(blank_output());
        }
        let question = self.question.as_deref().unwrap_or(judge.question());
        let mut texts = [question, &self.reference, &self.output];
        judge.fit_all(&mut texts)?;
        let [question, reference, output] = texts;
        match judge.choose()? {
            Chosen::Hosted(hosted) => {
                let texts = [
                    ("question", question),
                    ("reference", reference),
                    ("output", output),
                ];
                overall::ask(&hosted, TASK, &texts[usize::from(question.is_empty())..]).await
            }
            Chosen::Offline(models) => match compare_equals(output, reference) {
                Some(assessment) => Ok(assessment),
                None => Ok(correct::assess(&models, output, reference, question).await?),
            },
        }
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "reference",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => "The output does not give the reference's answer.".to_owned(),
            true => "The output gives the reference's answer, but it should not.".to_owned(),
        }
    }
}
