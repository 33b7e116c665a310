//! One file of the cache. The cache only ever saves requests, so a fault in it is a miss.

use crate::config::{Cache, JudgeConfig};
use crate::host::Host;

const DEFAULT_FOLDER: &str = ".adjudge/cache";
/// Keys spread over 256 folders, so a full cache is bounded without ever being listed whole.
const FILES_PER_FOLDER: usize = 128;
/// What stands behind a model's name changes over time.
const LIFETIME_MS: f64 = 7.0 * 24.0 * 3_600_000.0;

/// None if the cache is off. By default it is for a mock, whose answers change from test to test.
pub fn root(config: &JudgeConfig, is_often_a_mock: bool) -> Option<&str> {
    match &config.cache {
        Some(Cache::Folder(folder)) => Some(folder),
        Some(Cache::Enabled(false)) => None,
        None if is_often_a_mock => None,
        _ => Some(DEFAULT_FOLDER),
    }
}

pub struct CacheFile<'a> {
    pub root: &'a str,
    /// What it holds. Each kind has folders of its own, and so its own limit.
    pub kind: &'static str,
    /// A digest.
    pub key: String,
}

impl CacheFile<'_> {
    pub fn read(&self, host: &dyn Host) -> Option<String> {
        let age_ms = host.now_ms() - host.written_ms(&self.path())?;
        (age_ms <= LIFETIME_MS).then(|| host.read_file(&self.path()).ok()?)?
    }

    pub fn write(&self, host: &dyn Host, text: &str) {
        let ignore = format!("{}/.gitignore", self.root);
        if host.read_file(&ignore) == Ok(None) {
            let _ = host.write_file(&ignore, "*\n");
        }
        if host.write_file(&self.path(), text).is_ok() {
            host.keep_newest(&self.folder(), FILES_PER_FOLDER);
        }
    }

    pub fn path(&self) -> String {
        format!("{}/{}.json", self.folder(), self.key)
    }

    /// Named so that `keep_newest` never meets a user's own files, wherever the root is.
    fn folder(&self) -> String {
        format!("{}/{}-{}", self.root, self.kind, &self.key[..2])
    }
}
