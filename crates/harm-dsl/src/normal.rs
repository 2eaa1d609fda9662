//! Unicode's normal forms: from our own tables, or from those of a JavaScript host.

pub(crate) use forms::{composed, decomposed};

#[cfg(not(all(feature = "javascript", target_arch = "wasm32")))]
mod forms {
    use unicode_normalization::UnicodeNormalization;

    pub fn decomposed(text: &str) -> String {
        text.nfd().collect()
    }

    pub fn composed(text: &str) -> String {
        text.nfc().collect()
    }
}

#[cfg(all(feature = "javascript", target_arch = "wasm32"))]
mod forms {
    #[wasm_bindgen::prelude::wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
        fn normalize(text: &str, form: &str) -> String;
    }

    pub fn decomposed(text: &str) -> String {
        normalize(text, "NFD")
    }

    pub fn composed(text: &str) -> String {
        normalize(text, "NFC")
    }
}
