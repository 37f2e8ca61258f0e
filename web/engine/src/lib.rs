//! The library, as the page's worker calls it: a job comes as JSON, and its result goes back as text.

mod job;
mod model;

use exact_explorer::{Budget, Diagnostic, Error, Limits, Progress};
use serde_json::json;
use wasm_bindgen::prelude::wasm_bindgen;

/// A table doubles as it grows, and the address space has 4 GB.
const GIGABYTES: f64 = 1.5;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = listener)]
    fn progress(stage: &str, states: f64);
    #[wasm_bindgen(js_namespace = listener)]
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Does a [`job::Job`] in at most so many seconds.
///
/// # Errors
/// A refusal, as JSON.
#[wasm_bindgen]
pub fn run(job: &str, seconds: f64) -> Result<String, String> {
    let job: job::Job = serde_json::from_str(job)
        .map_err(|error| json!({ "message": error.to_string() }).to_string())?;
    let limits = Limits { seconds, gigabytes: GIGABYTES, ..Limits::default() };
    let watcher = |Progress { stage, states, .. }| progress(stage, states as f64);
    job.run(&Budget::watched(limits, watcher)).map_err(|error| refusal(&error).to_string())
}

fn refusal(error: &Error) -> serde_json::Value {
    let is_too_large = error.resource().is_some();
    match error {
        Error::InSource(diagnostic) => {
            let Diagnostic { message, origin, line, text, span, notes, .. } = &**diagnostic;
            // JavaScript counts in UTF-16.
            let columns = [span.start, span.end].map(|end| text[..end].encode_utf16().count());
            let place =
                (origin == model::NAME).then(|| json!({ "line": line, "columns": columns }));
            json!({ "message": message, "notes": notes, "place": place, "isTooLarge": is_too_large })
        }
        Error::Line { line, cause } => {
            json!({ "message": cause.to_string(), "place": { "line": line }, "isTooLarge": is_too_large })
        }
        _ => json!({ "message": error.to_string(), "isTooLarge": is_too_large }),
    }
}
