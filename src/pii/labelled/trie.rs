//! Words that are looked up a character at a time, so a search stops as soon as nothing can match.
//!
//! Every process builds the glossary anew, so the nodes lie in one vector and nothing is hashed.

/// Stands for the characters read so far.
#[derive(Clone, Copy)]
pub struct Place(usize);

pub const ROOT: Place = Place(0);

pub struct Trie<T>(Vec<Node<T>>);

/// The root is nobody's child or sibling, so its index, zero, also means none.
struct Node<T> {
    byte: u8,
    first_child: usize,
    sibling: usize,
    value: Option<T>,
}

impl<T: Copy> Trie<T> {
    pub fn new() -> Self {
        Self(vec![Node::new(0, 0)])
    }

    /// Gives `value` to the word that goes on from a place with `rest`, and returns where it ends.
    pub fn insert(&mut self, Place(mut at): Place, rest: &str, value: T) -> Place {
        for &byte in rest.as_bytes() {
            at = self.child(at, byte).unwrap_or_else(|| {
                let new = self.0.len();
                let sibling = std::mem::replace(&mut self.0[at].first_child, new);
                self.0.push(Node::new(byte, sibling));
                new
            });
        }
        self.0[at].value = Some(value);
        Place(at)
    }

    /// `None` if no word goes on with `next`.
    pub fn after(&self, Place(at): Place, next: char) -> Option<Place> {
        let mut buffer = [0; 4];
        let mut bytes = next.encode_utf8(&mut buffer).bytes();
        bytes
            .try_fold(at, |at, byte| self.child(at, byte))
            .map(Place)
    }

    pub fn value(&self, Place(at): Place) -> Option<T> {
        self.0[at].value
    }

    fn child(&self, parent: usize, byte: u8) -> Option<usize> {
        let nodes = self.0.as_slice();
        let mut at = nodes[parent].first_child;
        while at != 0 && nodes[at].byte != byte {
            at = nodes[at].sibling;
        }
        (at != 0).then_some(at)
    }
}

impl<T> Node<T> {
    fn new(byte: u8, sibling: usize) -> Self {
        Self {
            byte,
            first_child: 0,
            sibling,
            value: None,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn agrees_with_a_map() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut word = || {
            String::from_iter(
                (0..rng.usize(1..5)).map(|_| ['a', 'b', 'é', 'è', '名'][rng.usize(..5)]),
            )
        };
        let (mut trie, mut map) = (Trie::new(), HashMap::new());
        for value in 0..100 {
            let word = word();
            trie.insert(ROOT, &word, value);
            map.insert(word, value);
        }
        for word in std::iter::repeat_with(word).take(1_000) {
            let place = word.chars().try_fold(ROOT, |at, c| trie.after(at, c));
            assert_eq!(
                place.is_some(),
                map.keys().any(|key| key.starts_with(&word))
            );
            assert_eq!(place.and_then(|at| trie.value(at)), map.get(&word).copied());
        }
    }
}
