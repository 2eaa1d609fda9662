//! `harm-host` for JavaScript. Text goes in and out; `js/` gives it types.

use wasm_bindgen::prelude::wasm_bindgen;

/// Makes a call that keeps nothing. It throws a failure's JSON.
#[wasm_bindgen]
pub fn call(name: &str, request: &str) -> Result<String, String> {
    harm_host::call(name, request).map_err(|failure| failure.to_json())
}

/// A game.
#[wasm_bindgen]
pub struct Session(harm_host::Session);

#[wasm_bindgen]
impl Session {
    /// Starts or resumes one. It throws a failure's JSON.
    #[wasm_bindgen(constructor)]
    pub fn open(request: &str) -> Result<Session, String> {
        harm_host::Session::open(request)
            .map(Self)
            .map_err(|failure| failure.to_json())
    }

    /// Makes a call on it. It throws a failure's JSON.
    pub fn call(&mut self, name: &str, request: &str) -> Result<String, String> {
        self.0
            .call(name, request)
            .map_err(|failure| failure.to_json())
    }
}
