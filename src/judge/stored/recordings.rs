//! Recordings: a hosted judge's answers as files to commit, so that CI needs no key.
//!
//! A file's name leaves out the judge's URL and key, which CI may not have. A recording that is
//! missing where nobody can be asked is an error: the judge never changes silently.

use super::Entry;
use crate::host::Host;
use crate::judge::Judge;
use crate::judge::Memory;
use crate::judge::digest::digest;
use crate::judge::hosted::endpoint::Endpoint;
use adjudge_verdict::{Code, Error, Result};

const HOW_TO_RECORD: &str = "With a key set, run `npx adjudge record -- npm test` (or your own \
                             test command), and commit the new files.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Writes nothing. The default in CI.
    Replay,
    /// Adds what is missing. The default elsewhere.
    Add,
    /// Also rewrites each recording that is used, so that the rest can be pruned.
    Mark,
    /// Asks again for everything.
    Refresh,
}

impl Mode {
    /// `npx adjudge record` sets the variable.
    pub fn of(host: &dyn Host) -> Result<Self> {
        if !host.may_read_env("CI") || !host.may_read_env("ADJUDGE_RECORD") {
            let message = "Deno's permission is needed to see whether recordings may be written. \
                           Add --allow-env, or only --allow-env=CI,ADJUDGE_RECORD";
            return Err(Error::new(Code::MissingPermission, message));
        }
        let in_ci = host
            .env("CI")
            .is_some_and(|ci| !matches!(ci.as_str(), "" | "0" | "false"));
        match host.env("ADJUDGE_RECORD").as_deref().unwrap_or_default() {
            "" => Ok(if in_ci { Self::Replay } else { Self::Add }),
            "missing" => Ok(Self::Mark),
            "all" => Ok(Self::Refresh),
            other => Err(Error::invalid(format!(
                "ADJUDGE_RECORD must be \"missing\" or \"all\", got \"{other}\"."
            ))),
        }
    }
}

/// The recording of one question.
pub struct Recording<'a> {
    host: &'a dyn Host,
    memory: &'a Memory,
    path: String,
    mode: Mode,
}

impl<'a> Recording<'a> {
    /// None if the user keeps no recordings.
    pub fn new(judge: &Judge<'a>, question: &str) -> Result<Option<Self>> {
        let config = judge.config;
        let Some(folder) = &config.recordings else {
            return Ok(None);
        };
        if config.judge.as_ref().is_some_and(|own| own.id.is_none()) {
            return Err(Error::invalid(
                "`recordings` needs the `judge` function to have an `id`.",
            ));
        }
        let [primary, fallback] = crate::judge::hosted::selection::models(config);
        let path = format!("{folder}/{}.json", digest(&[question, primary, fallback]));
        Ok(Some(Self {
            host: judge.host,
            memory: judge.memory,
            path,
            mode: Mode::of(judge.host)?,
        }))
    }

    pub fn is_kept(&self) -> bool {
        self.mode != Mode::Refresh && matches!(self.host.read_file(&self.path), Ok(Some(_)))
    }

    /// The recorded answer, or None if one of `endpoints` should be asked.
    pub fn replay(&self, endpoints: &[Endpoint]) -> Result<Option<Entry>> {
        let can_ask = match self.mode {
            // A keyless URL is some developer's local server, which CI cannot be assumed to have.
            Mode::Replay => endpoints.iter().any(Endpoint::has_credentials),
            _ => !endpoints.is_empty(),
        };
        let entry = if self.mode == Mode::Refresh {
            None
        } else {
            self.read()?
        };
        let is_current = |entry: &Entry| {
            endpoints
                .iter()
                .any(|endpoint| endpoint.identity() == entry.endpoint)
        };
        match entry {
            Some(entry) if !can_ask || is_current(&entry) => {
                if self.mode == Mode::Mark {
                    self.save(&entry)?;
                }
                Ok(Some(entry))
            }
            _ if can_ask => Ok(None),
            _ => Err(self.error(&format!("is missing, and no key is set. {HOW_TO_RECORD}"))),
        }
    }

    pub fn save(&self, entry: &Entry) -> Result<()> {
        if self.mode == Mode::Replay {
            return Ok(());
        }
        let written = self.host.write_file(&self.path, &entry.to_json());
        written.map_err(|cause| self.error(&format!("could not be written: {cause}")))
    }

    fn read(&self) -> Result<Option<Entry>> {
        let text = self.host.read_file(&self.path);
        let text = text.map_err(|cause| self.error(&format!("could not be read: {cause}")))?;
        let damaged = || {
            self.error(&format!(
                "is damaged, or from a newer adjudge. Upgrade, or delete it. {HOW_TO_RECORD}"
            ))
        };
        text.map(|text| Entry::from_json(&text, self.memory).ok_or_else(damaged))
            .transpose()
    }

    fn error(&self, problem: &str) -> Error {
        Error::new(
            Code::MissingRecording,
            format!("The recording {} {problem}", self.path),
        )
    }
}
