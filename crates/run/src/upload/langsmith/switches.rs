//! Decides whether a test is uploaded, and where to.
//!
//! Any "no" wins over every "yes", and a key alone is not a yes: keys sit in shells for other
//! reasons.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::profile::Profile;

const HOSTED: &str = "https://api.smith.langchain.com";

/// Everything that can ask for an upload, or forbid one.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct Switches {
    /// The `LANGSMITH_` and `LANGCHAIN_` variables.
    #[tsify(type = "Record<string, string | undefined>")]
    pub env: BTreeMap<String, String>,
    /// The reporter's option.
    pub langsmith: Option<bool>,
    /// The reporter's option. A test's own `projectName` only names the experiment.
    pub project_name: Option<String>,
    /// The reporter's option.
    pub dataset_prefix: Option<String>,
    pub has_client: bool,
    pub enable_test_tracking: Option<bool>,
}

/// How to reach LangSmith without a `Client`.
#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    pub url: String,
    /// Where the paths under `/v1/platform` begin.
    pub platform_url: String,
    /// Where the paths under `/api/v2` begin.
    pub v2_url: String,
    pub headers: Vec<(String, String)>,
    /// Why no request should be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
}

/// The parts of runs that the user keeps from LangSmith.
#[derive(Clone, Copy, Debug, Default)]
pub struct Hidden {
    pub inputs: bool,
    pub outputs: bool,
    pub metadata: bool,
}

/// `.env` files leave quotes and spaces around values.
pub(super) fn tidy(value: &str) -> Option<&str> {
    Some(value.trim().trim_matches(['"', '\''])).filter(|value| !value.is_empty())
}

impl Switches {
    fn variable(&self, name: &str) -> Option<&str> {
        ["LANGSMITH", "LANGCHAIN"]
            .iter()
            .filter_map(|prefix| self.env.get(&format!("{prefix}_{name}")))
            .find_map(|value| tidy(value))
    }

    fn is(&self, name: &str, word: &str) -> bool {
        self.variable(name)
            .is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    fn forbidden(&self) -> bool {
        self.is("TEST_TRACKING", "false")
            || self.langsmith == Some(false)
            || self.enable_test_tracking == Some(false)
    }

    fn asked(&self) -> bool {
        self.langsmith == Some(true)
            || self.project_name.is_some()
            || self.dataset_prefix.is_some()
            || self.has_client
            || self.enable_test_tracking == Some(true)
            || self.traces()
    }

    /// Whether LangSmith's own `traceable` would send its steps.
    pub fn traces(&self) -> bool {
        self.is("TRACING", "true") || self.is("TRACING_V2", "true")
    }

    /// Where `traceable` would send them.
    pub fn tracing_project(&self) -> &str {
        let named = self.variable("PROJECT").or(self.variable("SESSION"));
        named.unwrap_or("default")
    }

    pub fn uploads(&self) -> bool {
        self.asked() && !self.forbidden()
    }

    /// For the summary of a run that uploaded nothing, if the user may have expected it to.
    pub fn hint(&self) -> Option<&'static str> {
        let undecided = self.variable("API_KEY").is_some() && !self.asked() && !self.forbidden();
        undecided.then_some(
            "A key is set, but nothing was uploaded. To upload, set \
             LANGSMITH_TRACING=true or give the reporter `langsmith: true`.",
        )
    }

    pub fn hidden(&self) -> Hidden {
        Hidden {
            inputs: self.is("HIDE_INPUTS", "true"),
            outputs: self.is("HIDE_OUTPUTS", "true"),
            metadata: self.is("HIDE_METADATA", "true"),
        }
    }

    /// As in LangSmith's SDK, each variable wins over its field of the profile in `config_file`.
    pub fn connection(&self, config_file: Option<&str>) -> Connection {
        let profile = Profile::read(config_file, self.variable("PROFILE"));
        let stored = |field| profile.as_ref().ok()?.get(field);
        let setting = |name, field| self.variable(name).or_else(|| stored(field));
        let url = setting("ENDPOINT", "api_url").unwrap_or(HOSTED);
        let url = url.trim_end_matches('/').to_owned();
        let key = setting("API_KEY", "api_key");
        let headers = [
            ("x-api-key", key),
            ("x-tenant-id", setting("WORKSPACE_ID", "workspace_id")),
        ]
        .into_iter()
        .filter_map(|(header, value)| Some((header.to_owned(), value?.to_owned())))
        .collect();
        let problem = if let (Err(problem), None) = (&profile, self.variable("ENDPOINT")) {
            Some(format!("{problem}. Mend it, or set LANGSMITH_ENDPOINT."))
        } else if !url.starts_with("https://") && !url.starts_with("http://") {
            Some("LANGSMITH_ENDPOINT, or the profile's api_url, must begin with https:// or http://.".into())
        } else if url == HOSTED && key.is_none() {
            Some("There is no key. Set LANGSMITH_API_KEY.".into())
        } else {
            None
        };
        let unversioned = url.strip_suffix("/v1").unwrap_or(&url);
        let site = unversioned.strip_suffix("/api").unwrap_or(unversioned);
        Connection {
            platform_url: format!("{unversioned}/v1/platform"),
            v2_url: format!("{site}/api/v2"),
            url,
            headers,
            problem,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn switches(value: Value) -> Switches {
        serde_json::from_value(value).unwrap()
    }

    #[test]
    fn each_yes_uploads_unless_there_is_a_no() {
        for yes in [
            json!({ "langsmith": true }),
            json!({ "projectName": "p" }),
            json!({ "datasetPrefix": "" }),
            json!({ "hasClient": true }),
            json!({ "enableTestTracking": true }),
            json!({ "env": { "LANGSMITH_TRACING": "true" } }),
            json!({ "env": { "LANGCHAIN_TRACING_V2": "true" } }),
        ] {
            assert!(switches(yes.clone()).uploads(), "{yes}");
            let noes: [fn(&mut Switches); 3] = [
                |s| s.langsmith = Some(false),
                |s| s.enable_test_tracking = Some(false),
                |s| {
                    drop(
                        s.env
                            .insert("LANGSMITH_TEST_TRACKING".into(), "false".into()),
                    )
                },
            ];
            for forbid in noes {
                let mut both = switches(yes.clone());
                forbid(&mut both);
                assert!(!both.uploads(), "{both:?}");
            }
        }
    }

    #[test]
    fn a_key_alone_gives_only_a_hint() {
        let key = switches(json!({ "env": { "LANGSMITH_API_KEY": "k" } }));
        assert!(!key.uploads() && key.hint().is_some());
        assert_eq!(Switches::default().hint(), None);
    }

    #[test]
    fn only_the_hosted_service_needs_a_key() {
        assert!(Switches::default().connection(None).problem.is_some());
        let env = json!({ "LANGSMITH_ENDPOINT": "\"http://localhost/api/v1/\"" });
        let own = switches(json!({ "env": env })).connection(None);
        assert_eq!(own.problem, None);
        assert_eq!(own.platform_url, "http://localhost/api/v1/platform");
        assert_eq!(own.v2_url, "http://localhost/api/v2");
    }

    #[test]
    fn a_profile_fills_in_for_the_variables() {
        let eu = "https://eu.api.smith.langchain.com";
        let profiles = json!({ "default": { "api_url": eu }, "own": { "api_key": "p" } });
        let file = json!({ "profiles": profiles }).to_string();
        let with = |env: Value, file| switches(json!({ "env": env })).connection(Some(file));
        let by_default = with(json!({ "LANGSMITH_API_KEY": "k" }), &file);
        assert_eq!(by_default.v2_url, format!("{eu}/api/v2"));
        let own = with(json!({ "LANGSMITH_PROFILE": "own" }), &file);
        assert_eq!((&*own.url, &*own.headers[0].1), (HOSTED, "p"));
        for (name, file) in [("typo", &*file), ("own", "{")] {
            let mut env = json!({ "LANGSMITH_API_KEY": "k", "LANGSMITH_PROFILE": name });
            assert!(with(env.clone(), file).problem.is_some());
            env["LANGSMITH_ENDPOINT"] = json!(eu);
            assert_eq!(with(env, file).problem, None);
        }
    }
}
