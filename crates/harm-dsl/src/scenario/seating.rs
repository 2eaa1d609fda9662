//! The lines of a scenario that make its characters, as a text that a new game can play.

use crate::{
    error::{Draft, Error},
    source::Sources,
    syntax::{Block, Flow, Line, Statement},
};

pub(super) struct Seating<'a> {
    pub sources: &'a Sources,
    /// Whether `characters` starts a line of characters, and is not an event.
    pub has_groups: bool,
}

impl Seating<'_> {
    /// The `character`, `characters` and `side` lines, with each `let` and each change of one that they may rest on.
    pub fn text_of(&self, lines: &Block<Line>) -> Result<String, Error> {
        let count = lines
            .iter()
            .rposition(|line| self.seats(line))
            .map_or(0, |last| last + 1);
        let mut text = String::new();
        for line in &lines[..count] {
            match &line.flow {
                Flow::Simple(Line::Side(side)) => {
                    let keyword = if side.is_gm { "gm side" } else { "side" };
                    let name = self.sources.text(side.name.span);
                    text += &format!("{keyword} {name} {{\n{}}}\n", self.text_of(&side.lines)?);
                }
                Flow::Let(..) | Flow::Simple(Line::Assign(..)) => {
                    text += &format!("{}\n", self.sources.text(line.span));
                }
                _ if changes_a_let(line) => {
                    let message = "the characters after this may rest on a `let` that it changes, so they cannot be made without playing it";
                    let draft = Draft::new(line.span, message).help("make the characters first");
                    return Err(draft.into_error(self.sources));
                }
                _ if self.seats(line) => text += &format!("{}\n", self.sources.text(line.span)),
                _ => {}
            }
        }
        Ok(text)
    }

    fn seats(&self, line: &Statement<Line>) -> bool {
        match &line.flow {
            Flow::Simple(Line::Character(..) | Line::Side(_)) => true,
            Flow::Simple(Line::Event(_, call)) => self.has_groups && call.name.key == "characters",
            _ => false,
        }
    }
}

fn changes_a_let(line: &Statement<Line>) -> bool {
    match &line.flow {
        Flow::Simple(simple) => matches!(simple, Line::Assign(..)),
        Flow::Let(..) | Flow::BrokenLet(_) => false,
        Flow::If { arms, otherwise } => {
            let lines = arms.iter().flat_map(|arm| &arm.then);
            lines.chain(otherwise).any(changes_a_let)
        }
        Flow::Repeat { body, .. } | Flow::For { body, .. } => body.iter().any(changes_a_let),
    }
}
