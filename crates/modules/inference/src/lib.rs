//! The inference crate as JavaScript sees it. Files cross in chunks, so that none is held twice.

use wasm_bindgen::prelude::*;

use adjudge_inference::{self as engine, Error, Prepared};
use adjudge_retry::{Policy, Retries, hub_wait_ms};

#[wasm_bindgen(js_name = preparedName)]
pub fn prepared_name(published_checksums: &str) -> String {
    Prepared::file_name(published_checksums)
}

/// Milliseconds to wait before downloading a file again, or nothing to give up.
#[wasm_bindgen(js_name = downloadWait)]
pub fn download_wait(retries: u32) -> Option<f64> {
    Retries::after(retries).next(Policy::BRIEF, None)
}

/// The same after a 429, given two of its headers.
#[wasm_bindgen(js_name = rateLimitWait)]
pub fn rate_limit_wait(
    retries: u32,
    waited_ms: f64,
    retry_after: Option<String>,
    rate_limit: Option<String>,
    now_ms: f64,
) -> Option<f64> {
    let header = |name: &str| match name {
        "retry-after" => retry_after.as_deref(),
        "ratelimit" => rate_limit.as_deref(),
        _ => None,
    };
    hub_wait_ms(retries, waited_ms, header, now_ms)
}

/// Builds a model from its published files.
#[wasm_bindgen]
pub struct Preparer(engine::Preparer);

#[wasm_bindgen]
impl Preparer {
    /// Unless it `keeps_words`, take them after each push.
    #[wasm_bindgen(constructor)]
    pub fn new(
        path: &str,
        config: &[u8],
        tokenizer: &[u8],
        keeps_words: bool,
    ) -> Result<Self, Thrown> {
        Ok(Self(engine::Preparer::new(
            path,
            config,
            tokenizer,
            keeps_words,
        )?))
    }

    /// Where in the prepared form the words that are taken next belong.
    #[wasm_bindgen(js_name = wordsOffset)]
    pub fn words_offset(&self) -> usize {
        self.0.words_offset()
    }

    #[wasm_bindgen(js_name = takeWords)]
    pub fn take_words(&mut self) -> Vec<u8> {
        self.0.take_words()
    }

    /// True, since it wants the whole file.
    pub fn push(&mut self, chunk: &[u8]) -> Result<bool, Thrown> {
        self.0.push(chunk)?;
        Ok(true)
    }

    pub fn finish(self) -> Result<Model, Thrown> {
        Ok(Model(engine::Model::prepare(self.0)?))
    }
}

/// Builds a model from its prepared form.
#[wasm_bindgen]
pub struct Loader(engine::Loader);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(path: &str, size: usize, with_words: bool) -> Self {
        Self(engine::Loader::new(path, size, with_words))
    }

    /// False once it wants no more.
    pub fn push(&mut self, chunk: &[u8]) -> Result<bool, Thrown> {
        Ok(self.0.push(chunk)?)
    }

    pub fn finish(self) -> Result<Model, Thrown> {
        Ok(Model(engine::Model::new(self.0.finish()?)?))
    }
}

#[wasm_bindgen]
pub struct Model(engine::Model);

#[wasm_bindgen]
impl Model {
    /// Up to `length` bytes of the prepared form from `offset`; none past its end.
    pub fn prepared(&self, offset: usize, length: usize) -> Vec<u8> {
        self.0.prepared().file_part(offset, length)
    }

    /// The size of one row of the word table.
    #[wasm_bindgen(js_name = wordBytes)]
    pub fn word_bytes(&self) -> usize {
        self.0.prepared().words.borrow().row_bytes
    }

    /// Takes the rows at a job's `missingWords`, one after another. Throws if one is damaged.
    #[wasm_bindgen(js_name = supplyWords)]
    pub fn supply_words(&self, offsets: &[usize], rows: &[u8]) -> Result<(), Thrown> {
        Ok(self.0.prepared().words.borrow_mut().supply(offsets, rows)?)
    }

    /// Where the word table starts in the prepared form.
    #[wasm_bindgen(js_name = wordsStart)]
    pub fn words_start(&self) -> usize {
        self.0.prepared().words.borrow().start
    }

    /// Throws if one of the rows that were read from `offset` is damaged. Keeps none.
    #[wasm_bindgen(js_name = checkWords)]
    pub fn check_words(&self, offset: usize, rows: &[u8]) -> Result<(), Thrown> {
        Ok(self.0.prepared().words.borrow().check(offset, rows)?)
    }

    /// Trades word tables with another load of the same model.
    #[wasm_bindgen(js_name = swapWords)]
    pub fn swap_words(&self, other: &Self) {
        self.0.prepared().words.swap(&other.0.prepared().words);
    }

    pub fn limited(&self, window: Option<usize>, layers: Option<usize>) -> Result<Self, Thrown> {
        Ok(Self(self.0.limited(window, layers)?))
    }

    pub fn labels(&self) -> Vec<String> {
        self.0.labels().to_vec()
    }

    pub fn embed(&self, text: &str) -> Result<Job, Thrown> {
        Ok(Job(self.0.embed(text)?))
    }

    pub fn classify(&self, first: &str, second: Option<String>) -> Result<Job, Thrown> {
        Ok(Job(self.0.classify(first, second.as_deref())?))
    }

    pub fn mark(&self, first: &str, second: &str) -> Result<Job, Thrown> {
        Ok(Job(self.0.mark(first, second)?))
    }

    pub fn tag(&self, text: &str) -> Result<Job, Thrown> {
        Ok(Job(self.0.tag(text)?))
    }
}

#[wasm_bindgen]
pub struct Job(engine::Job);

#[wasm_bindgen]
impl Job {
    #[wasm_bindgen(js_name = missingWords)]
    pub fn missing_words(&self) -> Vec<usize> {
        self.0.missing_words()
    }

    /// Runs whatever is left.
    pub fn finish(self) -> Result<JsValue, Thrown> {
        serde_wasm_bindgen::to_value(&self.0.finish()?).map_err(|error| Thrown(error.into()))
    }
}

/// Jobs that advance together.
#[wasm_bindgen]
pub struct Batch(Vec<engine::Job>);

#[wasm_bindgen]
impl Batch {
    #[wasm_bindgen(constructor)]
    pub fn new(jobs: Vec<Job>) -> Self {
        Self(jobs.into_iter().map(|job| job.0).collect())
    }

    /// False once there is nothing left that can be run.
    pub fn step(&mut self) -> bool {
        engine::step(&mut self.0)
    }

    #[wasm_bindgen(js_name = intoJobs)]
    pub fn into_jobs(self) -> Vec<Job> {
        self.0.into_iter().map(Job).collect()
    }
}

/// Text that is too long is a `RangeError`, which tells the user's fault from the model's.
pub struct Thrown(JsValue);

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        error
    }
}

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(match error {
            Error::TooLong { .. } => js_sys::RangeError::new(&error.to_string()).into(),
            Error::Model(message) => js_sys::Error::new(&message).into(),
        })
    }
}
