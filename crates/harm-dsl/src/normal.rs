//! Unicode's normal forms and case folding: from our own tables, or from those of a JavaScript host.

pub(crate) use forms::{caseless, composed, decomposed};

#[cfg(not(all(feature = "javascript", target_arch = "wasm32")))]
mod forms {
    use unicode_normalization::UnicodeNormalization;

    pub fn decomposed(text: &str) -> String {
        text.nfd().collect()
    }

    pub fn composed(text: &str) -> String {
        text.nfc().collect()
    }

    pub fn caseless(text: &str) -> String {
        ::caseless::default_case_fold_str(text)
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

    /// Down, up and down again joins just the letters that case folding does, but for the dotless `ı`.
    pub fn caseless(text: &str) -> String {
        let mut folded = String::new();
        for c in text.chars().flat_map(char::to_lowercase) {
            match c {
                'ı' => folded.push(c),
                c => folded.extend(c.to_uppercase().flat_map(char::to_lowercase)),
            }
        }
        folded
    }
}
