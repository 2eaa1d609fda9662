//! JSON that is safe to print on a terminal.

use std::{
    borrow::Cow,
    io::{self, Write},
};

use harm_engine::printable;

/// The first control character that serde_json does not escape.
const DELETE: u8 = 0x7f;

pub fn json(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(Escaping(&mut *out), value)?;
    writeln!(out)
}

/// Escapes the control characters that JSON lets stand bare, since a terminal would obey them.
struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|byte| *byte < DELETE) {
            return self.0.write(bytes);
        }
        // serde_json never splits a character between two writes.
        for character in String::from_utf8_lossy(bytes).chars() {
            match printable(character.encode_utf8(&mut [0; 4])) {
                Cow::Borrowed(harmless) => self.0.write_all(harmless.as_bytes())?,
                Cow::Owned(_) => write!(self.0, "\\u{:04x}", u32::from(character))?,
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
