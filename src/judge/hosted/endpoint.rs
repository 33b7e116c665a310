//! One hosted judge: its protocol, address, model and key.

use super::dialect::Dialect;
use super::fault::Fault;
use super::prompt::Prompt;
use crate::judge::digest::digest;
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
    pub body: fn(&str, &Prompt, Dialect) -> Value,
    pub usage: fn(&Value) -> Option<Usage>,
    /// The text of a reply, or why it has none.
    pub text: fn(&Value) -> Result<String, Fault>,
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

    /// Tells apart judges that may answer differently.
    pub fn identity(&self) -> String {
        digest(&[&self.request_url(), &self.model])
    }

    /// The user's own judge needs none from us.
    pub fn has_credentials(&self) -> bool {
        self.key.is_some() || self.protocol.is_users_own()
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
