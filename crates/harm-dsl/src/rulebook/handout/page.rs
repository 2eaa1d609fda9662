//! A handout as plain data. Its text is only ever text: whoever shows it must escape it.

/// A page or two for players.
#[derive(Debug)]
pub struct Handout {
    pub title: String,
    pub about: Prose,
    /// What is to be filled in: a character's sheet, and then anything that the table shares.
    pub sheets: Vec<Chapter>,
    pub rules: Vec<Chapter>,
    /// How to read it, and whose game it is.
    pub footnotes: Vec<Prose>,
}

#[derive(Debug)]
pub struct Chapter {
    pub heading: &'static str,
    pub lead: Prose,
    pub sections: Vec<Section>,
}

/// What is said of one track, event, move, rule or table.
#[derive(Debug, PartialEq)]
pub struct Section {
    pub title: String,
    /// What follows the title on its line.
    pub lead: Prose,
    pub blocks: Vec<Block>,
}

#[derive(Debug, PartialEq)]
pub enum Block {
    Paragraph(Prose),
    /// Small print.
    Aside(Prose),
    Steps(Vec<Item>),
    /// A move's results, each with what follows from it.
    Results(Vec<(Prose, Vec<Item>)>),
    Table(Table),
}

/// One item of a nested list.
#[derive(Debug, PartialEq)]
pub struct Item {
    pub words: Prose,
    pub under: Vec<Item>,
}

#[derive(Debug, PartialEq)]
pub struct Table {
    pub heads: Vec<Prose>,
    pub rows: Vec<Vec<Prose>>,
}

/// A line of words, and of places to write.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose(pub Vec<Run>);

#[derive(Clone, Debug, PartialEq)]
pub enum Run {
    Words(String),
    /// One of the ruleset's names.
    Term(String),
    /// The title of a section, or of an option.
    Title(String),
    Blank(Blank),
}

/// Somewhere to write. Each box and segment has a label, which may be empty.
#[derive(Clone, Debug, PartialEq)]
pub enum Blank {
    Boxes(Vec<String>),
    Clock(Vec<String>),
    /// Room for a number.
    Short,
    /// Room for some words.
    Long,
}

impl Prose {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads the rulebook's wording, which has `*terms*`, `**titles**` and a backslash before any
    /// mark that is only text.
    pub(super) fn read(wording: &str) -> Self {
        let mut runs = vec![];
        let mut words = String::new();
        let mut is_marked = false;
        let mut chars = wording.chars().peekable();
        while let Some(c) = chars.next() {
            match c {
                '\\' => words.extend(chars.next()),
                '*' => {
                    let is_doubled = chars.next_if_eq(&'*').is_some();
                    let words = std::mem::take(&mut words);
                    match (is_marked, is_doubled) {
                        _ if words.is_empty() => {}
                        (false, _) => runs.push(Run::Words(words)),
                        (true, false) => runs.push(Run::Term(words)),
                        (true, true) => runs.push(Run::Title(words)),
                    }
                    is_marked = !is_marked;
                }
                _ => words.push(c),
            }
        }
        if !words.is_empty() {
            runs.push(Run::Words(words));
        }
        Self(runs)
    }

    /// The same, for a place that has no italics.
    pub(super) fn read_plain(wording: &str) -> String {
        let runs = Self::read(wording).0.into_iter();
        let words = runs.filter_map(|run| match run {
            Run::Words(words) | Run::Term(words) | Run::Title(words) => Some(words),
            Run::Blank(_) => None,
        });
        words.collect()
    }

    /// This, and then more after a space.
    pub(super) fn and(mut self, more: Self) -> Self {
        if !self.is_empty() && !more.is_empty() {
            self.0.push(Run::Words(" ".into()));
        }
        self.0.extend(more.0);
        self
    }
}

impl From<Blank> for Prose {
    fn from(blank: Blank) -> Self {
        Self(vec![Run::Blank(blank)])
    }
}

impl Table {
    /// Leaves out any column that no row fills.
    pub(super) fn new<S: AsRef<str>>(heads: &[S], mut rows: Vec<Vec<Prose>>) -> Self {
        let mut heads: Vec<Prose> = heads.iter().map(|own| Prose::read(own.as_ref())).collect();
        for column in (0..heads.len()).rev() {
            if rows.iter().all(|row| row[column].is_empty()) {
                heads.remove(column);
                for row in &mut rows {
                    row.remove(column);
                }
            }
        }
        Self { heads, rows }
    }

    pub(super) fn read<S: AsRef<str>>(heads: &[S], rows: &[Vec<String>]) -> Self {
        let read_row = |row: &Vec<String>| row.iter().map(|cell| Prose::read(cell)).collect();
        Self::new(heads, rows.iter().map(read_row).collect())
    }
}
