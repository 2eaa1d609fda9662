//! Some files that can use one another. In the first, `‸` marks the cursor.

use harm_dsl::{Edit, Loader, Location, Position, Source};
use harm_editor::Document;

pub struct Files {
    pub sources: Vec<Source>,
    pub cursor: Position,
}

impl Files {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let sources: Vec<Source> = files
            .iter()
            .map(|(name, text)| Source::new(name, text.replace('‸', "")))
            .collect();
        let marked = Source::new("", files[0].1);
        let cursor = marked.position(marked.text().find('‸').unwrap_or(0));
        Self { sources, cursor }
    }

    pub fn first(&self) -> Document<'_> {
        Document::new(self.sources[0].clone(), self)
    }

    /// The text at a place, after its file and its line.
    pub fn show(&self, at: &Location) -> String {
        format!("{}:{} {}", at.file, at.line, self.text_at(at))
    }

    pub fn text_at(&self, at: &Location) -> &str {
        let source = self
            .sources
            .iter()
            .find(|source| source.name() == at.file)
            .unwrap();
        &source.text()[source.offset(at.start())..source.offset(at.end())]
    }
}

impl Loader for Files {
    fn load(&self, path: &str, _: &str) -> Result<Source, String> {
        let found = self.sources.iter().find(|source| source.name() == path);
        found.cloned().ok_or("there is no such file".into())
    }
}

pub fn edited(source: &Source, edits: &[Edit]) -> Source {
    let mut text = source.text().to_string();
    for edit in edits
        .iter()
        .rev()
        .filter(|edit| edit.at.file == source.name())
    {
        text.replace_range(
            source.offset(edit.at.start())..source.offset(edit.at.end()),
            &edit.text,
        );
    }
    Source::new(source.name(), text)
}

pub const GRIM: &str = r#"Ruleset(
    format: 1,
    name: "Grim",
    story_time: ["scene"],
    settings: { "limit": Setting(default: 4, min: 1, about: "How much they can take.") },
    tables: { "weapons": Table(columns: { "bite": Number }, rows: { "knife": (bite: 1), "axe": (bite: 3) }) },
    stats: { "armour": OneOf(options: ["none", "light"]), "grit": Number(max: 3) },
    tracks: {
        "wounds": Track(max: "limit", about: "Cuts and *bruises*."),
        "dead": Flag,
        "scars": List(fields: { "depth": Number }),
    },
    choices: { "brace": Choice(options: { "stand": Nothing, "duck": "clear wounds 1" }) },
    escalation: { "dying": Rule(on_reaching: "wounds == limit", then: "dead = roll fate 1d6 > grit") },
    healing: { "mending": Window(after: "2 scenes", heals: "wounds") },
    events: {
        "hit": Event(takes: { "weapon": OneOf("weapons"), "bonus": Number(default: 0) }, then: "
            let total = weapon.bite + bonus
            mark wounds total; ask brace
            note 'That makes {wounds}.'
        "),
    },
)"#;
