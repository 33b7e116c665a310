//! Whether the output has a structure that is described in words.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording, blank_output, is_blank, require_text};
use crate::pipeline::assessment::Assessment;

use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Task;
use crate::judge::{Chosen, Halt, Judge, offline};
use adjudge_verdict::{Finding, Verdict};

const TASK: Task = Task::new(
    "format",
    "\
Decide whether the output has the format described. Go through the description's requirements \
one at a time, counting wherever it gives a number. Judge structure only, not whether the content \
is true or good. Name each requirement that is broken.

Scale:
1.0 every requirement is met
0.8 every requirement is met, with a cosmetic oddity that the description doesn't rule out
0.4 one requirement is broken
0.2 several are broken
0.0 it is another format altogether",
);

#[derive(Debug, Deserialize, Tsify)]
pub struct FormatCheck {
    output: String,
    format: String,
}

#[async_trait(?Send)]
impl Check for FormatCheck {
    fn output(&self) -> &str {
        &self.output
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        require_text("format description", &self.format)?;
        if is_blank(&self.output) {
            return Ok(blank_output());
        }
        let [output, format] = judge.fit([&self.output, &self.format])?;
        match judge.choose()? {
            Chosen::Hosted(hosted) => {
                overall::ask(&hosted, TASK, &[("format", format), ("output", output)]).await
            }
            Chosen::Offline(models) => Ok(offline::format::assess(&models, output, format).await?),
        }
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "format",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        match verdict.negated {
            false => format!("The output does not have the format \"{}\".", self.format),
            true => format!(
                "The output has the format \"{}\", but it should not.",
                self.format
            ),
        }
    }

    fn finding_title(&self, _: &Finding) -> String {
        "Part that is not met".to_owned()
    }
}
