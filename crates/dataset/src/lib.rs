//! Reads the dataset files that need a large library: workbooks, YAML, and text that is not UTF-8.
//!
//! It is a wasm module of its own, so that a project with no such file never loads it.

pub mod text;
pub mod workbook;
pub mod yaml;

use serde::Serialize;

/// Why a file cannot be read. It quotes no cell, which may be private.
#[derive(Debug, Serialize)]
pub struct Fault {
    /// Counted from 1. In a workbook, the row.
    pub line: Option<u64>,
    pub problem: String,
}

impl Fault {
    fn new(problem: impl Into<String>) -> Self {
        Self {
            line: None,
            problem: problem.into(),
        }
    }

    fn at(line: u64, problem: impl Into<String>) -> Self {
        Self {
            line: Some(line),
            ..Self::new(problem)
        }
    }
}
