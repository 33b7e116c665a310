//! A tensor that is used where it lies in a model's body.
//!
//! Touching new memory is the largest cost of loading a model, so nothing is copied out.

use std::{
    marker::PhantomData,
    ops::{Deref, Range},
    rc::Rc,
};

use bytemuck::Pod;

pub struct Stored<T> {
    body: Rc<Vec<u8>>,
    bytes: Range<usize>,
    values: PhantomData<T>,
}

impl<T: Pod> Stored<T> {
    /// `None` unless those bytes are whole, aligned values.
    pub fn new(body: &Rc<Vec<u8>>, bytes: Range<usize>) -> Option<Self> {
        bytemuck::try_cast_slice::<u8, T>(body.get(bytes.clone())?).ok()?;
        Some(Self {
            body: body.clone(),
            bytes,
            values: PhantomData,
        })
    }

    /// One of `count` equal parts, which are whole values.
    pub fn nth_of(self, index: usize, count: usize) -> Self {
        let size = self.bytes.len() / count;
        let start = self.bytes.start + index * size;
        Self {
            bytes: start..start + size,
            ..self
        }
    }
}

impl<T: Pod> Deref for Stored<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.body[self.bytes.clone()])
    }
}
