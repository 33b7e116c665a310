//! Says which judge would be used and why, and tries it once.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Value, json};
use tsify::Tsify;

use super::hosted::endpoint::Endpoint;
use super::hosted::selection;
use super::{HOW_TO_HOST, Memory};
use crate::checks;
use crate::config::JudgeConfig;
use crate::host::Host;
use crate::pipeline::evaluate::{Evaluation, evaluate};
use crate::pipeline::message;
use crate::pipeline::request::Request;
use adjudge_verdict::Result;

#[derive(Debug, Serialize, Tsify)]
pub struct Diagnosis {
    pub healthy: bool,
    pub report: String,
}

/// Describes the judges that the environment and `config` select.
pub fn set_up(config: Value, host: &dyn Host) -> Result<String> {
    let config = JudgeConfig::from_layers(&[config])?;
    let selection = selection::select(&config, host)?;
    let mut text = String::new();
    for (role, endpoint) in ["Judge", "Fallback"].iter().zip(&selection.endpoints) {
        let _ = writeln!(
            text,
            "{role:<9} {}\n{:<9} {}",
            address(endpoint),
            "Why",
            why(endpoint)
        );
    }
    if selection.endpoints.is_empty() {
        let _ = writeln!(text, "Judge     offline: small models on this machine");
        let _ = match selection::offline_by(&config, host)? {
            Some(setting) => writeln!(text, "Why       {setting} is set."),
            None => writeln!(text, "Why       No key or base URL is set. {HOW_TO_HOST}"),
        };
    }
    for remark in &selection.remarks {
        let _ = writeln!(text, "Note      {remark}");
    }
    Ok(message::printable(text.trim_end()))
}

fn address(endpoint: &Endpoint) -> String {
    format!(
        "{} at {} ({} protocol)",
        endpoint.model, endpoint.url.origin, endpoint.protocol.name
    )
}

fn why(endpoint: &Endpoint) -> String {
    match (
        endpoint.url_source,
        endpoint.key.as_ref().map(|key| key.source),
    ) {
        (Some(url), Some(key)) => format!("{url} and {key} are set."),
        (Some(url), None) => format!("{url} is set with no key, as for a local server."),
        (None, key) => format!("{} is set.", key.unwrap_or_default()),
    }
}

/// Runs one real check. Healthy means that the first-choice judge answered it.
pub async fn trial(config: Value, host: &dyn Host, memory: &Memory) -> Diagnosis {
    let check = [
        ("kind", "semanticMatch"),
        ("output", "The shop opens at nine every morning."),
        ("reference", "Each morning, the store opens at nine."),
    ];
    let request = Request {
        matcher: "toSemanticMatch".to_owned(),
        check: check
            .iter()
            .map(|&(name, value)| (name.to_owned(), value.into()))
            .collect(),
        options: json!({ "config": { "cache": false } }),
        configs: vec![config],
        negated: false,
        remote: None,
        forms: Default::default(),
        implicit: false,
        input: None,
        sample: 0,
        failed: None,
        langsmith: false,
    };
    let (healthy, result) =
        match evaluate(request, checks::any, host, memory).await {
            Err(error) => (false, format!("failed. {}", error.message)),
            Ok(Evaluation {
                verdict, warnings, ..
            }) => match verdict.score {
                None => (false, format!("inconclusive. {}", verdict.reasoning)),
                Some(score) => {
                    let (judge, ms) = (&verdict.judge, verdict.latency_ms);
                    let mut lines = vec![format!(
                        "{judge} answered in {ms} ms, scoring a plain paraphrase {score:.2}."
                    )];
                    lines.extend((!verdict.pass).then(|| {
                        "That is too low: this model may be too weak to judge.".to_owned()
                    }));
                    lines.extend(
                        verdict
                            .fallback_used
                            .then(|| "The first judge did not answer.".to_owned()),
                    );
                    lines.extend(warnings);
                    (!verdict.fallback_used, lines.join("\n          "))
                }
            },
        };
    Diagnosis {
        healthy,
        report: message::printable(&format!("Trial     {result}")),
    }
}
