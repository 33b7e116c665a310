//! A model ready to run, and how each task divides its text into passes.

use std::{cell::OnceCell, ops::Range, rc::Rc};

use crate::{
    Error, Result,
    job::{Goal, Job},
    network::{
        Encoder,
        adapter::Adapter,
        head::{Head, Task},
    },
    text::{Sequence, Token, Tokenizer, windows},
    weights::{Prepared, Preparer},
};

/// Tokens that neighbouring windows share, so that a sentence or a name is whole in one of them.
const OVERLAP: usize = 64;
/// A pair of long texts needs the product of their windows.
const MAX_PASSES: usize = 4_000;
/// Tokens take many times the memory of their text.
const MAX_TEXT_BYTES: usize = 4_000_000;
const MIN_WINDOW: usize = 8;
/// `training/adapter.py` fits it to the English entailment model.
const ADAPTER: &[u8] = include_bytes!("adapter.bin");

/// Cheap to clone: clones share their weights.
#[derive(Clone)]
pub struct Model {
    prepared: Rc<Prepared>,
    pub(crate) encoder: Rc<Encoder>,
    pub(crate) head: Rc<Head>,
    /// Read when it is first needed.
    adapter: Rc<OnceCell<Rc<Adapter>>>,
    tokenizer: Rc<Tokenizer>,
    labels: Rc<[String]>,
    window: usize,
    pub(crate) layers: usize,
}

impl Model {
    pub fn prepare(preparer: Preparer) -> Result<Self> {
        let mut prepared = preparer.finish()?;
        let distances = Encoder::read(&prepared)?.project_near_distances();
        prepared.fill_distances(&distances)?;
        Self::new(prepared)
    }

    pub fn new(prepared: Prepared) -> Result<Self> {
        let config = &prepared.config;
        let model = Self {
            head: Head::read(&prepared)?.into(),
            adapter: Rc::default(),
            tokenizer: Tokenizer::read(&prepared)?.into(),
            encoder: Encoder::read(&prepared)?.into(),
            labels: config.id2label.values().cloned().collect(),
            window: config.positions,
            layers: config.layers,
            prepared: prepared.into(),
        };
        model.limited(None, None)
    }

    /// The same weights, reading at most `window` tokens a pass and stopping after `layers` layers.
    pub fn limited(&self, window: Option<usize>, layers: Option<usize>) -> Result<Self> {
        let window = window.unwrap_or(self.window).min(self.window);
        let layers = layers.unwrap_or(self.layers).min(self.layers);
        if window < MIN_WINDOW || layers == 0 {
            return Err(Error::model(format!(
                "it needs a layer and a window of {MIN_WINDOW} tokens"
            )));
        }
        Ok(Self {
            window,
            layers,
            ..self.clone()
        })
    }

    pub fn prepared(&self) -> &Prepared {
        &self.prepared
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    /// Gives the mean of every token's state, scaled to length one.
    pub fn embed(&self, text: &str) -> Result<Job> {
        self.read_alone(Task::Embed, text, 0)
    }

    /// Gives the entities in `text`.
    pub fn tag(&self, text: &str) -> Result<Job> {
        self.read_alone(Task::Tag, text, OVERLAP)
    }

    /// Gives label probabilities for each window of `first`, with each window of `second`.
    pub fn classify(&self, first: &str, second: Option<&str>) -> Result<Job> {
        let Some(second) = second else {
            return self.read_alone(Task::Classify, first, OVERLAP);
        };
        let passes = self.frame_pair(first, second)?;
        let passes = passes.into_iter().map(|(pass, _)| pass);
        Ok(Job::new(self, passes.collect(), Goal::Labels))
    }

    /// Gives, for the same windows, how well `first` supports each token of `second`.
    pub fn mark(&self, first: &str, second: &str) -> Result<Job> {
        let adapter = self.adapter()?;
        let model = self.limited(None, Some(adapter.depth()))?;
        let (passes, starts) = self.frame_pair(first, second)?.into_iter().unzip();
        Ok(Job::new(&model, passes, Goal::Marks { adapter, starts }))
    }

    fn adapter(&self) -> Result<Rc<Adapter>> {
        if let Some(adapter) = self.adapter.get() {
            return Ok(adapter.clone());
        }
        let config = &self.prepared.config;
        let adapter = Adapter::read(ADAPTER, config.width, config.inner_width)?;
        Ok(self.adapter.get_or_init(|| adapter.into()).clone())
    }

    /// Each pass, and for each of its tokens of `second`, the byte at which its word starts.
    fn frame_pair(&self, first: &str, second: &str) -> Result<Vec<(Sequence, Vec<usize>)>> {
        let (first, second) = (self.tokenize(first)?, self.tokenize(second)?);
        let rooms = windows::share(self.window - 3, first.len(), second.len());
        let firsts = windows::split(&first, rooms.0, OVERLAP);
        let seconds = windows::split(&second, rooms.1, OVERLAP);
        self.admit(Task::Classify, firsts.len().saturating_mul(seconds.len()))?;
        let pairs = firsts
            .iter()
            .flat_map(|a| seconds.iter().map(move |b| (a.clone(), b.clone())));
        let frame = |(a, b): (Range<usize>, Range<usize>)| {
            let starts = second[b.clone()].iter().map(|token| token.word.start);
            (
                self.tokenizer.frame(&first[a], Some(&second[b])),
                starts.collect(),
            )
        };
        Ok(pairs.map(frame).collect())
    }

    fn read_alone(&self, task: Task, text: &str, overlap: usize) -> Result<Job> {
        let tokens = self.tokenize(text)?;
        let windows = windows::split(&tokens, self.window - 2, overlap);
        self.admit(task, windows.len())?;
        let frame = |window| self.tokenizer.frame(&tokens[window], None);
        let passes = windows.iter().cloned().map(frame).collect();
        let goal = match task {
            Task::Embed => Goal::Vector,
            Task::Classify => Goal::Labels,
            Task::Tag => Goal::Entities { tokens, windows },
        };
        Ok(Job::new(self, passes, goal))
    }

    fn admit(&self, task: Task, windows: usize) -> Result<()> {
        // Any encoder has states to average, whatever its head.
        if task != self.head.task && task != Task::Embed {
            let message = format!("it is made to {:?}, not to {task:?}", self.head.task);
            return Err(Error::model(message.to_lowercase()));
        }
        within(windows, MAX_PASSES, "passes")
    }

    fn tokenize(&self, text: &str) -> Result<Vec<Token>> {
        within(text.len(), MAX_TEXT_BYTES, "bytes")?;
        Ok(self.tokenizer.tokenize(text))
    }
}

fn within(size: usize, limit: usize, unit: &'static str) -> Result<()> {
    if size > limit {
        return Err(Error::TooLong { size, limit, unit });
    }
    Ok(())
}
