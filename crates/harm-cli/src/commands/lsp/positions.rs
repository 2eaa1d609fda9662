//! Between harm's positions, which count characters from 1, and the protocol's, which count UTF-16 units from 0.

use gen_lsp_types as lsp;
use harm_engine::{Location, Position, Source};

/// What makes the two differ in one text.
pub struct Positions {
    /// Each character that takes two units, such as an emoji, in order.
    wide: Vec<Position>,
    /// A source drops this, and the editor counts it.
    starts_with_mark: bool,
}

impl Positions {
    pub fn in_source(source: &Source) -> Self {
        let wide = source
            .text()
            .char_indices()
            .filter(|(_, c)| c.len_utf16() > 1);
        Self {
            wide: wide.map(|(offset, _)| source.position(offset)).collect(),
            starts_with_mark: false,
        }
    }

    /// `text` is what the editor has, from which `source` was made.
    pub fn in_editor(source: &Source, text: &str) -> Self {
        Self {
            starts_with_mark: text.starts_with('\u{feff}'),
            ..Self::in_source(source)
        }
    }

    pub fn to_editor(&self, position: Position) -> lsp::Position {
        let extra_units = self
            .wide_on(position.line)
            .partition_point(|wide| *wide < position);
        let units = self.units_before(position.line) + position.column - 1 + extra_units;
        lsp::Position::new(position.line as u32 - 1, units as u32)
    }

    pub fn range(&self, at: &Location) -> lsp::Range {
        lsp::Range::new(self.to_editor(at.start()), self.to_editor(at.end()))
    }

    pub fn to_harm(&self, position: lsp::Position) -> Position {
        let line = position.line as usize + 1;
        let mut column = (position.character as usize).saturating_sub(self.units_before(line)) + 1;
        for wide in self.wide_on(line) {
            column -= usize::from(wide.column < column);
        }
        Position { line, column }
    }

    fn wide_on(&self, line: usize) -> &[Position] {
        let start = self.wide.partition_point(|wide| wide.line < line);
        let end = self.wide.partition_point(|wide| wide.line <= line);
        &self.wide[start..end]
    }

    fn units_before(&self, line: usize) -> usize {
        usize::from(line == 1 && self.starts_with_mark)
    }
}
