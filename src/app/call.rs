//! Names a call of the app's, and replays it if its reply is stored.
//!
//! With `recordings` it is stored there, and otherwise in the cache. Every call of a rerun comes
//! here, so what only a call that is sent needs is left to `sending.rs`.

use std::rc::Rc;

use serde::Serialize;
use tsify::Tsify;

use super::body::Body;
use super::entry::StoredReply;
use super::nearest::PREFIX;
use super::request::Request;
use super::settings::Settings;
use super::usage;
use crate::host::Host;
use crate::judge::digest::digest;
use crate::judge::hosted::endpoint::BaseUrl;
use crate::judge::stored::cache_file::{self, CacheFile};
use crate::judge::stored::recordings::{self, Mode};
use crate::reply::Fields;
use adjudge_verdict::{AppCall, CallSource, Result};

#[derive(Serialize, Tsify)]
pub struct Replayed {
    reply: StoredReply,
    used: AppCall,
}

pub(super) enum Place<'a> {
    Recording(String),
    Cache(CacheFile<'a>),
}

pub struct Call {
    pub(super) settings: Rc<Settings>,
    pub(super) request: Request,
    /// The same for each time that one sample makes this request.
    pub name: String,
    pub(super) sample: u32,
    is_often_a_mock: bool,
}

impl Call {
    pub fn new(settings: Rc<Settings>, request: Request, sample: u32) -> Result<Self> {
        Ok(Self {
            name: digest(&[&request.name, &sample.to_string()]),
            is_often_a_mock: settings.has_own_fetch
                || BaseUrl::parse(&request.url, "The app's URL")?.is_loopback(),
            settings,
            request,
            sample,
        })
    }

    /// `repeat` counts the times that the sample has made this request before. Each gets its own
    /// reply, or a test that asks twice would find any app consistent.
    fn key(&self, repeat: u32) -> String {
        digest(&[&self.name, &repeat.to_string()])
    }

    pub(super) fn place(&self, repeat: u32) -> Option<Place<'_>> {
        let (key, settings) = (self.key(repeat), &self.settings);
        if let Some(folder) = &settings.config.recordings {
            let path = [folder, "/", PREFIX, &key, ".json"].concat();
            return Some(Place::Recording(path));
        }
        let sender = if settings.has_own_fetch {
            "own fetch"
        } else {
            ""
        };
        Some(Place::Cache(CacheFile {
            root: cache_file::root(&settings.config, self.is_often_a_mock)?,
            kind: "calls",
            key: digest(&[&key, sender]),
        }))
    }

    /// None if the call is to be sent.
    pub fn replay(&self, repeat: u32, host: &dyn Host) -> Result<Option<Replayed>> {
        let Some(place) = self.place(repeat) else {
            return Ok(None);
        };
        let mode = Mode::of(host);
        // A second refresh would replace the reply on which another test's later calls were built.
        if mode == Ok(Mode::Refresh) && !self.is_refreshed(repeat, host) {
            return Ok(None);
        }
        let reply = match place {
            Place::Cache(file) => file.read(host).and_then(|it| StoredReply::in_entry(&it)),
            Place::Recording(path) => {
                let marks = mode? == Mode::Mark;
                let parse = |text: &str| {
                    Some((StoredReply::in_entry(text)?, marks.then(|| text.to_owned())))
                };
                let (reply, marked) = recordings::read(host, &path, parse)?.unzip();
                if let Some(text) = marked.flatten() {
                    recordings::write(host, &path, &text)?;
                }
                reply
            }
        };
        Ok(reply.map(|reply| Replayed {
            used: self.used(&reply.read(), CallSource::Replayed, reply.latency_ms),
            reply,
        }))
    }

    fn is_refreshed(&self, repeat: u32, host: &dyn Host) -> bool {
        (self.note(repeat, "done/", host)).is_some_and(|path| host.written_ms(&path).is_some())
    }

    /// The path of a file that tells `adjudge record` of this call.
    pub(super) fn note(&self, repeat: u32, under: &str, host: &dyn Host) -> Option<String> {
        let folder = recordings::notes_folder(host)?;
        Some(format!("{folder}/{under}{}", self.key(repeat)))
    }

    pub(super) fn used(&self, body: &Body, source: CallSource, latency_ms: f64) -> AppCall {
        if self.request.is_free() {
            return AppCall {
                source,
                ..self.unanswered(Some(latency_ms), false)
            };
        }
        let asked = self.request.body.text("model");
        usage::of_reply(body, asked, source, latency_ms, &self.settings.config)
    }

    /// A call that is under way, or got no reply. One that was not refused may have used tokens.
    pub fn unanswered(&self, latency_ms: Option<f64>, may_use_tokens: bool) -> AppCall {
        let model = self.request.body["model"]
            .as_str()
            .filter(|_| may_use_tokens);
        AppCall {
            source: CallSource::Sent,
            model: model.map(|name| format!("{name:.200}")),
            usage: None,
            cost_usd: None,
            latency_ms,
        }
    }
}
