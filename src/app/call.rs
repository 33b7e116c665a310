//! Decides whether a call of the app's is replayed, sent or refused, and whether its reply is kept.
//!
//! With `recordings` it is kept there, and otherwise in the cache.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tsify::Tsify;

use super::body::{Body, pieces};
use super::entry::{Entry, ShownRequest, StoredReply};
use super::nearest::{PREFIX, Recorded};
use super::request::{Request, hide_unread, shorten};
use super::screen::{Private, Screen};
use super::usage;
use crate::config::JudgeConfig;
use crate::host::Host;
use crate::input;
use crate::judge::digest::digest;
use crate::judge::hosted::{credentials_in, endpoint::BaseUrl};
use crate::judge::secrets;
use crate::judge::stored::cache_file::{self, CacheFile};
use crate::judge::stored::recordings::{self, HOW_TO_RECORD, Mode};
use crate::pii::{AllowList, Kind};
use crate::pipeline::redaction::{Document, Knowledge, TestRedactor};
use crate::reply::Fields;
use adjudge_verdict::{AppCall, CallSource, Code, Error, Result, printable};

/// All that is known of a call besides its body.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    method: String,
    url: String,
    /// With names in lower case. They are read for keys and for the body's type, and never stored.
    headers: Vec<(String, String)>,
    /// The running test's title, if it is known.
    test: String,
    sample: u32,
    /// Whether the user's own function sends it.
    has_own_fetch: bool,
    #[tsify(type = "unknown[]")]
    configs: Vec<Value>,
    /// Those of `recordedFetch`, less the patterns in `allow`, which the host tests.
    #[tsify(type = "unknown")]
    options: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    allow: Vec<String>,
    config: Value,
    #[serde(rename = "fetch")]
    _fetch: Value,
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
    /// The kind and value of what the test's checks have found.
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
pub struct Replayed {
    reply: StoredReply,
    used: AppCall,
}

#[derive(Serialize, Tsify)]
pub struct Kept {
    used: AppCall,
    /// Whether the reply was a failure, which the app may well ask for again.
    failed: bool,
    warning: Option<String>,
}

enum Place<'a> {
    Recording(String),
    Cache(CacheFile<'a>),
}

pub struct Call {
    request: Request,
    /// The same for each time that one sample makes this request.
    pub name: String,
    test: String,
    sample: u32,
    config: JudgeConfig,
    allowed: AllowList,
    is_often_a_mock: bool,
    has_own_fetch: bool,
}

impl Call {
    pub fn new(setting: Setting, body: &[u8], host: &dyn Host) -> Result<Self> {
        let Setting {
            method,
            url,
            headers,
            test,
            sample,
            has_own_fetch,
            mut configs,
            options,
        } = setting;
        let options: Options = input::read("options", options)?;
        configs.push(options.config);
        let content_type = headers.iter().find(|(name, _)| name == "content-type");
        let mut request = Request::new(&method, &url, content_type.map_or("", |it| &it.1), body);
        request
            .keys
            .extend(credentials_in(&headers).chain(secrets(&configs, host)));
        Ok(Self {
            name: digest(&[&request.name, &sample.to_string()]),
            request,
            test: format!("{:.4}", digest(&[&test])),
            sample,
            config: JudgeConfig::from_layers(&configs)?,
            allowed: AllowList::new(&options.allow)?,
            is_often_a_mock: has_own_fetch || BaseUrl::parse(&url, "The app's URL")?.is_loopback(),
            has_own_fetch,
        })
    }

    /// `repeat` counts the times that the sample has made this request before. Each gets its own
    /// reply, or a test that asks twice would find any app consistent.
    fn key(&self, repeat: u32) -> String {
        digest(&[&self.name, &repeat.to_string()])
    }

    fn place(&self, repeat: u32) -> Option<Place<'_>> {
        let key = self.key(repeat);
        if let Some(folder) = &self.config.recordings {
            return Some(Place::Recording(format!("{folder}/{PREFIX}{key}.json")));
        }
        Some(Place::Cache(CacheFile {
            root: cache_file::root(&self.config, self.is_often_a_mock)?,
            kind: "calls",
            key: digest(&[&key, if self.has_own_fetch { "own fetch" } else { "" }]),
        }))
    }

    /// The file that its reply would be kept in.
    pub fn path(&self, repeat: u32) -> Option<String> {
        Some(match self.place(repeat)? {
            Place::Recording(path) => path,
            Place::Cache(file) => file.path(),
        })
    }

    /// None if the call is to be sent.
    pub fn replay(
        &self,
        repeat: u32,
        found: &[(String, String)],
        recorded: &Recorded,
        host: &dyn Host,
    ) -> Result<Option<Replayed>> {
        let entry = match self.place(repeat) {
            Some(_) if self.awaits_refresh(repeat, host) => None,
            Some(Place::Recording(path)) => {
                let mode = Mode::of(host)?;
                match recordings::read(host, &path, Entry::from_json)? {
                    None if mode == Mode::Replay => {
                        return Err(self.missing(&self.shown(repeat, found, host), recorded, host));
                    }
                    Some(entry) if mode == Mode::Mark => {
                        recordings::write(host, &path, &entry.to_json())?;
                        Some(entry)
                    }
                    entry => entry,
                }
            }
            Some(Place::Cache(file)) => file.read(host).and_then(|text| Entry::from_json(&text)),
            None => None,
        };
        Ok(entry.map(|Entry { reply, .. }| {
            let body = Body::read(&reply.body.concat(), &reply.content_type);
            let used = self.used(&body, CallSource::Replayed, reply.latency_ms);
            Replayed { reply, used }
        }))
    }

    /// A second refresh would replace the reply on which another test's later calls were built.
    fn awaits_refresh(&self, repeat: u32, host: &dyn Host) -> bool {
        let is_done = || {
            self.note(repeat, "done/", host)
                .is_some_and(|path| host.written_ms(&path).is_some())
        };
        Mode::of(host) == Ok(Mode::Refresh) && !is_done()
    }

    fn note(&self, repeat: u32, under: &str, host: &dyn Host) -> Option<String> {
        Some(format!(
            "{}/{under}{}",
            recordings::notes_folder(host)?,
            self.key(repeat)
        ))
    }

    /// Tells `adjudge record` that the call has no recording, until [`Self::keep`] makes one.
    pub fn note_sent(&self, repeat: u32, host: &dyn Host) -> Result<()> {
        match (self.place(repeat), self.note(repeat, "", host)) {
            (Some(Place::Recording(_)), Some(note)) => recordings::write(host, &note, ""),
            _ => Ok(()),
        }
    }

    /// Called again whenever the test's checks find something, which may take the file away.
    pub fn keep(
        &self,
        repeat: u32,
        received: Received,
        bytes: &[u8],
        host: &dyn Host,
    ) -> Result<Kept> {
        let text = str::from_utf8(bytes);
        let body = Body::read(text.unwrap_or_default(), &received.content_type);
        let failure = match received.end {
            End::TooLarge => None,
            End::Stopped | End::Broken if !body.has_last_word() => Some("was not read to its end"),
            _ => body.failure(),
        };
        let failed = failure.is_some() && received.end != End::Stopped;
        let mut used = self.used(&body, CallSource::Sent, received.latency_ms);
        // A stream's first counts are not its last.
        if failure.is_some() {
            (used.usage, used.cost_usd) = (None, None);
        }
        let kept = |warning| {
            Ok(Kept {
                used: used.clone(),
                failed,
                warning,
            })
        };
        let Some(place) = self.place(repeat) else {
            return kept(None);
        };
        let problem = match (received.end, failure, text) {
            (End::TooLarge, ..) => Some("is over the limit of 20 MB.".to_owned()),
            (_, Some(failure), _) => Some(format!("{failure}.")),
            (.., Err(_)) => Some("is not text.".to_owned()),
            _ => self.private_in(&body, &received.found, host)?,
        };
        if let Some(problem) = problem {
            if !received.found.is_empty() {
                let _ = self.path(repeat).map(|path| host.remove_file(&path));
                self.note_sent(repeat, host)?;
            }
            let call = self.shown(repeat, &received.found, host).title();
            let warning =
                format!("adjudge: The reply to {call} is not stored, because it {problem}");
            return kept(Some(printable(&warning)));
        }
        let Received {
            status,
            status_text,
            content_type,
            latency_ms,
            found,
            ..
        } = received;
        let body = pieces(text.unwrap_or_default(), &content_type);
        let body = body.into_iter().map(str::to_owned).collect();
        let reply = StoredReply {
            status,
            status_text,
            content_type,
            latency_ms,
            body,
        };
        match place {
            Place::Cache(file) => file.write(host, &Entry::new(None, reply).to_json()),
            Place::Recording(path) => {
                let entry = Entry::new(Some(self.shown(repeat, &found, host)), reply);
                recordings::write(host, &path, &entry.to_json())?;
            }
        }
        if let (Some(missed), Some(done)) = (
            self.note(repeat, "", host),
            self.note(repeat, "done/", host),
        ) {
            let _ = host.remove_file(&missed);
            recordings::write(host, &done, "")?;
        }
        kept(None)
    }

    fn used(&self, body: &Body, source: CallSource, latency_ms: f64) -> AppCall {
        match self.request.is_free() {
            true => AppCall {
                source,
                ..self.unanswered(Some(latency_ms), false)
            },
            false => usage::of_reply(
                body,
                self.request.body.text("model"),
                source,
                latency_ms,
                &self.config,
            ),
        }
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

    /// It continues "it".
    fn private_in(
        &self,
        body: &Body,
        found: &[(String, String)],
        host: &dyn Host,
    ) -> Result<Option<String>> {
        let allows = |kind: Kind, value: &str| {
            let by_pattern = || {
                host.test_pattern(0, Some(&value.into()))
                    .map_err(Error::invalid)
            };
            Ok(self.allowed.allows(kind, value) || by_pattern()?)
        };
        let screen = Screen {
            keys: &self.request.keys,
            found,
            allows: &allows,
        };
        Ok(screen.first_private(body.values())?.map(|private| match private {
            Private::OwnKey => "holds one of your keys.".to_owned(),
            Private::Secret => "leaks a secret, and a replay cannot be redacted.".to_owned(),
            Private::Found(kind, place) => format!(
                "holds {}{}, and a replay cannot be redacted. If the value is safe to keep, list it \
                 or its kind, as in recordedFetch({{ allow: [\"{}\"] }}).",
                kind.description(),
                if place.is_empty() { place } else { format!(" in `{place:.120}`") },
                kind.name()
            ),
        }))
    }

    fn shown(&self, repeat: u32, found: &[(String, String)], host: &dyn Host) -> ShownRequest {
        let mut redactor = TestRedactor::default();
        let known = Knowledge {
            found: found.to_vec(),
            keys: self.request.keys.clone(),
            ..Knowledge::default()
        };
        redactor.learn(known, host);
        let mut both = Value::from(vec![
            self.request.shown_url().into(),
            self.request.body.clone(),
        ]);
        hide_unread(&mut both);
        if redactor.read(Document::Data, &mut both) {
            redactor.hide(Document::Data, &mut both);
        }
        shorten(&mut both);
        ShownRequest {
            method: self.request.method.clone(),
            url: both[0].as_str().unwrap_or_default().to_owned(),
            test: self.test.clone(),
            sample: self.sample,
            repeat,
            body: both[1].take(),
        }
    }

    fn missing(&self, request: &ShownRequest, recorded: &Recorded, host: &dyn Host) -> Error {
        let folder = self.config.recordings.as_deref().unwrap_or_default();
        let message = format!(
            "The app's call {} has no recording, and in CI no call is sent.\n\n{}\n\n{HOW_TO_RECORD}",
            request.title(),
            recorded.nearest(request, folder, host)
        );
        Error::new(Code::MissingRecording, printable(&message))
    }
}
