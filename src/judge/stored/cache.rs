//! The verdict cache.

use super::Entry;
use super::cache_file::{self, CacheFile};
use super::recordings::Mode;
use crate::judge::Judge;
use crate::judge::digest::digest;
use crate::judge::hosted::endpoint::Endpoint;
use crate::judge::hosted::prompt::Prompt;

/// Where one judge's answer to one prompt is cached.
pub struct Slot<'a> {
    judge: &'a Judge<'a>,
    file: CacheFile<'a>,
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
        let root = cache_file::root(judge.config, own_fetch || endpoint.url.is_loopback())?;
        let key = digest(&[
            about,
            &prompt.system,
            &prompt.user,
            &endpoint.manner(),
            if own_fetch { "own fetch" } else { "" },
        ]);
        let kind = "verdicts";
        let file = CacheFile { root, kind, key };
        Some(Self { judge, file })
    }

    pub fn load(&self) -> Option<Entry> {
        let host = self.judge.host;
        if Mode::of(host) == Ok(Mode::Refresh) {
            return None;
        }
        Entry::from_json(&self.file.read(host)?, self.judge.memory)
    }

    pub fn save(&self, entry: &Entry) {
        self.file.write(self.judge.host, &entry.to_json());
    }
}
