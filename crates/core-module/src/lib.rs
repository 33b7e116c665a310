//! Links the core's own exports: the exact checks, edit distance, redaction and configuration.
//!
//! None of them reaches a judged check, so the linker leaves the judges out of this module.

extern crate adjudge;
