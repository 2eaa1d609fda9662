//! The first pass over a ruleset: every name, id and type, and no behaviour yet.

mod actions;
mod groups;
mod lists;
mod reactions;
mod sets;
mod sheet;
mod specs;

use super::{RulesetResolver, SettingChange};
use crate::{
    declare::{self, Described, Section},
    error::{Checked, Draft, Reported, all},
    model::{Bounds, Declared, Name, Part, PartId, PartKind, Setting, Type},
    source::Span,
    syntax::{Parser, Snippet, Word},
    text::{advise, fold},
};

impl<'d> RulesetResolver<'_, 'd> {
    /// Each stage needs all the names of the one before it, and so does not start if that failed.
    pub(super) fn name_all(&mut self) -> Checked<()> {
        let ruleset = &self.scope.declarations.ruleset.value;

        // Options come first, because any type may name them.
        all([
            all(ruleset
                .story_time
                .iter()
                .map(|unit| self.name_story_unit(unit)))
            .map(drop),
            self.name_whole_section(&ruleset.settings, Self::name_setting),
            self.name_whole_section(&ruleset.tables, Self::name_table),
            self.name_whole_section(&ruleset.stats, Self::name_sets_on_sheet),
            self.name_whole_section(&ruleset.tracks, Self::name_sets_on_sheet),
            self.name_whole_section(&ruleset.shared, Self::name_sets_on_sheet),
        ])?;
        all([
            self.name_columns(),
            self.name_section(&ruleset.stats, Self::name_stat),
            self.name_section(&ruleset.tracks, Self::name_track),
            self.name_section(&ruleset.shared, Self::name_shared),
        ])?;
        all([self.name_behaviour(), self.check_changed_settings()]).map(drop)
    }

    fn name_behaviour(&mut self) -> Checked<()> {
        let ruleset = &self.scope.declarations.ruleset.value;
        let values = self.name_section(&ruleset.values, Self::name_value);
        let actions = all([
            self.name_section(&ruleset.events, Self::name_event),
            self.name_section(&ruleset.procedures, Self::name_procedure),
        ]);
        let templates = all([
            self.name_section(&ruleset.armour, Self::name_armour),
            self.name_section(&ruleset.choices, Self::name_choice),
            self.name_section(&ruleset.moves, Self::name_move),
        ]);

        // Rules and windows name events.
        actions?;
        let reactions = all([
            self.name_section(&ruleset.escalation, Self::name_reaction),
            self.name_section(&ruleset.healing, Self::name_reaction),
        ]);
        values.and(templates).and(reactions).map(drop)
    }

    /// Names each sound declaration in a section. Uses of the others are passed over in silence.
    fn name_section<T>(
        &mut self,
        section: &'d Section<T>,
        name_one: impl Fn(&mut Self, Word, &'d Described<T>) -> Checked<()>,
    ) -> Checked<()> {
        let broken = section.broken.iter().map(|name| fold(&name.text));
        self.scope.broken.extend(broken);
        all(section.iter().map(|entry| {
            let name = self.new_name(&entry.key)?;
            name_one(self, name, &entry.value)
        }))
        .map(drop)
    }

    /// Names a section on which too much rests to go on if any of it is broken.
    fn name_whole_section<T>(
        &mut self,
        section: &'d Section<T>,
        name_one: impl Fn(&mut Self, Word, &'d Described<T>) -> Checked<()>,
    ) -> Checked<()> {
        self.name_section(section, name_one)?;
        if section.broken.is_empty() {
            Ok(())
        } else {
            Err(Reported)
        }
    }

    /// The value of a check that a declaration makes of its own fields, unless that failed.
    pub(super) fn sound<T>(&mut self, checked: Result<T, Draft>) -> Checked<T> {
        checked.map_err(|draft| self.report(draft))
    }

    /// A name that the ruleset makes up, which expressions must be able to spell.
    pub(super) fn new_name(&mut self, written: &Snippet) -> Checked<Word> {
        let Snippet { text, span, .. } = written;
        let most = self.model().limits.name_length;
        if text.len() > most {
            let draft = Draft::limit(*span, "this name is too long", "name_length", most);
            return self.fail(draft.help("keep the name short, and put the rest in `about`"));
        }
        self.afford(*span)?;
        if !Parser::is_name(text) {
            let draft = Draft::new(*span, format!("`{text}` cannot be a name"));
            return self.fail(draft.help(advice_for_bad_name(text)));
        }
        Ok(Word::new(text, *span))
    }

    /// Gives `word` its meaning in expressions.
    fn claim(&mut self, word: &Word, name: Name) -> Checked<()> {
        if let Some(first) = self.model().names.get(&word.key) {
            let message = format!("`{}` already names something else", word.text);
            let draft = Draft::new(word.span, message)
                .help("settings, tables, stats, tracks and values share their names: rename one")
                .also(first.span, "here is the other");
            return self.fail(draft);
        }
        let span = word.span;
        let names = &mut self.edit().names;
        names.insert(word.key.clone(), Declared { name, span });
        Ok(())
    }

    /// Something that play can reach. One that is resolved at each use is listed once.
    pub(super) fn part<T>(
        &mut self,
        kind: PartKind,
        name: String,
        declared: &Described<T>,
        span: Span,
    ) -> PartId {
        if let Some(known) = self.scope.parts.get(&(kind, span)) {
            return *known;
        }
        let about = declared.about();
        let ruling = declared.ruling();
        let words: usize = about.iter().chain(&ruling).map(String::len).sum();
        self.budget.charge(words / 16);

        let part = self.edit().parts.push_and_get_key(Part {
            kind,
            name,
            about,
            ruling,
            span,
        });
        self.scope.parts.insert((kind, span), part);
        part
    }

    /// Its type, value and range are filled in when it is defined.
    fn name_setting(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Setting>,
    ) -> Checked<()> {
        self.claim(&name, Name::Setting(self.model().settings.next_key()))?;
        let is_changed = self
            .scope
            .changes
            .iter()
            .any(|change| change.name.key == name.key);
        self.edit().settings.push(Setting {
            name: name.text,
            about: declared.about(),
            ruling: declared.ruling(),
            ty: Type::Number,
            value: 0,
            is_changed,
            bounds: Bounds::default(),
        });
        self.scope.written.settings.push(declared);
        Ok(())
    }

    fn check_changed_settings(&mut self) -> Checked<()> {
        let changes = self.scope.changes;
        all(changes.iter().map(|SettingChange { name, .. }| {
            if let Some(Name::Setting(_)) = self.model().name(&name.key) {
                return Ok(());
            }
            let settings = self.model().settings.iter();
            let help = advise(&name.text, settings.map(|setting| &setting.name));
            let message = format!("no setting is called `{}`", name.text);
            self.fail(Draft::new(name.span, message).help(help))
        }))
        .map(drop)
    }
}

fn advice_for_bad_name(text: &str) -> String {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    if Parser::is_name(&joined) {
        format!("a name is one word, of letters, digits and `_`: try `{joined}`")
    } else {
        "a name starts with a letter, and is neither dice such as `d6` nor one of `and`, `or`, \
         `not`, `if`, `then`, `else`, `true` and `false`"
            .into()
    }
}
