//! A question in the user's own words, for `JudgeClient`. Both prompts are sent as written.

use async_trait::async_trait;
use serde::Deserialize;
use tsify::Tsify;

use super::{Check, Wording};
use crate::pipeline::assessment::Assessment;

use crate::judge::hosted::overall;
use crate::judge::hosted::prompt::Prompt;
use crate::judge::{Halt, Judge};
use adjudge_verdict::Verdict;

#[derive(Debug, Deserialize, Tsify)]
pub struct PromptCheck {
    output: String,
    system: String,
}

#[async_trait(?Send)]
impl Check for PromptCheck {
    fn output(&self) -> &str {
        &self.output
    }

    async fn assess(&self, judge: &Judge<'_>) -> Result<Assessment, Halt> {
        let [user, system] = judge.fit([&self.output, &self.system])?;
        let hosted = judge.hosted("follow a prompt")?;
        let prompt = Prompt {
            system: system.to_owned(),
            user: user.to_owned(),
            schema: overall::schema(),
            texts: vec![user],
            parts: 0,
        };
        let texts = [("system", system), ("user", user)];
        hosted
            .ask_with(&hosted.question("prompt", &texts), &prompt, &overall::read)
            .await
    }

    fn wording(&self) -> Wording {
        Wording {
            argument: "",
            score: "",
        }
    }

    fn headline(&self, verdict: &Verdict) -> String {
        verdict.reasoning.clone()
    }
}
