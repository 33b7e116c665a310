use super::models::Models;
use crate::assessment::Assessment;
use crate::error::{Code, Error, Result};

pub async fn assess(_: &Models<'_>, _: &str, _: &str) -> Result<Assessment> {
    Err(Error::new(
        Code::NeedsHostedJudge,
        crate::judge::HOW_TO_HOST,
    ))
}
