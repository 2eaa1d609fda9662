//! The parts of an answer for people, which a terminal and a page each show in their own way.

pub(crate) enum Block {
    Heading(String),
    Sentence(String),
    Table(Table),
    /// Lines that keep their own breaks and indents.
    Lines(Vec<String>),
    /// The same, where a terminal has room for only the end.
    Trace(Vec<String>),
}

pub(crate) struct Table {
    /// The first is the heading.
    pub rows: Vec<Vec<String>>,
    /// So many stand to the left. The rest are figures, and stand to the right.
    pub label_columns: usize,
}

impl Table {
    pub fn new<T: Into<String>>(
        heading: impl IntoIterator<Item = T>,
        label_columns: usize,
    ) -> Self {
        Self {
            rows: vec![heading.into_iter().map(Into::into).collect()],
            label_columns,
        }
    }

    /// Takes out each column that has nothing under its heading.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (self.label_columns..self.rows[0].len()).rev() {
            if self.rows[1..].iter().all(|row| row[column].is_empty()) {
                for row in &mut self.rows {
                    row.remove(column);
                }
            }
        }
        self
    }
}
