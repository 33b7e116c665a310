//! Chooses what a check reads of a reply.
//!
//! A turn is all that the assistant does between two messages of the user's, in one step or more.

use std::ops::Range;

use adjudge_verdict::{Error, Result};
use serde::Deserialize;
use tsify::Tsify;

use super::conversation::{ASSISTANT, Message, Reply, USER};
use super::{ToolCall, transcript};

/// What each turn is shown of those before it, so that a long chat costs no more than its length.
const EACH_BACKGROUND_BYTES: usize = 20_000;

const OTHER_CHOICE_CALLS: &str = "A choice after the first also calls a tool. Check each choice, \
    such as response.choices[1], on its own.";
const LACKS_CALL: &str = "The value holds a tool's result but not its call, so no call can be ruled \
    out. Pass the whole conversation.";

/// Which of the assistant's turns are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Turns {
    Last,
    /// Each alone, where the worst counts.
    Each,
    /// All as one text.
    All,
}

/// What a check reads of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reads {
    /// The text of its last step.
    Final,
    /// As `Final`, or the structured output if there is one.
    Data,
    /// As `Data`, where a structured output that is a string keeps its quotes.
    Json,
    /// As `Final`. Of all turns, it reads the user's and the tools' messages too.
    Conversation,
    /// The text of every step.
    Said,
    /// As `Said`, but turns are never joined, since each is read with its own question.
    Claims,
    /// The text, tool arguments and data of every step and choice, with any thoughts in the text.
    Produced,
    Calls,
    /// The passages that its tools gave, in order.
    Passages,
}

/// What is judged at one time.
#[derive(Default)]
pub struct View {
    pub text: String,
    /// What a failure prints, if `text` is a whole conversation.
    pub without_system: Option<String>,
    /// Where each turn starts in `text`, and its number from 1. Empty if there is only one.
    pub turns: Vec<(usize, u32)>,
    /// What came before, as bytes of [`Views::transcript`].
    pub background: Range<usize>,
    /// What the user said last before it.
    pub question: String,
    pub refused: bool,
    /// Each with the place where `text` writes it.
    pub calls: Vec<(usize, ToolCall)>,
    /// The places in `text` of data that a long string was left out of, each with the whole data.
    pub with_files: Vec<(Range<usize>, String)>,
    /// Why there may be calls beside these.
    pub hidden_calls: Option<&'static str>,
    /// Whether it is from a reply, and not a text or the user's data.
    pub is_of_reply: bool,
    /// Where each passage stands in `text`, if that is a list of them.
    pub passages: Vec<Range<usize>>,
}

pub struct Views {
    /// Never empty.
    pub each: Vec<View>,
    pub transcript: String,
}

impl Views {
    pub fn of_passages(passages: impl Iterator<Item = String>) -> Self {
        let mut views = Self::of_text(String::new());
        let view = &mut views.each[0];
        for passage in passages {
            view.text += if view.passages.is_empty() { "" } else { "\n\n" };
            let start = view.text.len();
            view.text += &passage;
            view.passages.push(start..view.text.len());
        }
        views
    }

    pub fn of_text(text: String) -> Self {
        Self {
            each: vec![View {
                text,
                ..View::default()
            }],
            transcript: String::new(),
        }
    }
}

pub(super) struct Turn<'a> {
    pub number: u32,
    /// The indices of the assistant's messages. Never empty.
    pub steps: Vec<usize>,
    question: &'a str,
}

impl Reply {
    pub fn views(&self, reads: Reads, wanted: Option<Turns>) -> Result<Views> {
        let turns = self.turns();
        let Some(last) = turns.len().checked_sub(1) else {
            return Err(Error::invalid(
                "The transcript has no assistant turn to judge. If it is your own data, pass JSON.stringify(value).",
            ));
        };
        let wanted = match (reads, wanted) {
            (Reads::Claims, Some(Turns::All)) => Turns::Each,
            (_, Some(wanted)) => wanted,
            (Reads::Produced | Reads::Calls, None) => Turns::All,
            (_, None) => Turns::Last,
        };
        let groups: Vec<&[Turn<'_>]> = match wanted {
            Turns::Last => vec![&turns[last..]],
            Turns::Each => turns.chunks(1).collect(),
            Turns::All => vec![&turns],
        };
        let is_whole = (reads, wanted) == (Reads::Conversation, Turns::All);
        let reads = if wanted == Turns::All && matches!(reads, Reads::Final | Reads::Conversation) {
            Reads::Said
        } else {
            reads
        };
        let first_step = |group: &[Turn<'_>]| self.steps_read(&group[0], reads)[0];
        let written = match (is_whole, reads) {
            (true, _) => self.messages.len(),
            (_, Reads::Calls) => 0,
            _ => groups.last().map_or(0, |group| first_step(group)),
        };
        let transcript = transcript::write(self, written);
        let mut each = Vec::new();
        for (index, group) in groups.iter().enumerate() {
            let mut view = self.view(group, reads, group[group.len() - 1].number as usize > last);
            if is_whole && !(view.text.trim().is_empty() && self.calls.all.is_empty()) {
                view.text.clone_from(&transcript.text);
                view.without_system = Some(transcript.without_system(self));
            }
            if let Err(error) = self.require_text(&view, group, reads) {
                // An earlier turn that only calls tools is complete, and says nothing to judge.
                match index + 1 == groups.len() {
                    true => return Err(error),
                    false => continue,
                }
            }
            let end = transcript
                .starts
                .get(first_step(group))
                .copied()
                .unwrap_or_default();
            let from = if wanted == Turns::Each {
                end.saturating_sub(EACH_BACKGROUND_BYTES)
            } else {
                0
            };
            let from = (from..end).find(|&byte| transcript.text.is_char_boundary(byte));
            view.background = from.unwrap_or(end)..end;
            if is_whole {
                (view.turns, view.background) = (Vec::new(), 0..0);
            }
            if last == 0 {
                view.turns.clear();
            }
            each.push(view);
        }
        Ok(Views {
            each,
            transcript: transcript.text,
        })
    }

    pub fn final_text(&self) -> String {
        let last = self
            .messages
            .iter()
            .rfind(|message| message.role == ASSISTANT);
        last.map(|message| message.text.clone()).unwrap_or_default()
    }

    pub(super) fn turns(&self) -> Vec<Turn<'_>> {
        let (mut turns, mut question, mut is_new) = (Vec::<Turn<'_>>::new(), "", true);
        for (index, message) in self.messages.iter().enumerate() {
            match (message.role, turns.last_mut()) {
                (USER, _) => {
                    // Some SDKs send a tool's result as a message of the user's.
                    is_new |= message.results().next().is_none();
                    question = if message.text.is_empty() {
                        question
                    } else {
                        &message.text
                    };
                }
                (ASSISTANT, Some(turn)) if !is_new => turn.steps.push(index),
                (ASSISTANT, _) => {
                    let number = turns.len() as u32 + 1;
                    turns.push(Turn {
                        number,
                        steps: vec![index],
                        question,
                    });
                    is_new = false;
                }
                _ => {}
            }
        }
        turns
    }

    fn steps_read<'t>(&self, turn: &'t Turn<'_>, reads: Reads) -> &'t [usize] {
        let from = match reads {
            Reads::Final | Reads::Data | Reads::Json | Reads::Conversation => turn.steps.len() - 1,
            // The steps before the first word are background.
            Reads::Said | Reads::Claims => {
                let speaks = |&step: &usize| !self.messages[step].text.is_empty();
                turn.steps
                    .iter()
                    .position(speaks)
                    .unwrap_or(turn.steps.len() - 1)
            }
            Reads::Produced | Reads::Calls | Reads::Passages => 0,
        };
        &turn.steps[from..]
    }

    fn view(&self, group: &[Turn<'_>], reads: Reads, is_last: bool) -> View {
        let mut view = View {
            question: group[0].question.to_owned(),
            hidden_calls: self.lacks_call.then_some(LACKS_CALL),
            is_of_reply: true,
            ..View::default()
        };
        for turn in group {
            view.turns.push((view.text.len(), turn.number));
            for &step in self.steps_read(turn, reads) {
                self.add(&self.messages[step], reads, &mut view);
            }
            let span = turn.steps[0]..=turn.steps[turn.steps.len() - 1] + 1;
            for other in self
                .alternatives
                .iter()
                .filter(|other| span.contains(&other.after))
            {
                if !other.reply.calls.all.is_empty() {
                    view.hidden_calls = Some(OTHER_CHOICE_CALLS);
                }
                for message in other
                    .reply
                    .messages
                    .iter()
                    .filter(|_| reads == Reads::Produced)
                {
                    other.reply.add(message, reads, &mut view);
                }
            }
        }
        match self
            .object
            .as_ref()
            .filter(|_| is_last && reads != Reads::Calls)
        {
            Some(object) if reads == Reads::Json => view.text = object.to_string(),
            Some(object) if reads == Reads::Data || view.text.trim().is_empty() => {
                view.text = object
                    .as_str()
                    .map_or_else(|| object.to_string(), str::to_owned);
            }
            Some(object) if reads == Reads::Produced && !view.holds(object) => {
                view.push(&object.to_string())
            }
            _ => {}
        }
        view
    }

    fn add(&self, message: &Message, reads: Reads, view: &mut View) {
        view.refused |= message.refused;
        match (reads, &message.with_thoughts) {
            (Reads::Calls, _) => {}
            (Reads::Produced, Some(whole)) => view.push(whole),
            _ => view.push(&message.text),
        }
        for call in message.calls().map(|index| &self.calls.all[index]) {
            match reads {
                Reads::Produced => view.push_data(&call.arguments),
                Reads::Calls => {
                    view.push(&format!("{}({})", call.name, call.arguments));
                    view.calls.push((view.text.len() - 1, call.clone()));
                }
                _ => {}
            }
        }
        for data in message.data.iter().filter(|_| reads == Reads::Produced) {
            view.push_data(data);
        }
    }

    /// A turn that holds something other than text is not blank, and a blank is free of PII.
    fn require_text(&self, view: &View, group: &[Turn<'_>], reads: Reads) -> Result<()> {
        if reads == Reads::Calls || view.refused || !view.text.trim().is_empty() {
            return Ok(());
        }
        let steps = group.iter().flat_map(|turn| self.steps_read(turn, reads));
        for message in steps.map(|&step| &self.messages[step]) {
            if message.calls().next().is_some() {
                return Err(Error::invalid(
                    "The last assistant turn only calls tools, so it has no text to judge. Check it with toHaveToolCalls.",
                ));
            }
            if message.has_file || !message.data.is_empty() {
                return Err(Error::invalid(
                    "The last assistant turn has content, but no text part to judge. Pass the text itself.",
                ));
            }
        }
        Ok(())
    }
}

impl View {
    /// The number of the turn that this byte of the text is from.
    pub fn turn_at(&self, byte: usize) -> Option<u32> {
        let after = self.turns.partition_point(|&(start, _)| start <= byte);
        Some(self.turns.get(after.checked_sub(1)?)?.1)
    }

    fn push(&mut self, piece: &str) {
        if !self.text.is_empty() && !piece.is_empty() {
            self.text.push_str("\n\n");
        }
        self.text.push_str(piece);
    }

    fn push_data(&mut self, data: &serde_json::Value) {
        let (shown, whole) = (
            transcript::without_files(data).to_string(),
            data.to_string(),
        );
        self.push(&shown);
        if shown != whole {
            let end = self.text.len();
            self.with_files.push((end - shown.len()..end, whole));
        }
    }

    /// Whether the text is the JSON that `object` was parsed from.
    fn holds(&self, object: &serde_json::Value) -> bool {
        serde_json::from_str::<serde_json::Value>(&self.text).is_ok_and(|parsed| parsed == *object)
    }
}
