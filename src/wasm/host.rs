//! The [`Host`] that JavaScript supplies.

use std::cell::RefCell;

use async_trait::async_trait;
use js_sys::{Array, Float32Array, Object, Promise, Reflect};
use serde::de::DeserializeOwned;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

use crate::host::{Fetched, Host, HttpRequest, Transport};
use crate::host::{Inference, Inferred};
use adjudge_bridge::{from_js, to_js};

#[wasm_bindgen(typescript_custom_section)]
const HOST_INTERFACE: &str = r#"
export interface ModelProgress {
    /** `owner/name`, as on Hugging Face. */
    model: string;
    /** A model that is already in the cache gives only `"ready"`. */
    stage: "downloading" | "preparing" | "ready";
    loadedBytes: number;
    totalBytes: number;
}
/** A function from prompt to reply, whose verdicts are stored only if it has an `id`; or an AI SDK model. */
export type OwnJudge =
    | (((prompt: string, request: { schema: object; signal?: AbortSignal }) => string | object | Promise<string | object>) & { id?: string })
    | { provider: string; modelId: string; doGenerate(options: never): unknown };

export interface Host {
    signal: AbortSignal | undefined;
    now(): number;
    env(name: string): string | undefined;
    /** Each value that is set, followed by a NUL, which no value can hold. */
    envValues(names: string[]): string;
    mayReadEnv(name: string): boolean;
    uniqueId(): string;
    readFile(path: string): string | undefined;
    writeFile(path: string, text: string): void;
    writtenMs(path: string): number | undefined;
    removeFile(path: string): void;
    listFiles(folder: string): string[];
    keepNewest(folder: string, count: number): void;
    shareLedger(line: string): string;
    post(board: string, line: string): void;
    posts(board: string): string;
    /** 0 for the network, the number of the user's own function, or undefined if it is staged. */
    transport: number | undefined;
    inLine(isWaiting: boolean): void;
    /** Resolves when `signal` aborts. */
    stopped(signal: AbortSignal): Promise<void>;
    sleep(ms: number): Promise<void>;
    fetch(request: HttpRequest): Promise<Fetched>;
    infer(request: Inference, modelsDir: string | undefined): Promise<Inferred>;
    judgeVersion: string;
    modelChecksums(name: string, modelsDir: string | undefined): Promise<string | undefined>;
    requireModels(names: string[], modelsDir: string): Promise<void>;
    callBack(argument: unknown): Promise<unknown>;
    /** Gives a string if the pattern cannot be used. */
    testPattern(index: number, json: string | undefined): boolean | string;
    showProgress(progress: string): void;
    showSigns(subject: string, signs: Float32Array): void;
}
"#;

// Whatever may throw is declared `catch`: an exception must not unwind through wasm frames.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "Host")]
    pub type JsHost;

    #[wasm_bindgen(method)]
    fn now(this: &JsHost) -> f64;

    #[wasm_bindgen(method, getter)]
    fn signal(this: &JsHost) -> Option<AbortSignal>;

    #[wasm_bindgen(method, js_name = env)]
    fn js_env(this: &JsHost, name: &str) -> Option<String>;

    #[wasm_bindgen(method, js_name = envValues)]
    fn js_env_values(this: &JsHost, names: &Array) -> String;

    #[wasm_bindgen(method, js_name = mayReadEnv)]
    fn js_may_read_env(this: &JsHost, name: &str) -> bool;

    #[wasm_bindgen(method, js_name = uniqueId)]
    fn js_unique_id(this: &JsHost) -> String;

    #[wasm_bindgen(method, catch, js_name = readFile)]
    fn js_read_file(this: &JsHost, path: &str) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(method, catch, js_name = writeFile)]
    fn js_write_file(this: &JsHost, path: &str, text: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch, js_name = writtenMs)]
    fn js_written_ms(this: &JsHost, path: &str) -> Result<Option<f64>, JsValue>;

    #[wasm_bindgen(method, catch, js_name = removeFile)]
    fn js_remove_file(this: &JsHost, path: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch, js_name = post)]
    fn js_post(this: &JsHost, board: &str, line: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch, js_name = posts)]
    fn js_posts(this: &JsHost, board: &str) -> Result<String, JsValue>;

    #[wasm_bindgen(method, getter, js_name = transport)]
    fn js_transport(this: &JsHost) -> Option<u32>;

    #[wasm_bindgen(method, catch, js_name = inLine)]
    fn js_in_line(this: &JsHost, is_waiting: bool) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch, js_name = stopped)]
    fn js_stopped(this: &JsHost, signal: AbortSignal) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch, js_name = listFiles)]
    fn js_list_files(this: &JsHost, folder: &str) -> Result<Vec<String>, JsValue>;

    #[wasm_bindgen(method, catch, js_name = keepNewest)]
    fn js_keep_newest(this: &JsHost, folder: &str, count: usize) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch, js_name = shareLedger)]
    fn js_share_ledger(this: &JsHost, line: &str) -> Result<String, JsValue>;

    #[wasm_bindgen(method, catch, js_name = sleep)]
    fn js_sleep(this: &JsHost, ms: f64) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch, js_name = fetch)]
    fn js_fetch(this: &JsHost, request: JsValue) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch, js_name = infer)]
    fn js_infer(
        this: &JsHost,
        request: JsValue,
        models_dir: Option<&str>,
    ) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, getter, js_name = judgeVersion)]
    fn js_judge_version(this: &JsHost) -> String;

    #[wasm_bindgen(method, catch, js_name = modelChecksums)]
    fn js_model_checksums(
        this: &JsHost,
        name: &str,
        models_dir: Option<&str>,
    ) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, catch, js_name = requireModels)]
    fn js_require_models(
        this: &JsHost,
        names: JsValue,
        models_dir: &str,
    ) -> Result<Promise, JsValue>;

    #[wasm_bindgen(method, js_name = showProgress)]
    fn js_show_progress(this: &JsHost, progress: &str);

    #[wasm_bindgen(method, js_name = showSigns)]
    fn js_show_signs(this: &JsHost, subject: &str, signs: &[f32]);

    #[wasm_bindgen(method, js_name = testPattern)]
    fn js_test_pattern(this: &JsHost, index: usize, json: Option<String>) -> JsValue;

    #[wasm_bindgen(method, catch, js_name = callBack)]
    fn js_call_back(this: &JsHost, argument: JsValue) -> Result<Promise, JsValue>;
}

thread_local! {
    // Every assertion reads the same variables, and decoding a name costs more than reading one.
    static NAME_LISTS: RefCell<Vec<(&'static [&'static str], Array)>> = RefCell::default();
}

fn as_array(names: &'static [&'static str]) -> Array {
    NAME_LISTS.with_borrow_mut(|lists| {
        if let Some((_, array)) = lists.iter().find(|(known, _)| std::ptr::eq(*known, names)) {
            return array.clone();
        }
        let array: Array = names.iter().copied().map(JsValue::from).collect();
        lists.push((names, array.clone()));
        array
    })
}

#[async_trait(?Send)]
impl Host for JsHost {
    fn env(&self, name: &str) -> Option<String> {
        self.js_env(name)
    }

    fn env_values(&self, names: &'static [&'static str]) -> Vec<String> {
        let values = self.js_env_values(&as_array(names));
        values.split_terminator('\0').map(str::to_owned).collect()
    }

    fn may_read_env(&self, name: &str) -> bool {
        self.js_may_read_env(name)
    }

    fn now_ms(&self) -> f64 {
        self.now()
    }

    fn is_cancelled(&self) -> bool {
        self.signal().is_some_and(|signal| signal.aborted())
    }

    fn unique_id(&self) -> String {
        self.js_unique_id()
    }

    fn read_file(&self, path: &str) -> Result<Option<String>, String> {
        self.js_read_file(path).map_err(describe)
    }

    fn write_file(&self, path: &str, text: &str) -> Result<(), String> {
        self.js_write_file(path, text).map_err(describe)
    }

    fn written_ms(&self, path: &str) -> Option<f64> {
        self.js_written_ms(path).ok()?
    }

    fn remove_file(&self, path: &str) -> Result<(), String> {
        self.js_remove_file(path).map_err(describe)
    }

    fn list_files(&self, folder: &str) -> Vec<String> {
        self.js_list_files(folder).unwrap_or_default()
    }

    fn keep_newest(&self, folder: &str, count: usize) {
        let _ = self.js_keep_newest(folder, count);
    }

    fn share_ledger(&self, line: &str) -> Result<String, String> {
        self.js_share_ledger(line).map_err(describe)
    }

    fn post(&self, board: &str, line: &str) {
        let _ = self.js_post(board, line);
    }

    fn posts(&self, board: &str) -> String {
        self.js_posts(board).unwrap_or_default()
    }

    fn transport(&self) -> Transport {
        match self.js_transport() {
            Some(0) => Transport::Network,
            Some(number) => Transport::Function(number),
            None => Transport::Staged,
        }
    }

    fn in_line(&self, is_waiting: bool) {
        let _ = self.js_in_line(is_waiting);
    }

    async fn stopped(&self) {
        match self.signal().map(|signal| self.js_stopped(signal)) {
            Some(Ok(promise)) => drop(JsFuture::from(promise).await),
            _ => std::future::pending().await,
        }
    }

    async fn sleep(&self, ms: f64) {
        let _ = settle::<Value>(self.js_sleep(ms)).await;
    }

    async fn fetch(&self, request: HttpRequest) -> Fetched {
        settle(self.js_fetch(to_js(&request)))
            .await
            .unwrap_or_else(Fetched::Failed)
    }

    async fn infer(
        &self,
        request: Inference<'_>,
        models_dir: Option<&str>,
    ) -> Result<Inferred, String> {
        let promise = self.js_infer(to_js(&request), models_dir);
        let answer = JsFuture::from(promise.map_err(describe)?).await;
        read_inferred(answer.map_err(describe)?)
    }

    fn judge_version(&self) -> String {
        self.js_judge_version()
    }

    async fn model_checksums(&self, name: &str, models_dir: Option<&str>) -> Option<String> {
        let promise = self.js_model_checksums(name, models_dir).ok()?;
        JsFuture::from(promise).await.ok()?.as_string()
    }

    async fn require_models(&self, names: &[String], models_dir: &str) -> Result<(), String> {
        settle(self.js_require_models(to_js(&names), models_dir)).await
    }

    fn show_progress(&self, progress: &str) {
        self.js_show_progress(progress);
    }

    fn show_signs(&self, subject: &str, signs: &[f32]) {
        self.js_show_signs(subject, signs);
    }

    fn test_pattern(&self, index: usize, value: Option<&Value>) -> Result<bool, String> {
        let result = self.js_test_pattern(index, value.map(Value::to_string));
        result
            .as_bool()
            .ok_or_else(|| result.as_string().unwrap_or_default())
    }

    async fn call_back(&self, argument: Value) -> Result<Value, String> {
        settle(self.js_call_back(to_js(&argument))).await
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn stringify(value: &JsValue) -> String;
}

/// The host throws an error of the platform's, or rejects with a description.
fn describe(thrown: JsValue) -> String {
    stringify(&thrown)
}

/// Vectors are copied whole, since serde would call into JavaScript for each of their numbers.
fn read_inferred(answer: JsValue) -> Result<Inferred, String> {
    let (rest, key) = (
        Object::assign(&Object::new(), answer.unchecked_ref()),
        "vectors".into(),
    );
    let lists = Reflect::get(&rest, &key).map_err(describe)?;
    Reflect::delete_property(&rest, &key).map_err(describe)?;
    let mut inferred: Inferred = from_js(rest.into()).map_err(|error| error.message)?;
    if let Some(lists) = lists.dyn_ref::<Array>() {
        inferred.vectors = Vec::from_iter(lists.iter().map(|it| Float32Array::new(&it).to_vec()));
    }
    Ok(inferred)
}

async fn settle<T: DeserializeOwned>(call: Result<Promise, JsValue>) -> Result<T, String> {
    let value = JsFuture::from(call.map_err(describe)?)
        .await
        .map_err(describe)?;
    from_js(value).map_err(|error| error.message)
}
