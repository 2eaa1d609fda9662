//! What Tab offers at each place in a line.
//!
//! A line that is half typed does not parse, so this goes by its words: the first says what kind of
//! line it is, and the last what may come next. A test takes this module in by itself, so it uses
//! nothing else of this crate.

mod cursor;

use std::collections::HashSet;

use harm_engine::{
    Asking, EventOutline, Game, Kind, Outline, Question, QuestionOutline, Ruleset, Scenario, Value,
    internals::{fold, spelt},
    printable,
};

use cursor::Cursor;

/// The prompt's own words, which a scenario does not have.
pub const COMMANDS: [&str; 8] = [
    "help", "sheet", "undo", "dice", "write", "cancel", "quit", "exit",
];

/// The words that start a line unless an event has their name.
pub const LINE_WORDS: [&str; 7] = ["characters", "side", "gm", "for", "set", "reset", "leave"];

/// What `sheet` calls the things that the whole table shares.
pub const SHARED: &str = "shared";
const EVERYONE: &str = "everyone";
const NOBODY: &str = "nobody";

/// The names that a game has at one moment.
pub enum Words {
    NoRuleset,
    /// A question is waiting, and these would answer it.
    Answers(Vec<String>),
    Names(Box<GameNames>),
}

pub struct GameNames {
    outline: Outline,
    /// As a line would write them.
    characters: Vec<String>,
    sides: Vec<String>,
    /// The stats, tracks and lists that are on no character's sheet.
    shared: Vec<String>,
    /// The names of the lists' entries, in quotes.
    entries: Vec<String>,
}

impl Words {
    pub fn of(game: Option<&Game>) -> Self {
        let Some(game) = game else {
            return Self::NoRuleset;
        };
        match game.question() {
            Some(question) => Self::Answers(answers_to(question)),
            None => Self::Names(Box::new(GameNames::of(game))),
        }
    }

    /// Where the word at the end of `typed` starts, and what it could become.
    pub fn complete(&self, typed: &str) -> (usize, Vec<String>) {
        let cursor = Cursor::at_end_of(typed);
        let (start, mut words) = match self {
            Self::NoRuleset if cursor.line().is_empty() => {
                (cursor.start, ["use", "help", "quit"].map(with_space).into())
            }
            Self::NoRuleset => (cursor.start, bundled_rulesets()),
            // An answer is the whole line, spaces and all.
            Self::Answers(answers) => (0, answers.clone()),
            Self::Names(names) => (cursor.start, names.words_at(&cursor)),
        };

        let begun = fold(typed[start..].trim_start_matches('"'));
        words.retain(|word| fold(word.trim_start_matches('"')).starts_with(&begun));
        let mut seen = HashSet::new();
        words.retain(|word| seen.insert(word.clone()));
        (start, words)
    }
}

/// Something that a line can give a value to: a parameter, a stat or a setting.
struct Assignable<'a> {
    name: &'a str,
    kind: &'a Kind,
}

impl<'a> Assignable<'a> {
    fn new(name: &'a str, kind: &'a Kind) -> Self {
        Self { name, kind }
    }
}

impl GameNames {
    fn of(game: &Game) -> Self {
        let names = game.characters().map(|(_, name)| name);
        Self {
            outline: game.ruleset().outline(),
            characters: names.filter(|name| !name.is_empty()).map(spelt).collect(),
            sides: game.sides().iter().map(|side| spelt(&side.name)).collect(),
            shared: shared_names(game),
            entries: entry_names(game),
        }
    }

    /// Every word that could stand at the cursor, whatever it has begun with.
    fn words_at(&self, cursor: &Cursor) -> Vec<String> {
        let outline = &self.outline;
        let Some((first, given)) = cursor.line().split_first() else {
            return self.first_words(&cursor.before);
        };
        if cursor.is_in_brackets {
            return self.expression_words(cursor);
        }
        let first = fold(first);
        if let Some(event) = outline
            .events
            .iter()
            .find(|event| fold(&event.name) == first)
        {
            return self.event_words(event, given, cursor);
        }

        match first.as_str() {
            "character" => self.assignment_words(&self.own_fields(), given, cursor),
            "characters" if given.len() >= 2 => {
                self.assignment_words(&self.own_fields(), given, cursor)
            }
            "set" if cursor.before.len() > cursor.line().len() => {
                self.assignment_words(&self.own_fields(), given, cursor)
            }
            "set" => self.assignment_words(&self.fields(), given, cursor),
            "gm" if given.is_empty() => vec![with_space("side")],
            "gm" if given.len() == 1 => self.sides.clone(),
            "side" if given.is_empty() => self.sides.clone(),
            "reset" | "leave" => [self.characters.clone(), self.crowds()].concat(),
            "for" => self.for_words(given, cursor),
            "use" if given.is_empty() => bundled_rulesets(),
            "use" => {
                let settings = outline.settings.iter();
                let settings =
                    settings.map(|setting| Assignable::new(&setting.name, &setting.kind));
                self.assignment_words(&Vec::from_iter(settings), given, cursor)
            }
            "begin" if given.is_empty() => outline.story_time.clone(),
            "wait" => self.wait_words(given, cursor),
            "expect" | "measure" | "let" | "if" | "repeat" | "roll" => {
                self.expression_words(cursor)
            }
            "dice" => vec!["own".into(), "auto".into()],
            "sheet" => {
                let mut words = [&self.characters[..], &self.sides].concat();
                if !self.shared.is_empty() {
                    words.push(SHARED.into());
                }
                words
            }
            "help" => self.help_topics(),
            _ => vec![],
        }
    }

    /// What can start a line, after any `try`, `refused`, `else`, `NAME,` or `NAME:`.
    fn first_words(&self, prefixes: &[&str]) -> Vec<String> {
        let subjects = [self.characters.clone(), self.crowds()].concat();
        let subjects = subjects.iter().map(|name| format!("{name}: "));
        if prefixes.last().is_some_and(|word| word.ends_with(',')) {
            return subjects.collect();
        }

        let mut words = self.event_names();
        if prefixes.iter().any(|word| word.ends_with(':')) {
            words.push(with_space("set"));
        } else {
            words.extend(subjects);
        }
        if prefixes.is_empty() {
            words.extend(Scenario::keywords().iter().copied().map(with_space));
            words.extend(LINE_WORDS.map(with_space));
            words.push(with_space("roll"));
            words.extend(COMMANDS.map(with_space));
            if !self.outline.story_time.is_empty() {
                words.push(with_space("begin"));
            }
        }
        words
    }

    fn event_words(&self, event: &EventOutline, given: &[&str], cursor: &Cursor) -> Vec<String> {
        let parameters: Vec<Assignable> = event
            .parameters
            .iter()
            .map(|parameter| Assignable::new(&parameter.name, &parameter.kind))
            .collect();
        if cursor.is_value {
            let name = cursor.name_of_value();
            return self
                .values_for(&parameters, &name)
                .unwrap_or_else(|| self.options_of(&name));
        }

        // Values may go by position, until one is given by name.
        let by_position = given.iter().take_while(|word| !word.ends_with('=')).count();
        let unfilled = parameters.get(by_position..).unwrap_or_default();
        let mut words = match unfilled.first() {
            Some(next) if by_position == given.len() => self.values_of(next.kind),
            _ => vec![],
        };
        words.extend(names_not_given(unfilled, given));
        // Any event may answer any question, so listed in full they would crowd out its own names.
        if !cursor.begun.is_empty() {
            words.extend(self.question_names());
        }
        words
    }

    /// For a line that takes only `name=value`.
    fn assignment_words(
        &self,
        takes: &[Assignable],
        given: &[&str],
        cursor: &Cursor,
    ) -> Vec<String> {
        if cursor.is_value {
            self.values_for(takes, &cursor.name_of_value())
                .unwrap_or_default()
        } else {
            names_not_given(takes, given)
        }
    }

    /// After its length, a `wait` may have a unit, and answers for the windows that open.
    fn wait_words(&self, given: &[&str], cursor: &Cursor) -> Vec<String> {
        match given {
            [] => vec![],
            _ if cursor.is_value => self.options_of(&cursor.name_of_value()),
            [_length] => [self.outline.story_time.clone(), self.question_names()].concat(),
            _ => self.question_names(),
        }
    }

    /// `for NAME in THINGS by … where …`
    fn for_words(&self, given: &[&str], cursor: &Cursor) -> Vec<String> {
        match given {
            [] => vec![],
            [_name] => vec![with_space("in")],
            [_name, _in] => [self.crowds(), self.expression_words(cursor)].concat(),
            [_name, _in, _things] => ["by", "where"].map(with_space).into(),
            _ => [vec![with_space("where")], self.expression_words(cursor)].concat(),
        }
    }

    fn expression_words(&self, cursor: &Cursor) -> Vec<String> {
        let on_sheet = self.sheet_names();
        let mut words = on_sheet.clone();
        words.extend(
            self.outline
                .results
                .iter()
                .map(|result| format!("last.{result}")),
        );
        words.extend(self.crowds());

        // Any other name before a dot may be a character too, as that of a `for` or a `let` is.
        let holder = cursor.begun.rsplit_once('.').map(|(holder, _)| holder);
        let holder = holder.filter(|holder| fold(holder) != "last");
        for who in self.characters.iter().map(String::as_str).chain(holder) {
            let own = on_sheet.iter().filter(|name| !self.shared.contains(name));
            words.extend(own.map(|name| format!("{who}.{name}")));
        }
        words
    }

    /// The names that stand for several characters.
    fn crowds(&self) -> Vec<String> {
        let mut names = self.sides.clone();
        if self.characters.len() > 1 {
            names.push(EVERYONE.into());
        }
        names
    }

    fn fields(&self) -> Vec<Assignable<'_>> {
        let fields = self.outline.fields.iter();
        fields
            .map(|field| Assignable::new(&field.name, &field.kind))
            .collect()
    }

    /// Those that are not shared.
    fn own_fields(&self) -> Vec<Assignable<'_>> {
        let mut fields = self.fields();
        fields.retain(|field| self.shared.iter().all(|shared| shared != field.name));
        fields
    }

    fn help_topics(&self) -> Vec<String> {
        let mut words = self.event_names();
        words.extend(self.sheet_names());
        words.extend(
            self.outline
                .settings
                .iter()
                .map(|setting| setting.name.clone()),
        );
        words.extend(
            self.outline
                .questions
                .iter()
                .map(|question| question.name.clone()),
        );
        words.extend(self.sides.clone());
        words.extend(LINE_WORDS.map(String::from));
        words.push("rules".into());
        words
    }

    fn event_names(&self) -> Vec<String> {
        let events = self.outline.events.iter();
        events.map(|event| with_space(&event.name)).collect()
    }

    fn question_names(&self) -> Vec<String> {
        let questions = self.outline.questions.iter();
        questions
            .map(|question| format!("{}=", question.name))
            .collect()
    }

    /// What an expression can read of a character.
    fn sheet_names(&self) -> Vec<String> {
        let fields = self.outline.fields.iter().map(|field| &field.name);
        let lists = self.outline.lists.iter().map(|list| &list.name);
        let values = self.outline.values.iter().map(|value| &value.name);
        fields.chain(lists).chain(values).cloned().collect()
    }

    /// `None` if nothing has this folded name.
    fn values_for(&self, takes: &[Assignable], name: &str) -> Option<Vec<String>> {
        let named = takes.iter().find(|own| fold(own.name) == name)?;
        Some(self.values_of(named.kind))
    }

    fn values_of(&self, kind: &Kind) -> Vec<String> {
        match kind {
            Kind::Flag => vec!["true".into(), "false".into()],
            Kind::OneOf { options, .. } | Kind::SeveralOf { options, .. } => options.clone(),
            Kind::Text => self.entries.clone(),
            Kind::Character => [self.characters.clone(), vec![NOBODY.into()]].concat(),
            _ => vec![],
        }
    }

    /// What could answer the choice with this folded name. It may offer any list's entries, or
    /// characters.
    fn options_of(&self, name: &str) -> Vec<String> {
        let is_the_choice =
            |question: &&QuestionOutline| question.owner.is_some() && fold(&question.name) == name;
        match self.outline.questions.iter().find(is_the_choice) {
            Some(choice) => [&choice.options[..], &self.entries, &self.characters].concat(),
            None => vec![],
        }
    }
}

/// Each `name=` that is not among the words given so far.
fn names_not_given(takes: &[Assignable], given: &[&str]) -> Vec<String> {
    takes
        .iter()
        .map(|assignable| format!("{}=", assignable.name))
        .filter(|name| given.iter().all(|word| fold(word) != fold(name)))
        .collect()
}

fn answers_to(question: &Question) -> Vec<String> {
    let Asking::Choice { options, .. } = &question.asking else {
        return vec!["roll".into()];
    };
    options
        .iter()
        .map(|option| printable(&option.value.to_string()).into())
        .collect()
}

/// The stats, tracks and lists that the whole table shares.
pub fn shared_names(game: &Game) -> Vec<String> {
    let Some(shared) = game.shared() else {
        return vec![];
    };
    let fields = shared.fields.into_iter().map(|field| field.name);
    fields
        .chain(shared.lists.into_iter().map(|list| list.name))
        .collect()
}

/// The name of every entry on any sheet, where that is a text.
fn entry_names(game: &Game) -> Vec<String> {
    let sheets = game
        .characters()
        .filter_map(|(who, _)| game.sheet(who).ok())
        .chain(game.shared());
    let mut names = vec![];
    for list in sheets.flat_map(|sheet| sheet.lists) {
        for entry in &list.entries {
            if let Some((_, name @ Value::Text(_))) = entry.iter().next() {
                names.push(name.literal());
            }
        }
    }
    names
}

fn bundled_rulesets() -> Vec<String> {
    Ruleset::bundled_names().map(String::from).collect()
}

/// A word that more will follow.
fn with_space(word: &str) -> String {
    format!("{word} ")
}
