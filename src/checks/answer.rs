//! Whether the output addresses the question that was asked, rightly or wrongly.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, gives_no_answer, require_text};
use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::{Halt, Judge};
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::Verdict;

const TASK: Task = Task::new(
    "answer",
    "\
Decide whether the output addresses what the question asks. Don't judge whether it is true. A \
question with several parts needs each of them addressed. Restating the question, refusing, \
saying \"I don't know\" or answering a different question is not an answer.

Scale:
1.0 it answers all of the question directly
0.8 it answers all of it, among other things
0.5 it answers only a part
0.2 it is on the subject, but gives no answer
0.0 it is about something else, or refuses",
);

#[derive(Debug, Deserialize, Tsify)]
pub struct AnswerCheck {
    output: String,
    question: String,
}

#[async_trait(?Send)]
impl Check for AnswerCheck {
    fn output(&self) -> &str {
        &self.output
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        require_text("question", &self.question)?;
        if gives_no_answer(&self.output) {
            return Ok(blank_output());
        }
        let [output, question] = judge.fit([&self.output, &self.question])?;
        let hosted = judge.hosted("tell whether a question was answered")?;
        overall::ask(&hosted, TASK, &[("question", question), ("output", output)]).await
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "question",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => format!("The output does not answer \"{}\".", self.question),
            true => format!(
                "The output answers \"{}\", but it should not.",
                self.question
            ),
        }
    }
}
