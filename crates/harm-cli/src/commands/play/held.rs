//! What lines have to show, held back until they are saved.

use std::io::{self, Write};

use crate::failure::{self, Failure};

/// Past this many bytes or errors, no more lines are played until these have been shown.
const MOST_BYTES: usize = 1 << 20;
const MOST_PARTS: usize = 100;

/// Output, warnings and errors, in the order that they came.
pub struct HeldOutput<'a> {
    out: &'a mut dyn Write,
    parts: Vec<Part>,
    /// How much output is among `parts`.
    bytes: usize,
    /// The worst exit status of the errors shown so far.
    pub status: u8,
}

enum Part {
    Output(Vec<u8>),
    Warning(String),
    Error(Failure),
}

impl<'a> HeldOutput<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self {
            out,
            parts: vec![],
            bytes: 0,
            status: 0,
        }
    }

    pub fn warn(&mut self, message: String) {
        self.parts.push(Part::Warning(message));
    }

    pub fn fail(&mut self, failure: Failure) {
        self.parts.push(Part::Error(failure));
    }

    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES || self.parts.len() > MOST_PARTS
    }

    /// Lets out all that is held.
    pub fn show(&mut self) -> io::Result<()> {
        self.bytes = 0;
        for part in self.parts.drain(..) {
            match part {
                Part::Output(bytes) => {
                    self.out.write_all(&bytes)?;
                    // So that an error stands after what led to it.
                    self.out.flush()?;
                }
                Part::Warning(message) => failure::warn(&message),
                Part::Error(failure) => self.status = failure.show().max(self.status),
            }
        }
        Ok(())
    }

    /// Drops all but the errors, which stay true whether or not the lines around them are kept.
    pub fn drop_output(&mut self) {
        self.bytes = 0;
        self.parts.retain(|part| matches!(part, Part::Error(_)));
    }
}

impl Write for HeldOutput<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.parts.last_mut() {
            Some(Part::Output(output)) => output.extend_from_slice(bytes),
            _ => self.parts.push(Part::Output(bytes.into())),
        }
        self.bytes += bytes.len();
        Ok(bytes.len())
    }

    /// Only [`show`](Self::show) lets anything out.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
