//! The options of a recorded `fetch`. They are read once for all the calls that share them.

use serde::Deserialize;
use serde_json::Value;

use crate::config::JudgeConfig;
use crate::input;
use crate::pii::AllowList;
use adjudge_verdict::Result;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    allow: Vec<String>,
    config: Value,
    #[serde(rename = "fetch")]
    _fetch: Value,
}

pub struct Settings {
    pub(super) config: JudgeConfig,
    /// As they were given, since a key that a later one overrides is still a key.
    pub(super) layers: Vec<Value>,
    pub(super) allowed: AllowList,
    /// Whether the user's own function sends the calls.
    pub(super) has_own_fetch: bool,
}

impl Settings {
    /// `options` are those of `recordedFetch`, less the patterns in `allow`, which the host tests.
    pub fn new(mut layers: Vec<Value>, options: Value, has_own_fetch: bool) -> Result<Self> {
        let options: Options = input::read("options", options)?;
        layers.push(options.config);
        Ok(Self {
            config: JudgeConfig::from_layers(&layers)?,
            layers,
            allowed: AllowList::new(&options.allow)?,
            has_own_fetch,
        })
    }
}
