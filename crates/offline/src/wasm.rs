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

    /// True, since it wants the whole file.
    pub fn push(&mut self, chunk: &[u8]) -> Result<bool, JsValue> {
        self.0.push(chunk)?;
        Ok(true)
    }

    pub fn finish(self) -> Result<Model, JsValue> {
        Ok(Model(crate::Model::new(self.0.finish()?)?))
    }
}

/// Builds a model from its prepared form.
#[wasm_bindgen]
pub struct Loader(crate::Loader);

#[wasm_bindgen]
impl Loader {
    #[wasm_bindgen(constructor)]
    pub fn new(size: usize, with_words: bool) -> Self {
        Self(crate::Loader::new(size, with_words))
    }

    /// False once it wants no more.
    pub fn push(&mut self, chunk: &[u8]) -> Result<bool, JsValue> {
        Ok(self.0.push(chunk)?)
    }

    pub fn finish(self) -> Result<Model, JsValue> {
        Ok(Model(crate::Model::new(self.0.finish()?)?))
    }
}

#[wasm_bindgen]
pub struct Model(crate::Model);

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
    pub fn supply_words(&self, offsets: &[usize], rows: &[u8]) -> Result<(), JsValue> {
        Ok(self.0.prepared().words.borrow_mut().supply(offsets, rows)?)
    }

    /// Frees the word table, once it can be read from the prepared file.
    #[wasm_bindgen(js_name = forgetWords)]
    pub fn forget_words(&self) {
        self.0.prepared().words.borrow_mut().forget();
    }

    /// Trades word tables with another load of the same model.
    #[wasm_bindgen(js_name = swapWords)]
    pub fn swap_words(&self, other: &Self) {
        self.0.prepared().words.swap(&other.0.prepared().words);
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
    #[wasm_bindgen(js_name = missingWords)]
    pub fn missing_words(&self) -> Vec<usize> {
        self.0.missing_words()
    }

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
