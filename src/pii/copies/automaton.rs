//! Finds every stretch that a text shares with one other, in time linear in both.
//!
//! It is a suffix automaton. Unlike a table of short pieces, it is not misled by a piece that the
//! other text repeats.

use std::ops::Range;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct State {
    /// Of the longest stretch that leads here.
    length: u32,
    /// Where that stretch first ends.
    end: u32,
    /// The state of its longest suffix that also ends somewhere else.
    link: u32,
    first_edge: u32,
}

#[derive(Clone, Copy)]
struct Edge {
    byte: u8,
    to: u32,
    next: u32,
}

pub struct Automaton {
    states: Vec<State>,
    edges: Vec<Edge>,
}

/// A shared stretch that cannot be made longer at either end.
#[derive(Debug, PartialEq)]
pub struct Run {
    pub text: Range<usize>,
    /// Where it first starts in the automaton's own text.
    pub from: usize,
}

impl Automaton {
    pub fn new(bytes: &[u8]) -> Self {
        let mut all = Self {
            states: Vec::new(),
            edges: Vec::new(),
        };
        let mut last = all.add_state(0, 0, NONE);
        for (&byte, end) in bytes.iter().zip(1..) {
            let (mut at, new) = (last, all.add_state(end, end, 0));
            while at != NONE && all.edge(at, byte).is_none() {
                all.add_edge(at, byte, new);
                at = all.state(at).link;
            }
            if at != NONE {
                all.states[new as usize].link = all.split(at, byte);
            }
            last = new;
        }
        all
    }

    /// In order, those of `least` bytes or more.
    pub fn runs(&self, text: &[u8], least: usize) -> Vec<Run> {
        let (mut runs, mut at, mut length) = (Vec::new(), 0, 0);
        for end in 0..=text.len() {
            let step = |at| Some(self.edges[self.edge(at, *text.get(end)?)?].to);
            let mut next = step(at);
            if next.is_none() && length >= least {
                let (text, from) = (end - length..end, self.state(at).end as usize - length);
                runs.push(Run { text, from });
            }
            while next.is_none() && at != 0 {
                at = self.state(at).link;
                (length, next) = (self.state(at).length as usize, step(at));
            }
            (at, length) = next.map_or((0, 0), |next| (next, length + 1));
        }
        runs
    }

    /// The state for exactly the stretch of `at` and then `byte`, made if a longer one shares it.
    fn split(&mut self, mut at: u32, byte: u8) -> u32 {
        let old = self.edge(at, byte).map_or(0, |edge| self.edges[edge].to);
        let (shared, length) = (self.state(old), self.state(at).length + 1);
        if shared.length == length {
            return old;
        }
        let (new, mut edge) = (
            self.add_state(length, shared.end, shared.link),
            shared.first_edge,
        );
        while let Some(&Edge { byte, to, next }) = self.edges.get(edge as usize) {
            self.add_edge(new, byte, to);
            edge = next;
        }
        while at != NONE
            && let Some(edge) = self.edge(at, byte)
            && self.edges[edge].to == old
        {
            self.edges[edge].to = new;
            at = self.state(at).link;
        }
        self.states[old as usize].link = new;
        new
    }

    fn state(&self, at: u32) -> State {
        self.states[at as usize]
    }

    fn edge(&self, from: u32, byte: u8) -> Option<usize> {
        let mut at = self.state(from).first_edge as usize;
        while self.edges.get(at)?.byte != byte {
            at = self.edges[at].next as usize;
        }
        Some(at)
    }

    fn add_state(&mut self, length: u32, end: u32, link: u32) -> u32 {
        self.states.push(State {
            length,
            end,
            link,
            first_edge: NONE,
        });
        self.states.len() as u32 - 1
    }

    fn add_edge(&mut self, from: u32, byte: u8, to: u32) {
        let first = &mut self.states[from as usize].first_edge;
        let next = std::mem::replace(first, self.edges.len() as u32);
        self.edges.push(Edge { byte, to, next });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_naive_search() {
        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..500 {
            let [own, text] =
                [(); 2].map(|()| Vec::from_iter((0..random.usize(..30)).map(|_| random.u8(..3))));
            let place = |span: Range<usize>| {
                let piece = text.get(span)?;
                own.windows(piece.len()).position(|it| it == piece)
            };
            let mut naive = Vec::new();
            for end in 2..=text.len() {
                let first = (0..end - 1).find_map(|start| Some((start, place(start..end)?)));
                if let Some((start, from)) = first.filter(|it| place(it.0..end + 1).is_none()) {
                    let text = start..end;
                    naive.push(Run { text, from });
                }
            }
            assert_eq!(Automaton::new(&own).runs(&text, 2), naive);
        }
    }
}
