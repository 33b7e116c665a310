//! Writes the JavaScript glue and types for a wasm module.
//!
//! The generator must match the `wasm-bindgen` crate exactly. As a workspace member it shares
//! Cargo.lock with that crate, so there is no separate tool to install or keep in step.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [module, folder, name] = arguments.as_slice() else {
        bail!("usage: adjudge-bindgen MODULE.wasm OUTPUT_FOLDER NAME");
    };
    Bindgen::new()
        .input_path(module)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        // A schema or a dataset can be large enough to trap, and the next must not suffer.
        .reset_state_function(name == "schema" || name == "dataset")
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
