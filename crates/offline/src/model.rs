//! A model ready to run, and how each task divides its text into passes.

use std::rc::Rc;

use crate::{
    Error, Result,
    config::Config,
    job::{Goal, Job},
    network::{
        Encoder,
        head::{Head, Task},
    },
    text::{Tokenizer, windows},
    weights::Prepared,
};

/// Tokens that neighbouring windows share, so that a sentence or a name is whole in one of them.
const OVERLAP: usize = 64;
/// About half a million words of one text. A pair of long texts needs the product of their windows.
const MAX_PASSES: usize = 2_000;
const MIN_WINDOW: usize = 8;

/// Cheap to clone: clones share their weights.
#[derive(Clone)]
pub struct Model {
    pub(crate) encoder: Rc<Encoder>,
    pub(crate) head: Rc<Head>,
    tokenizer: Rc<Tokenizer>,
    labels: Rc<[String]>,
    window: usize,
    pub(crate) layers: usize,
}

impl Model {
    pub fn new(prepared: Prepared) -> Result<Self> {
        let config = Config::parse(prepared.blob("config")?)?;
        let model = Self {
            head: Head::read(&prepared, &config)?.into(),
            tokenizer: Tokenizer::read(&prepared, config.vocab_size)?.into(),
            encoder: Encoder::read(prepared, &config)?.into(),
            labels: config.id2label.into_values().collect(),
            window: config.positions,
            layers: config.layers,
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
        self.encoder.prepared()
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn token_ids(&self, text: &str) -> Vec<u32> {
        self.tokenizer
            .tokenize(text)
            .iter()
            .map(|token| token.id)
            .collect()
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
        let (first, second) = (
            self.tokenizer.tokenize(first),
            self.tokenizer.tokenize(second),
        );
        let rooms = windows::share(self.window - 3, first.len(), second.len());
        let firsts = windows::split(&first, rooms.0, OVERLAP);
        let seconds = windows::split(&second, rooms.1, OVERLAP);
        self.admit(Task::Classify, firsts.len().saturating_mul(seconds.len()))?;
        let pairs = firsts
            .iter()
            .flat_map(|a| seconds.iter().map(move |b| (a.clone(), b.clone())));
        let passes = pairs.map(|(a, b)| self.tokenizer.frame(&first[a], Some(&second[b])));
        Ok(Job::new(self, passes.collect(), Goal::Labels))
    }

    fn read_alone(&self, task: Task, text: &str, overlap: usize) -> Result<Job> {
        let tokens = self.tokenizer.tokenize(text);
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
        if task != self.head.task {
            let message = format!("it is made to {:?}, not to {task:?}", self.head.task);
            return Err(Error::model(message.to_lowercase()));
        }
        if windows > MAX_PASSES {
            return Err(Error::TooLong {
                windows,
                limit: MAX_PASSES,
            });
        }
        Ok(())
    }
}
