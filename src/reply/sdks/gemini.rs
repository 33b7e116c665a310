//! Gemini, whose parts are known by their fields and join with nothing between them.

use serde_json::Value;

use super::Sdk;
use crate::reply::calls::Stage;
use crate::reply::conversation::Reply;
use crate::reply::fields::{Fields, unknown};
use crate::reply::misread;
use crate::reply::{Read, message};
use crate::text::words::listed;

const FILES: &str = "inlineData fileData";
const CALLS: &str = "functionCall toolCall executableCode";
const RESULTS: &str = "functionResponse toolResponse codeExecutionResult";
const BESIDE: &str = "text thought thoughtSignature mediaResolution mediaProcessing";
/// The name of the tool that runs the model's own code.
const CODE_TOOL: &str = "code_execution";
const SEARCH_TOOL: &str = "google_search";

pub const SDK: Sdk = Sdk {
    is_own,
    item,
    block,
    ..Sdk::NONE
};

fn is_own(value: &Value) -> bool {
    is_response(value)
        || is_candidate(value)
        || value.any("functionCall functionResponse").has("name")
}

fn is_response(value: &Value) -> bool {
    value
        .list("candidates")
        .iter()
        .any(|each| each["content"].has("parts role") || each.has("finishReason"))
        || value.has("usageMetadata promptFeedback")
}

fn is_candidate(value: &Value) -> bool {
    !value.has("role")
        && (value["content"]["role"] == "model"
            || value["content"].has("parts") && value.has("finishReason index"))
}

fn item(value: &Value, reply: &mut Reply) -> Read<bool> {
    if is_response(value) {
        // When the SDK ran the tools itself, the response holds the steps that led to it.
        for each in value.list("automaticFunctionCallingHistory") {
            message::item(each, reply)?;
        }
        if value["promptFeedback"].has("blockReason") {
            reply.step();
            reply.refuse("");
        }
        for (position, each) in value.optional_list("candidates")?.iter().enumerate() {
            let index = each["index"].as_u64().filter(|&index| index > 0);
            candidate(each, reply.choice(index.unwrap_or(position as u64))?)?;
        }
        message::require_no_more(
            value,
            "candidates usageMetadata promptFeedback automaticFunctionCallingHistory",
        )?;
    } else if is_candidate(value) {
        candidate(value, reply)?;
    } else if value["role"] == "model" && value.has("parts") {
        content(value, reply)?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn candidate(candidate: &Value, reply: &mut Reply) -> Read {
    if !candidate.has("content finishReason") {
        return Err(unknown(candidate));
    }
    content(&candidate["content"], reply)?;
    let searches = &candidate["groundingMetadata"]["webSearchQueries"];
    if !searches[0].is_null() {
        reply.call(
            "",
            SEARCH_TOOL,
            &serde_json::json!({ "queries": searches }),
            Stage::Whole,
        );
        reply.result("", SEARCH_TOOL, &Value::Null, false);
    }
    message::require_no_more(candidate, "content")?;
    reply.stop(&candidate["finishReason"])
}

/// A chat's history keeps each chunk of a stream as a content of its own.
fn content(content: &Value, reply: &mut Reply) -> Read {
    reply.chunk();
    message::body(content, reply)
}

fn block(part: &Value, reply: &mut Reply) -> Read<bool> {
    let is_known = |name: &str| {
        [FILES, CALLS, RESULTS, BESIDE]
            .iter()
            .any(|names| listed(names, name))
            || name.ends_with("Metadata")
    };
    if !part.is_object()
        || !part
            .keys()
            .all(|name| is_known(name) || part[name].is_null())
    {
        return Ok(false);
    }
    if part.has("text") && part["thought"] != true {
        reply.say(part.required("text")?);
    }
    reply.last().has_file |= part.has(FILES);
    let (call, result) = (part.any(CALLS), part.any(RESULTS));
    if part.has("executableCode") {
        reply.call("", CODE_TOOL, call, Stage::Whole);
    } else if part.has(CALLS) {
        if call.has("partialArgs") {
            return Err(misread("adjudge does not read a call's `partialArgs`"));
        }
        reply.call(
            call.text("id"),
            call.required("name toolName toolType")?,
            message::arguments(call)?,
            Stage::Whole,
        );
    }
    if part.has("codeExecutionResult") {
        reply.result(
            "",
            CODE_TOOL,
            &result["output"],
            result["outcome"] != "OUTCOME_OK",
        );
    } else if part.has(RESULTS) {
        let response = &result["response"];
        let given = if response.has_only("output") {
            &response["output"]
        } else {
            response
        };
        reply.result(
            result.text("id"),
            result.label("name toolName toolType"),
            given,
            false,
        );
    }
    Ok(true)
}
