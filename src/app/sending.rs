//! Decides whether a call with no stored reply may be sent, and whether its reply is kept.

use std::rc::Rc;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::body::{Body, pieces};
use super::call::{Call, Place};
use super::entry::{Entry, ShownRequest, StoredReply};
use super::messages::{self, Unfit};
use super::nearest::Recorded;
use super::screen::{Private, Screen};
use super::shown;
use crate::host::Host;
use crate::judge::digest::digest;
use crate::judge::hosted::credentials_in;
use crate::judge::secrets;
use crate::judge::stored::recordings::{self, Mode};
use crate::pii::Kind;
use adjudge_verdict::{AppCall, CallSource, Error, Result};

/// The kind and value of what the test's checks have found.
type Found = [(String, String)];

/// Where a call comes from.
#[derive(Deserialize, Tsify)]
pub struct Origin {
    /// They are read for keys, and never stored.
    headers: Vec<(String, String)>,
    /// The running test's title, if it is known.
    test: String,
    found: Vec<(String, String)>,
}

/// A reply with a good status, but for its body.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Received {
    status: u16,
    status_text: String,
    content_type: String,
    latency_ms: f64,
    end: End,
    found: Vec<(String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum End {
    Whole,
    /// The app stopped reading.
    Stopped,
    Broken,
    TooLarge,
}

#[derive(Serialize, Tsify)]
pub struct Kept {
    used: AppCall,
    /// Whether the reply was a failure, which the app may well ask for again.
    failed: bool,
    warning: Option<String>,
}

pub struct Sending {
    call: Rc<Call>,
    repeat: u32,
    test: String,
    /// Every key that the request or the configuration holds.
    keys: Vec<String>,
}

impl Sending {
    /// Fails where calls may only be replayed.
    pub fn new(
        call: Rc<Call>,
        repeat: u32,
        origin: &Origin,
        recorded: &Recorded,
        host: &dyn Host,
    ) -> Result<Self> {
        let sending = Self::of(call, repeat, origin, host);
        if let Some(folder) = &sending.call.settings.config.recordings
            && Mode::of(host)? == Mode::Replay
        {
            let request = sending.shown(&origin.found, host);
            let headers = sending.call.request.headers.names();
            let nearest = recorded.nearest(&request, &headers, folder, host);
            return Err(messages::missing(&request, &nearest));
        }
        Ok(sending)
    }

    fn of(call: Rc<Call>, repeat: u32, origin: &Origin, host: &dyn Host) -> Self {
        let mut keys = call.request.keys.clone();
        keys.extend(credentials_in(&origin.headers).chain(secrets(&call.settings.layers, host)));
        Self {
            call,
            repeat,
            test: format!("{:.4}", digest(&[&origin.test])),
            keys,
        }
    }

    /// Takes away a stored reply that holds what checks have found since, and gives a warning.
    pub fn withdraw(
        call: Rc<Call>,
        repeat: u32,
        origin: &Origin,
        host: &dyn Host,
    ) -> Result<Option<String>> {
        let (sending, found) = (Self::of(call, repeat, origin, host), &origin.found);
        let Some((path, private)) = sending.private_file(found, host)? else {
            return Ok(None);
        };
        if sending.call.settings.config.recordings.is_some() && Mode::of(host)? == Mode::Replay {
            return Ok(Some(messages::committed(&path, private)));
        }
        sending.remove(&path, host)?;
        let request = sending.shown(found, host);
        Ok(Some(messages::not_stored(
            &request,
            &Unfit::Private(private),
        )))
    }

    /// The file that its reply would be kept in.
    pub fn path(&self) -> Option<String> {
        Some(match self.call.place(self.repeat)? {
            Place::Recording(path) => path,
            Place::Cache(file) => file.path(),
        })
    }

    /// Tells `adjudge record` that the call has no recording, until [`Self::keep`] makes one.
    pub fn note_sent(&self, host: &dyn Host) -> Result<()> {
        let Self { call, repeat, .. } = self;
        match (call.place(*repeat), call.note(*repeat, "", host)) {
            (Some(Place::Recording(_)), Some(note)) => recordings::write(host, &note, ""),
            _ => Ok(()),
        }
    }

    /// Called again whenever the test's checks find something, which may take the file away.
    pub fn keep(&self, received: Received, bytes: &[u8], host: &dyn Host) -> Result<Kept> {
        let text = str::from_utf8(bytes);
        let body = Body::read(text.unwrap_or_default(), &received.content_type);
        let failure = match received.end {
            End::TooLarge => None,
            End::Stopped | End::Broken if !body.has_last_word() => Some("was not read to its end"),
            _ => body.failure(),
        };
        let mut kept = Kept {
            used: self.call.used(&body, CallSource::Sent, received.latency_ms),
            failed: failure.is_some() && received.end != End::Stopped,
            warning: None,
        };
        // A stream's first counts are not its last.
        if failure.is_some() {
            (kept.used.usage, kept.used.cost_usd) = (None, None);
        }
        let Some(place) = self.call.place(self.repeat) else {
            return Ok(kept);
        };
        let unfit = match (received.end, failure, text) {
            (End::TooLarge, ..) => Some(Unfit::TooLarge),
            (_, Some(failure), _) => Some(Unfit::Failed(failure)),
            (.., Err(_)) => Some(Unfit::NotText),
            _ => (self.private_in(&body, &received.found, host)?).map(Unfit::Private),
        };
        match unfit {
            Some(unfit) => {
                if let Some((path, _)) = self.private_file(&received.found, host)? {
                    self.remove(&path, host)?;
                }
                let request = self.shown(&received.found, host);
                kept.warning = Some(messages::not_stored(&request, &unfit));
            }
            None => self.store(&place, received, text.unwrap_or_default(), host)?,
        }
        Ok(kept)
    }

    fn store(&self, place: &Place, received: Received, text: &str, host: &dyn Host) -> Result<()> {
        let body = pieces(text, &received.content_type);
        let reply = StoredReply {
            body: body.into_iter().map(str::to_owned).collect(),
            status: received.status,
            status_text: received.status_text,
            content_type: received.content_type,
            latency_ms: received.latency_ms,
        };
        match place {
            Place::Cache(file) => file.write(host, &Entry::new(None, reply).to_json()),
            Place::Recording(path) => {
                let entry = Entry::new(Some(self.shown(&received.found, host)), reply);
                recordings::write(host, path, &entry.to_json())?;
            }
        }
        let note = |under| self.call.note(self.repeat, under, host);
        if let (Some(missed), Some(done)) = (note(""), note("done/")) {
            let _ = host.remove_file(&missed);
            recordings::write(host, &done, "")?;
        }
        Ok(())
    }

    /// The file is judged by its own text: during a refresh, it holds an earlier run's reply.
    fn private_file(&self, found: &Found, host: &dyn Host) -> Result<Option<(String, Private)>> {
        let Some(path) = self.path().filter(|_| !found.is_empty()) else {
            return Ok(None);
        };
        let text = host.read_file(&path).ok().flatten();
        let Some(stored) = text.and_then(|text| StoredReply::in_entry(&text)) else {
            return Ok(None);
        };
        let private = self.private_in(&stored.read(), found, host)?;
        Ok(private.map(|private| (path, private)))
    }

    fn remove(&self, path: &str, host: &dyn Host) -> Result<()> {
        let _ = host.remove_file(path);
        self.note_sent(host)
    }

    fn private_in(&self, body: &Body, found: &Found, host: &dyn Host) -> Result<Option<Private>> {
        let allows = |kind: Kind, value: &str| {
            let by_pattern = || {
                host.test_pattern(0, Some(&value.into()))
                    .map_err(Error::invalid)
            };
            Ok(self.call.settings.allowed.allows(kind, value) || by_pattern()?)
        };
        let screen = Screen {
            keys: &self.keys,
            found,
            allows: &allows,
        };
        screen.first_private(body.values())
    }

    fn shown(&self, found: &Found, host: &dyn Host) -> ShownRequest {
        let request = &self.call.request;
        let (url, body) = shown::url_and_body(request, &self.keys, found, host);
        ShownRequest {
            method: request.method.clone(),
            url,
            test: self.test.clone(),
            sample: self.call.sample,
            repeat: self.repeat,
            headers: request.headers.digest().map(|hash| format!("{hash:.4}")),
            body,
        }
    }
}
