//! The run crate as JavaScript sees it.

mod calibrate;
mod compare;
mod dashboard;
mod evals;
mod ingest;
mod init;
mod langsmith;
mod record;
mod report;
