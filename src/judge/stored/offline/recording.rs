//! Recordings of the offline judge, so that CI needs no model.
//!
//! This judge needs no key, so where a recording is of no use the check is judged afresh, and a
//! notice says so. Only `adjudge record` fails for a file that it cannot write.

use std::cell::Cell;

use super::seal::Seal;
use crate::judge::hosted::selection;
use crate::judge::stored::recordings::{self, Mode};
use crate::judge::{Halt, Judge};
use adjudge_verdict::{Code, Result};

pub struct Recording<'a> {
    judge: &'a Judge<'a>,
    folder: &'a str,
    mode: Mode,
    /// Whether a file was there and did not open.
    is_stale: Cell<bool>,
}

impl<'a> Recording<'a> {
    /// None unless the user records this judge. A hosted suite doesn't until it asks to.
    pub fn of(judge: &'a Judge<'a>) -> Result<Option<Self>> {
        let (config, host) = (judge.config, judge.host);
        let Some(folder) = &config.recordings else {
            return Ok(None);
        };
        let is_chosen = selection::offline_by(config, host).is_ok_and(|by| by.is_some());
        if !config.record_offline.unwrap_or(is_chosen) {
            return Ok(None);
        }
        let mode = match Mode::of(host) {
            Err(error) if error.code == Code::MissingPermission => Mode::Replay,
            mode => mode?,
        };
        Ok(Some(Self {
            judge,
            folder,
            mode,
            is_stale: Cell::new(false),
        }))
    }

    fn path(&self, seal: &Seal) -> String {
        format!("{}/offline-{}.json", self.folder, seal.name)
    }

    pub fn replay<T>(&self, seal: &Seal, open: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let (host, path) = (self.judge.host, self.path(seal));
        let file = (self.mode != Mode::Refresh).then(|| host.read_file(&path).ok()?);
        let Some(file) = file.flatten() else {
            return Ok(None);
        };
        let opened = open(&file);
        match opened {
            None => self.is_stale.set(true),
            Some(_) if self.mode == Mode::Mark => recordings::write(host, &path, &file)?,
            Some(_) => {}
        }
        Ok(opened)
    }

    /// For an answer that was not replayed from here.
    pub fn add(&self, seal: &Seal, file: &str) -> Result<()> {
        let (host, path, folder) = (self.judge.host, self.path(seal), self.folder);
        match self.mode {
            Mode::Replay => {
                self.judge.warn_once(self.why_unused());
            }
            Mode::Add if host.write_file(&path, file).is_ok() => {}
            Mode::Add => self.judge.warn_once(format!(
                "The offline judge's verdicts cannot be recorded, since {folder} cannot be written."
            )),
            Mode::Mark | Mode::Refresh => {
                if let Err(error) = recordings::write(host, &path, file) {
                    self.report_missed(seal)?;
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    /// For a check that had to be judged in CI, where there may be no model.
    pub fn explain(&self, halt: Halt) -> Halt {
        match halt {
            Halt::Error(mut error) if self.mode == Mode::Replay => {
                error.message = format!("{}\n{}", self.why_unused(), error.message);
                Halt::Error(error)
            }
            halt => halt,
        }
    }

    fn why_unused(&self) -> String {
        let state = match self.is_stale.get() {
            true => "is damaged or from another version of adjudge",
            false => "is missing or cannot be read",
        };
        format!(
            "A recording of the offline judge in {} {state}, so the check needed the models. \
             Run `npx adjudge record -- npm test`, and commit the files.",
            self.folder
        )
    }

    pub fn report_missed(&self, seal: &Seal) -> Result<()> {
        recordings::report_missed(self.judge.host, &seal.name, &self.path(seal))
    }
}
