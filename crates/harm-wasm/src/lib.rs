//! `harm-host` for JavaScript. Requests and replies are JSON text, and `js/` gives them types.
//!
//! wasm-bindgen throws an `Err`, so JavaScript catches each failure as a string of JSON.

use wasm_bindgen::prelude::wasm_bindgen;

/// Makes a call that needs no game, such as `check` or `odds`.
#[wasm_bindgen]
pub fn call(name: &str, request: &str) -> Result<String, String> {
    harm_host::call(name, request).map_err(|failure| failure.to_json())
}

/// A game in progress.
#[wasm_bindgen]
pub struct Session(harm_host::Session);

#[wasm_bindgen]
impl Session {
    /// Starts a game from a seed, or resumes one from a save.
    #[wasm_bindgen(constructor)]
    pub fn open(request: &str) -> Result<Session, String> {
        harm_host::Session::open(request)
            .map(Self)
            .map_err(|failure| failure.to_json())
    }

    /// Makes a call on this game, such as `apply` or `save`.
    pub fn call(&mut self, name: &str, request: &str) -> Result<String, String> {
        self.0
            .call(name, request)
            .map_err(|failure| failure.to_json())
    }
}
