//! Reads the profile that LangSmith's command and SDK keep in `~/.langsmith/config.json`.
//!
//! A profile that cannot be read is an error, since the default may be in the wrong region.

use serde_json::Value;

#[derive(Debug, Default)]
pub struct Profile(Value);

impl Profile {
    /// `file` is absent if there is none, and `chosen` is LANGSMITH_PROFILE.
    pub fn read(file: Option<&str>, chosen: Option<&str>) -> Result<Self, String> {
        let config: Value = serde_json::from_str(file.unwrap_or("{}"))
            .map_err(|_| "LangSmith's config.json cannot be read as JSON".to_owned())?;
        let current = config["current_profile"].as_str();
        let named = chosen.or(current).filter(|name| !name.is_empty());
        match (&config["profiles"][named.unwrap_or("default")], named) {
            (Value::Null, Some(name)) => {
                Err(format!("LangSmith's config.json has no profile \"{name}\""))
            }
            (profile, _) => Ok(Self(profile.clone())),
        }
    }

    pub fn get(&self, field: &str) -> Option<&str> {
        self.0[field].as_str().and_then(super::switches::tidy)
    }
}
