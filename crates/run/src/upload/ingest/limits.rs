//! The wire format's longest strings, in UTF-16 units. The upload cuts to them, and the dashboard
//! refuses more.

pub const PROJECT_SLUG: usize = 100;
pub const CI_PROVIDER: usize = 50;
pub const CI_RUN_URL: usize = 2000;
pub const BRANCH: usize = 500;
pub const COMMIT_SHA: usize = 100;
pub const TEST_NAME: usize = 500;
pub const TEST_FILE: usize = 1000;
/// Of the output and the expected value. The context may be twice as long.
pub const TEXT: usize = 50_000;
pub const REASONING: usize = 5000;
pub const JUDGE_MODEL: usize = 100;
/// Of a matcher, test id, project or suite in the added fields.
pub const ADDED_NAME: usize = 200;

pub const MAX_TOKENS: u32 = 500_000;
pub const MAX_COST_USD: f64 = 100.0;

pub fn is_slug(slug: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    (1..=PROJECT_SLUG).contains(&slug.len()) && slug.bytes().all(is_allowed)
}
