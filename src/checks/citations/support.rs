//! Has grounding judge some of an output's sentences against some of the passages.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::ops::Range;

use crate::checks::grounded::{Claims, hosted};
use crate::judge::offline::models::Models;
use crate::judge::offline::{grounding, language};
use crate::judge::{Chosen, Halt, Hosted, Judge};
use crate::pipeline::assessment::Observation;
use crate::text::document::Unit;
use crate::text::quote::Source;
use crate::text::words::{self, Word};

pub struct Support<'a> {
    judge: &'a Judge<'a>,
    reader: Reader<'a>,
    pub text: &'a str,
    pub units: &'a [Unit],
    pub passages: &'a [&'a str],
    stems: Vec<OnceCell<HashSet<String>>>,
}

enum Reader<'a> {
    Hosted(Hosted<'a>, Vec<Source<'a>>),
    Offline(Models<'a>, grounding::Reply<'a>),
}

impl<'a> Support<'a> {
    pub async fn new(
        judge: &'a Judge<'a>,
        text: &'a str,
        units: &'a [Unit],
        passages: &'a [&'a str],
    ) -> Result<Self, Halt> {
        let reader = match judge.choose()? {
            Chosen::Hosted(hosted) => {
                Reader::Hosted(hosted, passages.iter().map(|it| Source::new(it)).collect())
            }
            Chosen::Offline(models) => {
                let language = language::of(&[&[text], passages].concat())?;
                let reply = grounding::Reply::read(&models, language, text, judge.question());
                let reply = reply.await?;
                Reader::Offline(models, reply)
            }
        };
        Ok(Self {
            judge,
            reader,
            text,
            units,
            passages,
            stems: vec![OnceCell::new(); passages.len()],
        })
    }

    pub fn stems(&self, passage: usize) -> &HashSet<String> {
        self.stems[passage].get_or_init(|| stems([self.passages[passage]]))
    }

    pub fn holds(&self, claim: &Observation) -> bool {
        self.judge.threshold().admits(claim.score)
    }

    /// An observation for each claim among `units`. Both lists hold indices, in order.
    pub async fn of(&self, units: &[usize], cited: &[usize]) -> Result<Vec<Observation>, Halt> {
        let units = Vec::from_iter(units.iter().map(|&at| self.units[at].clone()));
        let observations = match &self.reader {
            Reader::Hosted(judge, sources) => {
                let passages = Vec::from_iter(cited.iter().map(|&at| &sources[at]));
                let asked = hosted::ask_about(self.judge, judge, self.text, &units, &passages);
                asked.await?.observations
            }
            Reader::Offline(models, reply) => {
                let passages = self.texts(cited);
                let starts = |start| units.binary_search_by_key(&start, |unit| unit.span.start);
                (reply.judge(models, &passages, |span| starts(span.start).is_ok())).await?
            }
        };
        Ok(renumbered(observations, cited))
    }

    /// As [`Self::of`], for a span that is a claim whatever the judge takes it for.
    pub async fn of_claim(
        &self,
        span: Range<usize>,
        cited: &[usize],
    ) -> Result<Vec<Observation>, Halt> {
        let observations = match &self.reader {
            Reader::Hosted(judge, sources) => {
                let passages = Vec::from_iter(cited.iter().map(|&at| &sources[at]));
                let claim = Claims::Given(vec![span]);
                let asked = hosted::ask(self.judge, judge, self.text, claim, &passages);
                asked.await?.observations
            }
            Reader::Offline(models, reply) => {
                (reply.judge_given(models, &self.texts(cited), &span)).await?
            }
        };
        Ok(renumbered(observations, cited))
    }

    fn texts(&self, cited: &[usize]) -> Vec<&'a str> {
        cited.iter().map(|&at| self.passages[at]).collect()
    }
}

pub fn stems<'a>(texts: impl IntoIterator<Item = &'a str>) -> HashSet<String> {
    let words = texts.into_iter().flat_map(words::split);
    words.filter(Word::is_content).map(|it| it.stem()).collect()
}

fn renumbered(mut observations: Vec<Observation>, cited: &[usize]) -> Vec<Observation> {
    for part in &mut observations {
        part.evidence = part.evidence.take().and_then(|mut evidence| {
            evidence.passage = *cited.get(evidence.passage)?;
            Some(evidence)
        });
    }
    observations
}
