//! `harm-host` for JavaScript. Requests and replies are JSON text, and `js/` gives them types.
//!
//! wasm-bindgen throws an `Err`, so JavaScript catches each failure as a string of JSON.

use std::{cell::RefCell, ops::ControlFlow, rc::Rc};

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// Hears how a long call is going.
    #[wasm_bindgen(typescript_type = "{ goesOn(progress: string): boolean }")]
    pub type Watcher;

    #[wasm_bindgen(method, js_name = goesOn)]
    fn goes_on(this: &Watcher, progress: &str) -> bool;
}

thread_local! {
    /// Those of the calls under way, innermost last. JavaScript's values cannot be sent to another
    /// thread, as the solver asks, though here there is none.
    static WATCHERS: RefCell<Vec<Rc<Watcher>>> = const { RefCell::new(vec![]) };
}

/// Makes a call that needs no game, such as `check` or `odds`.
#[wasm_bindgen]
pub fn call(name: &str, request: &str) -> Result<String, String> {
    harm_host::call(name, request).map_err(|failure| failure.to_json())
}

/// The same, with a watcher who may cancel it.
#[wasm_bindgen(js_name = callWatched)]
pub fn call_watched(name: &str, request: &str, watcher: Watcher) -> Result<String, String> {
    WATCHERS.with_borrow_mut(|watchers| watchers.push(Rc::new(watcher)));
    let reply = harm_host::call_watched(name, request, |progress| {
        match WATCHERS.with_borrow(|watchers| watchers.last().cloned()) {
            Some(watcher) if !watcher.goes_on(progress) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    });
    WATCHERS.with_borrow_mut(Vec::pop);
    reply.map_err(|failure| failure.to_json())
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
