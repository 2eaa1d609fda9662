//! One spelling for a name that Unicode can write in several ways.

use unicode_normalization::UnicodeNormalization;

/// What comes along, unseen, with text copied from a web page: a soft hyphen, a zero-width space and
/// a byte-order mark.
const UNSEEN: [char; 3] = ['\u{ad}', '\u{200b}', '\u{feff}'];

/// `text` with no case, with composed accents, and without a word processor's spaces and apostrophes.
///
/// This follows Unicode's canonical caseless matching. Accents are taken apart before case is folded,
/// because folding can otherwise give different results for two spellings of one letter.
pub(crate) fn normal_form(text: &str) -> String {
    let plain: String = text
        .nfd()
        .filter(|c| !UNSEEN.contains(c))
        .map(as_typed)
        .collect();
    caseless::default_case_fold_str(&plain).nfc().collect()
}

/// What a writer typed, if a word processor turned it into `c`.
fn as_typed(c: char) -> char {
    match c {
        '’' => '\'',
        _ if c.is_whitespace() && !c.is_ascii() => ' ',
        _ => c,
    }
}
