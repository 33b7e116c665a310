//! Gets one valid answer from one judge. An unusable reply is asked for once more.

use serde_json::Value;

use super::endpoint::Endpoint;
use super::exchange::{Exchange, Reply};
use super::fault::{Fault, Flaw, Kind};
use super::prompt::Prompt;
use super::reply::{self, Unusable};
use super::truncation::{self, Reading};
use crate::judge::Judge;
use crate::pipeline::assessment::Assessment;
use adjudge_verdict::{Code, Score};

/// Validates a reply's JSON object, and turns it into the check's own terms.
pub type Read<'a> = &'a dyn Fn(&Value) -> Result<Assessment, Unusable>;

pub async fn ask(
    judge: &Judge<'_>,
    endpoint: &Endpoint,
    prompt: &Prompt<'_>,
    read: Read<'_>,
) -> Result<Assessment, Fault> {
    let exchange = Exchange {
        judge,
        endpoint,
        prompt,
        needs_room: false,
    };
    let first = match once(exchange, read).await {
        Err(first) if matches!(first.kind, Kind::Unusable(_)) => first,
        result => return result,
    };
    let again = Exchange {
        prompt: &prompt.asked_again(),
        needs_room: first.kind == Kind::Unusable(Flaw::OutOfTokens),
        ..exchange
    };
    // A judge that just answered badly has not had a true outage.
    (once(again, read).await).map_err(|second| if second.is_outage() { first } else { second })
}

async fn once(exchange: Exchange<'_>, read: Read<'_>) -> Result<Assessment, Fault> {
    let reply = exchange.reply().await.map_err(Fault::lasting)?;
    // The vendors reject a long prompt; only other servers cut it.
    if exchange.endpoint.url_source.is_some() {
        require_whole_prompt(exchange, &reply).await?;
    }
    let assessment = reply.text.and_then(|text| {
        let verdict = reply::extract(&text, exchange.prompt)?;
        read(&verdict).map_err(|Unusable(why)| Fault::unusable(&why))
    });
    assessment.map_err(|fault| {
        if exchange.judge.case.has_secret {
            return fault.withholding();
        }
        // The reply may name private data that no finding points to.
        let safe = exchange
            .judge
            .storable(Assessment::overall(Score::ZERO, reply.shown));
        fault.quoting(&safe.reasoning)
    })
}

async fn require_whole_prompt(exchange: Exchange<'_>, reply: &Reply) -> Result<(), Fault> {
    let (sent, tokens) = (exchange.prompt.whole(), reply.prompt_tokens);
    let was_cut = match truncation::reading(&sent, tokens, reply.is_from_ollama) {
        Reading::Whole => false,
        Reading::Cut => true,
        Reading::Doubtful => {
            let prompt = &exchange.prompt.lengthened();
            let longer = Exchange { prompt, ..exchange }.reply().await;
            longer.map_err(Fault::lasting)?.prompt_tokens == tokens
        }
    };
    if !was_cut {
        return Ok(());
    }
    let cause = format!(
        "read only {tokens} tokens of a prompt of {} characters, so the server truncated it. Raise \
         the server's context size (for Ollama, OLLAMA_CONTEXT_LENGTH) or shorten the texts",
        sent.chars().count()
    );
    Err(Fault::permanent(Code::PromptTruncated, cause))
}
