//! The crate as JavaScript sees it. Files cross in chunks, so that none is held twice.

use wasm_bindgen::prelude::*;

use crate::{Error, Prepared};

#[wasm_bindgen(js_name = preparedVersion)]
pub fn prepared_version() -> u32 {
    Prepared::VERSION
}

/// Builds a model from its published files.
#[wasm_bindgen]
pub struct Preparer(crate::Preparer);

#[wasm_bindgen]
impl Preparer {
    #[wasm_bindgen(constructor)]
    pub fn new(config: &[u8], tokenizer: &[u8]) -> Result<Self, JsValue> {
        Ok(Self(crate::Preparer::new(config, tokenizer)?))
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<(), JsValue> {
        Ok(self.0.push(chunk)?)
    }

    pub fn finish(self) -> Result<Model, JsValue> {
        Ok(Model(crate::Model::new(self.0.finish()?)?))
    }
}

/// Builds a model from its prepared form.
#[wasm_bindgen]
pub struct Loader(Vec<u8>);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize) -> Result<Self, JsValue> {
        Ok(Self(Prepared::buffer(size)?))
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<(), JsValue> {
        if chunk.len() > self.0.capacity() - self.0.len() {
            return Err(Error::model("the prepared model changed while it was read").into());
        }
        self.0.extend_from_slice(chunk);
        Ok(())
    }

    pub fn finish(self) -> Result<Model, JsValue> {
        Ok(Model(crate::Model::new(Prepared::read(self.0)?)?))
    }
}

#[wasm_bindgen]
pub struct Model(crate::Model);

#[wasm_bindgen]
impl Model {
    /// Up to `length` bytes of the prepared form from `offset`; none past its end.
    pub fn prepared(&self, offset: usize, length: usize) -> Vec<u8> {
        let rest = self.0.prepared().bytes().get(offset..).unwrap_or_default();
        rest[..length.min(rest.len())].to_vec()
    }

    pub fn limited(&self, window: Option<usize>, layers: Option<usize>) -> Result<Self, JsValue> {
        Ok(Self(self.0.limited(window, layers)?))
    }

    pub fn labels(&self) -> Vec<String> {
        self.0.labels().to_vec()
    }

    pub fn embed(&self, text: &str) -> Result<Job, JsValue> {
        Ok(Job(self.0.embed(text)?))
    }

    pub fn classify(&self, first: &str, second: Option<String>) -> Result<Job, JsValue> {
        Ok(Job(self.0.classify(first, second.as_deref())?))
    }

    pub fn tag(&self, text: &str) -> Result<Job, JsValue> {
        Ok(Job(self.0.tag(text)?))
    }
}

#[wasm_bindgen]
pub struct Job(crate::Job);

#[wasm_bindgen]
impl Job {
    pub fn step(&mut self) -> bool {
        self.0.step()
    }

    pub fn finish(self) -> Result<JsValue, JsValue> {
        Ok(serde_wasm_bindgen::to_value(&self.0.finish()?)?)
    }
}

/// Text that is too long is a `RangeError`, which tells the user's fault from the model's.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        match error {
            Error::TooLong { .. } => js_sys::RangeError::new(&error.to_string()).into(),
            Error::Model(message) => js_sys::Error::new(&message).into(),
        }
    }
}
