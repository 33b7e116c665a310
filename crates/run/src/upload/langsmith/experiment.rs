//! Names a test's dataset and experiment.
//!
//! Workers cannot talk to each other, so each works out the same names from the run's id. The
//! first creates the experiment; the others meet a conflict, see the run's mark on it and join.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tsify::Tsify;

use super::ids;
use crate::record;

const MARK: &str = "adjudge_run_id";

/// What is known of where a test belongs.
#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase", default)]
pub struct Placement {
    pub run_id: String,
    pub dataset_name: Option<String>,
    pub dataset_prefix: Option<String>,
    pub project_name: Option<String>,
    /// The outermost suite's name, or else the file's.
    pub suite: String,
    /// Each variant is an experiment of its own, on the same dataset.
    pub variant: Option<String>,
    pub description: Option<String>,
    #[tsify(type = "Record<string, unknown>")]
    pub metadata: Map<String, Value>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct NewDataset {
    pub name: String,
    pub description: String,
    #[tsify(type = "{ source: string; metadata: Record<string, unknown> }")]
    pub extra: Value,
}

#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct NewExperiment {
    pub name: String,
    pub reference_dataset_id: String,
    #[tsify(type = "string | null")]
    pub description: Option<String>,
    #[tsify(type = "{ metadata: Record<string, unknown> }")]
    pub extra: Value,
}

impl Placement {
    pub fn dataset(&self) -> NewDataset {
        let prefix = self.dataset_prefix.as_deref().unwrap_or_default();
        let name = self.dataset_name.as_ref().unwrap_or(&self.suite);
        NewDataset {
            name: format!("{prefix}{name}"),
            description: "The inputs and expected outputs of a test suite.".to_owned(),
            extra: json!({ "source": "sdk", "metadata": { "__ls_runner": "vitest" } }),
        }
    }

    /// To be tried in order: `projectName` as it is, then a name that no other run can have.
    pub fn experiments(&self, dataset_id: &str) -> Vec<NewExperiment> {
        let of_variant = |name: String| record::of_variant(&name, self.variant.as_deref());
        let given = self.project_name.clone().map(of_variant);
        let stem = (given.clone()).unwrap_or_else(|| of_variant(self.dataset().name));
        let unique = ids::named(&format!("{} {dataset_id}", self.run_id));
        let unique = format!("{stem}-{unique:.8}");
        let mut metadata = self.metadata.clone();
        metadata.insert("__ls_runner".to_owned(), json!("vitest"));
        metadata.insert(MARK.to_owned(), json!(self.run_id));
        metadata.extend((self.variant.iter()).map(|name| ("variant".to_owned(), json!(name))));
        let names = given.into_iter().chain([unique]);
        let experiment = |name| NewExperiment {
            name,
            reference_dataset_id: dataset_id.to_owned(),
            description: self.description.clone(),
            extra: json!({ "metadata": metadata }),
        };
        names.map(experiment).collect()
    }
}

impl NewExperiment {
    /// Whether another worker of this run created `stored` for the same dataset.
    pub fn is(&self, stored: &Value) -> bool {
        stored["reference_dataset_id"] == self.reference_dataset_id.as_str()
            && stored["extra"]["metadata"][MARK] == self.extra["metadata"][MARK]
    }
}

/// The web app's address for the hosted API in any region, or for a self-hosted one.
pub fn web_url(api_url: &str) -> Option<String> {
    let (scheme, rest) = api_url.split_once("://")?;
    // An address with a password in it must not be printed.
    let rest = rest.rsplit('@').next()?;
    let site = match rest.split_once("api.smith.langchain.com") {
        Some((region, _)) => format!("{region}smith.langchain.com"),
        None => rest
            .trim_end_matches("/v1")
            .strip_suffix("/api")?
            .to_owned(),
    };
    Some(format!("{scheme}://{site}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_web_app() {
        for (api, web) in [
            (
                "https://api.smith.langchain.com",
                Some("https://smith.langchain.com"),
            ),
            (
                "https://eu.api.smith.langchain.com",
                Some("https://eu.smith.langchain.com"),
            ),
            (
                "https://me:pw@ls.example/api/v1",
                Some("https://ls.example"),
            ),
            ("http://localhost:1984", None),
        ] {
            assert_eq!(web_url(api).as_deref(), web);
        }
    }
}
