//! What the page gives the editor, as `Host` in `web/src/host.ts`.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    pub fn read(path: &str) -> Option<Vec<u8>>;
    pub fn has(path: &str) -> bool;
    /// False if that is no place for a file.
    pub fn write(path: &str, bytes: &[u8]) -> bool;
    pub fn remove(path: &str);
    /// The path of each file under a folder, in order.
    pub fn under(folder: &str) -> Vec<String>;

    /// Starts a worker that has copies of these files, and gives its number.
    #[wasm_bindgen(js_name = startJob)]
    pub fn start_job(order: &[u8], paths: Vec<String>) -> u32;
    #[wasm_bindgen(js_name = hearFromJob, catch)]
    pub fn hear_from_job(job: u32) -> Result<Option<Vec<u8>>, wasm_bindgen::JsValue>;
    #[wasm_bindgen(js_name = stopJob)]
    pub fn stop_job(job: u32);
    /// From a worker to the page.
    pub fn tell(message: &[u8]);

    /// Something that the page does better: see `PageErrand`.
    pub fn ask(errand: &str);
    pub fn apologise(cause: &str);
    /// What is open now. The path is empty for the samples.
    pub fn opened(path: &str, title: &str);
}
