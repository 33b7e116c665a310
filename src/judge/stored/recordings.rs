//! Recordings: a hosted judge's answers as files to commit, so that CI needs no key.
//!
//! A file is named by its question and the models. That leaves out our prompt, which may improve,
//! and the judge's URL and key, which CI may not have. A recording that is
//! missing where nobody can be asked is an error: the judge never changes silently.

use super::{Entry, Question, released};
use crate::host::Host;
use crate::judge::Judge;
use crate::judge::digest::digest;
use crate::judge::hosted::endpoint::Endpoint;
use crate::judge::hosted::selection;
use adjudge_verdict::{Code, Error, Result};

pub const HOW_TO_RECORD: &str = "With a key set, run `npx adjudge record -- npm test` (or your own \
                             test command), and commit the new files.";

/// `adjudge record` sets it to a folder.
const MISSED_VARIABLE: &str = "ADJUDGE_RECORD_MISSED";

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
            _ if !host.may_read_env(MISSED_VARIABLE) => Err(Error::new(
                Code::MissingPermission,
                format!("To record, Deno also needs --allow-env={MISSED_VARIABLE}"),
            )),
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
    judge: &'a Judge<'a>,
    question: &'a Question<'a>,
    folder: &'a str,
    path: String,
    mode: Mode,
}

impl<'a> Recording<'a> {
    /// None if the user keeps no recordings.
    pub fn new(judge: &'a Judge<'a>, question: &'a Question<'a>) -> Result<Option<Self>> {
        let config = judge.config;
        let Some(folder) = &config.recordings else {
            return Ok(None);
        };
        if config.own_judge().is_some_and(|own| own.id.is_none()) {
            return Err(Error::invalid(
                "`recordings` needs the `judge` function to have an `id`.",
            ));
        }
        let [primary, fallback] = selection::models(config);
        let effort = config.reasoning_effort.map_or("", |effort| effort.name());
        let name = digest(&[&question.name, primary, fallback, effort]);
        Ok(Some(Self {
            judge,
            question,
            folder,
            path: format!("{folder}/{name}.json"),
            mode: Mode::of(judge.host)?,
        }))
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
            self.find()?
        };
        let is_current = |entry: &Entry| {
            endpoints
                .iter()
                .any(|endpoint| endpoint.identity() == entry.source.endpoint)
        };
        match entry {
            Some(entry) if !can_ask || is_current(&entry) => {
                if self.mode == Mode::Mark {
                    self.save(&entry)?;
                }
                Ok(Some(entry))
            }
            _ if can_ask => Ok(None),
            _ => {
                let problem = format!(
                    "is missing, and no key is set. If a text, a model or adjudge's reading of a \
                     text has changed, record again. {HOW_TO_RECORD} To use the offline judge \
                     and record its verdicts, or if the folder is only for your app's calls, set \
                     judge: \"offline\"."
                );
                Err(error(&self.path, &problem))
            }
        }
    }

    pub fn save(&self, entry: &Entry) -> Result<()> {
        if self.mode == Mode::Replay {
            return Ok(());
        }
        let host = self.judge.host;
        write(host, &self.path, &entry.to_json())?;
        if self.mode != Mode::Add {
            let paths = self.released_paths();
            for path in paths.take_while(|path| host.written_ms(path).is_some()) {
                let removed = host.remove_file(&path);
                removed
                    .map_err(|cause| error(&path, &format!("could not be replaced: {cause}")))?;
            }
        }
        Ok(())
    }

    pub fn report_missed(&self) -> Result<()> {
        report_missed(self.judge.host, &self.question.name, &self.path)
    }

    fn released_paths(&self) -> impl Iterator<Item = String> {
        released::names(self.question, self.judge.config)
            .map(|name| format!("{}/{name}.json", self.folder))
    }

    fn find(&self) -> Result<Option<Entry>> {
        if let Some(entry) = self.read(&self.path)? {
            return Ok(Some(entry));
        }
        let parts = self.released_paths().map(|path| self.read(&path));
        match released::join(parts)? {
            Some(entry) => Ok(Some(entry)),
            // Another worker may have rewritten it meanwhile.
            None => self.read(&self.path),
        }
    }

    fn read(&self, path: &str) -> Result<Option<Entry>> {
        read(self.judge.host, path, |text| {
            Entry::from_json(text, self.judge.memory)
        })
    }
}

/// Where the tests leave `adjudge record` a file for each thing that they could not record.
pub fn notes_folder(host: &dyn Host) -> Option<String> {
    host.env(MISSED_VARIABLE).filter(|path| !path.is_empty())
}

/// Tells `adjudge record` that a question got no answer to put at `path`, though its test may pass.
pub fn report_missed(host: &dyn Host, question: &str, path: &str) -> Result<()> {
    let Some(folder) = notes_folder(host) else {
        return Ok(());
    };
    let noted = host.write_file(&format!("{folder}/{question}"), "");
    noted.map_err(|cause| error(path, &format!("could not be made: {cause}")))
}

/// None if there is no such file.
pub fn read<T>(
    host: &dyn Host,
    path: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let text = host.read_file(path);
    let text = text.map_err(|cause| error(path, &format!("could not be read: {cause}")))?;
    let damaged = || {
        let problem = "is damaged, or from a newer adjudge. Upgrade, or delete it.";
        error(path, &format!("{problem} {HOW_TO_RECORD}"))
    };
    text.map(|text| parse(&text).ok_or_else(damaged))
        .transpose()
}

pub fn write(host: &dyn Host, path: &str, text: &str) -> Result<()> {
    let written = host.write_file(path, text);
    written.map_err(|cause| error(path, &format!("could not be written: {cause}")))
}

pub fn error(path: &str, problem: &str) -> Error {
    Error::new(
        Code::MissingRecording,
        format!("The recording {path} {problem}"),
    )
}
