//! The verdict cache. It only ever saves requests, so a fault in it is a miss and nothing more.

use super::Entry;
use super::recordings::Mode;
use crate::config::Cache as Setting;
use crate::judge::Judge;
use crate::judge::digest::digest;
use crate::judge::hosted::endpoint::Endpoint;
use crate::judge::hosted::prompt::Prompt;

const DEFAULT_FOLDER: &str = ".adjudge/cache";
/// Keys spread over 256 folders, so a full cache is bounded without ever being listed whole.
const FILES_PER_FOLDER: usize = 128;
/// What stands behind a model's name changes over time.
const LIFETIME_MS: f64 = 7.0 * 24.0 * 3_600_000.0;

/// Where one judge's answer to one prompt is cached.
pub struct Slot<'a> {
    judge: &'a Judge<'a>,
    root: &'a str,
    key: String,
}

impl<'a> Slot<'a> {
    /// None if the cache is off.
    pub fn new(
        judge: &'a Judge<'a>,
        endpoint: &Endpoint,
        about: &str,
        prompt: &Prompt,
    ) -> Option<Self> {
        let own_fetch = judge.config.fetch.is_some();
        if judge.config.own_judge().is_some_and(|own| own.id.is_none()) {
            return None;
        }
        let root = match &judge.config.cache {
            Some(Setting::Folder(folder)) => folder,
            Some(Setting::Enabled(false)) => return None,
            // Either is often a mock, whose answers change from test to test.
            None if own_fetch || endpoint.url.is_loopback() => return None,
            _ => DEFAULT_FOLDER,
        };
        let key = digest(&[
            about,
            &prompt.system,
            &prompt.user,
            &endpoint.manner(),
            if own_fetch { "own fetch" } else { "" },
        ]);
        Some(Self { judge, root, key })
    }

    pub fn load(&self) -> Option<Entry> {
        let host = self.judge.host;
        let age_ms = host.now_ms() - host.written_ms(&self.path())?;
        if age_ms > LIFETIME_MS || Mode::of(host) == Ok(Mode::Refresh) {
            return None;
        }
        Entry::from_json(&host.read_file(&self.path()).ok()??, self.judge.memory)
    }

    pub fn save(&self, entry: &Entry) {
        let host = self.judge.host;
        let ignore = format!("{}/.gitignore", self.root);
        if host.read_file(&ignore) == Ok(None) {
            let _ = host.write_file(&ignore, "*\n");
        }
        if host.write_file(&self.path(), &entry.to_json()).is_ok() {
            host.keep_newest(&self.folder(), FILES_PER_FOLDER);
        }
    }

    /// Named so that `keep_newest` never meets a user's own files, wherever the root is.
    fn folder(&self) -> String {
        format!("{}/verdicts-{}", self.root, &self.key[..2])
    }

    fn path(&self) -> String {
        format!("{}/{}.json", self.folder(), self.key)
    }
}
