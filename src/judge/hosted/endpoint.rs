//! One hosted judge: its protocol, address, model and key.

use super::dialect::Dialect;
use super::fault::Fault;
use super::prompt::Prompt;
use crate::config::Effort;
use crate::judge::digest::digest;
use crate::pii::secret_names::names_a_credential;
use adjudge_verdict::Usage;
use adjudge_verdict::{Error, Result};
use serde_json::Value;

/// How to talk to one vendor, and to the servers that imitate it.
pub struct Protocol {
    pub name: &'static str,
    pub vendor_url: &'static str,
    pub default_model: &'static str,
    pub key_variables: &'static [&'static str],
    pub url_variable: &'static str,
    pub key_option: &'static str,
    pub url_option: &'static str,
    pub model_option: &'static str,
    /// The path that requests go to, given the base URL's own.
    pub path: fn(&str) -> String,
    pub headers: fn(&Endpoint) -> Vec<(&'static str, String)>,
    /// The dialect to try first with a model.
    pub dialect: fn(&str, Option<Effort>) -> Dialect,
    /// The last argument is the reply's limit in tokens.
    pub body: fn(&Endpoint, &Prompt, Dialect, u32) -> Value,
    pub usage: fn(&Value) -> Option<Usage>,
    pub text: fn(&Value) -> String,
    /// Why that text must not be used, if the reply says so.
    pub flaw: fn(&Value) -> Option<Fault>,
}

impl Protocol {
    pub fn is_users_own(&self) -> bool {
        self.vendor_url.is_empty()
    }
}

pub struct Endpoint {
    pub protocol: &'static Protocol,
    pub url: BaseUrl,
    pub model: String,
    pub key: Option<Setting>,
    /// The option or variable that set the URL. None for the vendor's own.
    pub url_source: Option<&'static str>,
    /// Headers that go with a key from the environment.
    pub account_headers: Vec<(&'static str, String)>,
    /// The user's `headers`, with names in lower case, if they are meant for this judge.
    pub extra_headers: Vec<(String, String)>,
    pub effort: Option<Effort>,
}

/// A value, and the option or variable that gave it.
#[derive(Clone)]
pub struct Setting {
    pub value: String,
    pub source: &'static str,
}

impl Endpoint {
    pub fn request_url(&self) -> String {
        let BaseUrl {
            origin,
            path,
            query,
        } = &self.url;
        format!("{origin}{}{query}", (self.protocol.path)(path))
    }

    /// The user's own replace ours of the same name.
    pub fn headers(&self) -> Vec<(String, String)> {
        let mut ours = (self.protocol.headers)(self);
        ours.push(("content-type", "application/json".to_owned()));
        ours.retain(|(name, _)| self.extra_headers.iter().all(|(other, _)| other != name));
        let ours = ours
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value));
        ours.chain(self.extra_headers.iter().cloned()).collect()
    }

    /// The header that carries the key. Azure has a name of its own for one, but takes a token,
    /// such as Entra's, as everyone else takes a key.
    pub fn key_header(&self, on_azure: &'static str) -> Option<(&'static str, String)> {
        const AZURE: [&str; 4] = [".azure.com", ".azure.us", ".azure.cn", ".azure-api.net"];
        let Setting { value, source } = self.key.as_ref()?;
        let is_token = source.ends_with("_TOKEN")
            || (value.starts_with("eyJ") && value.split('.').count() == 3);
        let is_azure = AZURE.iter().any(|domain| self.url.host().ends_with(domain));
        Some(match is_azure && !is_token {
            true => (on_azure, value.clone()),
            false => ("authorization", format!("Bearer {value}")),
        })
    }

    /// Tells judges apart.
    pub fn identity(&self) -> String {
        digest(&[&self.request_url(), &self.model])
    }

    /// Tells apart the ways of asking a judge, too. A gateway may pick its model by a header.
    pub fn manner(&self) -> String {
        let identity = self.identity();
        let mut texts = vec![identity.as_str(), self.effort.map_or("", Effort::name)];
        for (name, value) in &self.extra_headers {
            if !names_a_credential(name) {
                texts.extend([name.as_str(), value]);
            }
        }
        digest(&texts)
    }

    /// Whether the user gave it a URL or an id.
    pub fn is_named(&self) -> bool {
        self.url_source.is_some() && !(self.protocol.is_users_own() && self.url.path.is_empty())
    }

    pub fn is_vendors_default(&self) -> bool {
        self.url_source.is_none() && self.model == self.protocol.default_model
    }

    /// The user's own judge needs none from us.
    pub fn has_credentials(&self) -> bool {
        let mut headers = self.extra_headers.iter();
        self.key.is_some()
            || self.protocol.is_users_own()
            || headers.any(|(name, value)| names_a_credential(name) && !value.is_empty())
    }
}

/// Messages show only the origin, since gateways put secrets in the path and the query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BaseUrl {
    pub origin: String,
    pub path: String,
    pub query: String,
}

impl BaseUrl {
    fn host(&self) -> &str {
        let address = self.origin.rsplit('/').next().unwrap_or_default();
        let port = address.rfind(':').filter(|_| !address.ends_with(']'));
        address[..port.unwrap_or(address.len())].trim_end_matches('.')
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host();
        let is_numeric = host
            .bytes()
            .all(|byte| byte == b'.' || byte.is_ascii_digit());
        matches!(host, "localhost" | "[::1]" | "[::]" | "0.0.0.0")
            || host.ends_with(".localhost")
            || host.starts_with("[::ffff:127.")
            || (host.starts_with("127.") && is_numeric)
    }

    pub fn parse(text: &str, source: &str) -> Result<Self> {
        let invalid = |problem: &str| Error::invalid(format!("{source} {problem}."));
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        let rest = rest.split('#').next().unwrap_or_default();
        let (rest, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
        let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let origin = format!("{scheme}://{host}").to_ascii_lowercase();
        let is_http = origin.starts_with("http://") || origin.starts_with("https://");
        if !is_http || host.is_empty() || text.contains(char::is_whitespace) {
            return Err(invalid(
                "must be a URL that starts with http:// or https://",
            ));
        }
        if host.contains('@') {
            return Err(invalid(
                "must not hold a user name or password. Give the key as the API key",
            ));
        }
        Ok(Self {
            origin,
            path: path.trim_end_matches('/').to_owned(),
            query: query.to_owned(),
        })
    }
}
