//! Lists every key that the user has set, used or not, so that none is ever shown.

use std::sync::LazyLock;

use serde_json::Value;

use super::anthropic::ANTHROPIC;
use super::endpoint::Protocol;
use super::openai::OPENAI;
use crate::host::Host;
use crate::pii::secret_names::names_a_credential;

static PROTOCOLS: [&Protocol; 2] = [&OPENAI, &ANTHROPIC];

/// Keys of the services that records are sent to. A reporter puts its `apiKey` in the last.
const DESTINATION_KEYS: [&str; 4] = [
    "LANGSMITH_API_KEY",
    "LANGCHAIN_API_KEY",
    "LLMASSERT_API_KEY",
    "ADJUDGE_DASHBOARD_KEY",
];

static KEY_VARIABLES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let [first, second] = PROTOCOLS.map(|protocol| protocol.key_variables);
    [&DESTINATION_KEYS, first, second].concat()
});

static URL_VARIABLES: [&str; 2] = [PROTOCOLS[0].url_variable, PROTOCOLS[1].url_variable];

/// Reads the raw layers, because the error about an invalid configuration is redacted too.
pub fn secrets<'a>(layers: impl IntoIterator<Item = &'a Value>, host: &dyn Host) -> Vec<String> {
    let mut secrets = host.env_values(&KEY_VARIABLES);
    let mut urls = host.env_values(&URL_VARIABLES);
    for layer in layers {
        let option = |name| Some(layer.get(name)?.as_str()?.to_owned());
        for protocol in PROTOCOLS {
            secrets.extend(option(protocol.key_option));
            urls.extend(option(protocol.url_option));
        }
        let headers = layer["headers"].as_object().into_iter().flatten();
        secrets.extend(headers.filter_map(|(name, value)| {
            let word = last_word(value.as_str()?)?;
            (names_a_credential(name) || looks_like_token(word)).then(|| word.to_owned())
        }));
    }
    for url in urls {
        let parts = url.split(['?', '&', '=', '/']).skip(3);
        secrets.extend(
            parts
                .filter(|part| looks_like_token(part))
                .map(str::to_owned),
        );
    }
    secrets
}

pub fn credentials_in(headers: &[(String, String)]) -> impl Iterator<Item = String> {
    let credentials = headers.iter().filter(|(name, _)| names_a_credential(name));
    credentials.filter_map(|(_, value)| last_word(value).map(str::to_owned))
}

/// It leaves out a scheme such as "Bearer".
fn last_word(header: &str) -> Option<&str> {
    header.split_whitespace().last()
}

pub fn looks_like_token(part: &str) -> bool {
    part.len() >= 20 && part.contains(|c: char| c.is_ascii_digit())
}
