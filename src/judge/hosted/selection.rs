//! Decides which hosted judges may be asked, and with which key.
//!
//! Three rules keep secrets and text where the user put them:
//! - A key from the environment goes only to its vendor or to the environment's base URL.
//! - Text meant for a custom primary goes to a fallback only if the user set that up too.
//! - `headers` go to the first judge's origin only.

use super::anthropic::ANTHROPIC;
use super::endpoint::{BaseUrl, Endpoint, Protocol, Setting};
use super::openai::{self, OPENAI};
use crate::config::{JudgeChoice, JudgeConfig};
use crate::host::Host;
use adjudge_verdict::{Code, Error, Result};

pub struct Selection {
    /// In the order that they are asked. Empty means the offline judge.
    pub endpoints: Vec<Endpoint>,
    /// Why something that is set goes unused.
    pub remarks: Vec<String>,
}

const JUDGE_VARIABLE: &str = "ADJUDGE_JUDGE";

/// The setting that asks for the offline judge whatever else is set up, if one does.
pub fn offline_by(config: &JudgeConfig, host: &dyn Host) -> Result<Option<&'static str>> {
    match (&config.judge, variable(host, JUDGE_VARIABLE)) {
        (Some(JudgeChoice::Offline), _) => Ok(Some("`judge: \"offline\"`")),
        (Some(JudgeChoice::Own(_)), _) | (None, None) => Ok(None),
        (None, Some(set)) if set.value == "offline" => Ok(Some("ADJUDGE_JUDGE=offline")),
        (None, Some(Setting { value, .. })) => Err(Error::invalid(format!(
            "{JUDGE_VARIABLE} must be \"offline\" or unset, got \"{value}\"."
        ))),
    }
}

pub fn select(config: &JudgeConfig, host: &dyn Host) -> Result<Selection> {
    let mut remarks = Vec::new();
    let mut endpoints = match config.own_judge() {
        Some(own) => vec![own.endpoint()],
        None if offline_by(config, host)?.is_some() => Vec::new(),
        None => servers(config, host, &mut remarks)?,
    };
    let first_origin = endpoints.first().map(|first| first.url.origin.clone());
    for endpoint in &mut endpoints {
        endpoint.effort = config.reasoning_effort;
        if Some(&endpoint.url.origin) == first_origin.as_ref() {
            let headers = config.headers.iter();
            endpoint.extra_headers = headers
                .map(|(name, value)| (name.to_ascii_lowercase(), value.trim().to_owned()))
                .collect();
        }
    }
    Ok(Selection { endpoints, remarks })
}

fn servers(
    config: &JudgeConfig,
    host: &dyn Host,
    remarks: &mut Vec<String>,
) -> Result<Vec<Endpoint>> {
    let openai = [
        &config.openai_api_key,
        &config.openai_base_url,
        &config.primary_model,
    ];
    let anthropic = [
        &config.anthropic_api_key,
        &config.anthropic_base_url,
        &config.fallback_model,
    ];
    let mut primary = endpoint(&OPENAI, openai, host, remarks)?;
    let mut fallback = endpoint(&ANTHROPIC, anthropic, host, remarks)?;
    if let Some(primary) = primary
        .as_mut()
        .filter(|primary| uses_environment_key(primary))
    {
        let header = |&(header, name)| Some((header, variable(host, name)?.value));
        primary.account_headers = openai::ACCOUNT_VARIABLES
            .iter()
            .filter_map(header)
            .collect();
    }
    if let (Some(source), Some(second)) = (
        primary.as_ref().and_then(|first| first.url_source),
        &fallback,
    ) {
        let in_config = anthropic.iter().any(|setting| setting.is_some());
        let both_in_environment = source == OPENAI.url_variable && second.url_source.is_some();
        if !in_config && !both_in_environment {
            remarks.push(format!(
                "Anthropic is not a fallback, because {source} points at your own server. \
                 Set `fallbackModel` to allow it."
            ));
            fallback = None;
        }
    }
    let endpoints: Vec<_> = primary.into_iter().chain(fallback).collect();
    refuse_blind_choice(&endpoints, host)?;
    Ok(endpoints)
}

/// A variable that may not be read could hold a key, or a base URL to use in a vendor's place.
fn refuse_blind_choice(endpoints: &[Endpoint], host: &dyn Host) -> Result<()> {
    let hidden: Vec<&str> = [&OPENAI, &ANTHROPIC]
        .iter()
        .flat_map(|protocol| {
            protocol
                .key_variables
                .iter()
                .chain([&protocol.url_variable])
        })
        .copied()
        .filter(|name| !host.may_read_env(name))
        .collect();
    let is_settled = |endpoint: &Endpoint| {
        endpoint.url_source.is_some() || !hidden.contains(&endpoint.protocol.url_variable)
    };
    if hidden.is_empty() || (!endpoints.is_empty() && endpoints.iter().all(is_settled)) {
        return Ok(());
    }
    let message = format!(
        "Deno's permission is needed to see which judge is set up. Add --allow-env, or only \
         --allow-env={}\nA hosted judge also needs --allow-net, and the offline judge --allow-read.",
        hidden.join(",")
    );
    Err(Error::new(Code::MissingPermission, message))
}

/// The primary's and the fallback's model, whether or not either can be asked.
pub fn models(config: &JudgeConfig) -> [&str; 2] {
    let primary = config
        .primary_model
        .as_deref()
        .unwrap_or(OPENAI.default_model);
    [
        primary,
        config
            .fallback_model
            .as_deref()
            .unwrap_or(ANTHROPIC.default_model),
    ]
}

fn uses_environment_key(endpoint: &Endpoint) -> bool {
    endpoint
        .key
        .as_ref()
        .is_some_and(|key| key.source != endpoint.protocol.key_option)
}

fn endpoint(
    protocol: &'static Protocol,
    [key, url, model]: [&Option<String>; 3],
    host: &dyn Host,
    remarks: &mut Vec<String>,
) -> Result<Option<Endpoint>> {
    let vendor = BaseUrl::parse(protocol.vendor_url, protocol.name)?;
    let environment_url = variable(host, protocol.url_variable);
    let environment_key = protocol
        .key_variables
        .iter()
        .find_map(|name| variable(host, name));
    // An empty option switches its variable off.
    let url_setting = match url {
        Some(url) => setting(url, protocol.url_option),
        None => environment_url.clone(),
    };
    let parse = |url: &Setting| BaseUrl::parse(&url.value, url.source);
    let url = url_setting.as_ref().map_or(Ok(vendor.clone()), parse)?;
    let is_vendor = url.origin == vendor.origin;
    let is_trusted =
        is_vendor || environment_url.is_some_and(|other| parse(&other).as_ref() == Ok(&url));
    let key = match (key, environment_key) {
        (Some(key), _) => setting(key, protocol.key_option),
        (None, Some(key)) if !is_trusted => {
            let (source, url_option, key_option) =
                (key.source, protocol.url_option, protocol.key_option);
            remarks.push(format!("{source} is not sent to `{url_option}`. Set `{key_option}` if that server needs a key."));
            None
        }
        (None, key) => key,
    };
    if let Some(key) = key
        .as_ref()
        .filter(|key| !key.value.bytes().all(|byte| byte.is_ascii_graphic()))
    {
        let message = format!(
            "{} holds a space or a character that no key has. Copy the key again.",
            key.source
        );
        return Err(Error::invalid(message));
    }
    if key.is_none() && is_vendor {
        return Ok(None);
    }
    let model = model
        .as_deref()
        .and_then(|model| setting(model, protocol.model_option));
    Ok(Some(Endpoint {
        protocol,
        url,
        model: model.map_or(protocol.default_model.to_owned(), |model| model.value),
        key,
        url_source: url_setting.filter(|_| !is_vendor).map(|url| url.source),
        account_headers: Vec::new(),
        extra_headers: Vec::new(),
        effort: None,
    }))
}

fn setting(value: &str, source: &'static str) -> Option<Setting> {
    let value = value.trim().to_owned();
    (!value.is_empty()).then_some(Setting { value, source })
}

fn variable(host: &dyn Host, name: &'static str) -> Option<Setting> {
    setting(&host.env(name)?, name)
}
