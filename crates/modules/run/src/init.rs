//! The export for `adjudge init`.

use wasm_bindgen::prelude::*;

use adjudge_bridge::{from_js, respond};
use adjudge_run::init::{self, Files};

#[wasm_bindgen(typescript_custom_section)]
const PROJECT_FILES: &str = "export interface ProjectFiles {
  list(): string[];
  exists(path: string): boolean;
  read(path: string): string | undefined;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "ProjectFiles")]
    pub type ProjectFiles;

    #[wasm_bindgen(method, js_name = list)]
    fn list_files(this: &ProjectFiles) -> Vec<String>;

    #[wasm_bindgen(method, js_name = exists)]
    fn has_file(this: &ProjectFiles, path: &str) -> bool;

    #[wasm_bindgen(method, js_name = read)]
    fn read_file(this: &ProjectFiles, path: &str) -> Option<String>;
}

impl Files for ProjectFiles {
    fn list(&self) -> Vec<String> {
        self.list_files()
    }

    fn exists(&self, path: &str) -> bool {
        self.has_file(path)
    }

    fn read(&self, path: &str) -> Option<String> {
        self.read_file(path)
    }
}

#[wasm_bindgen(js_name = planInit, unchecked_return_type = "InitPlan")]
pub fn plan_init(
    files: &ProjectFiles,
    #[wasm_bindgen(unchecked_param_type = "InitOptions")] options: JsValue,
) -> Result<JsValue, JsValue> {
    respond(from_js(options).and_then(|options| init::plan(files, &options)))
}
