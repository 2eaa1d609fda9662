//! What Tab offers at each place in a line.

use harm_engine::{Asking, Game, Kind, Outline, Ruleset, Scenario, Value, fold, printable, spelt};

/// The prompt's own words, which a scenario does not have.
pub const COMMANDS: [&str; 8] = [
    "help", "sheet", "undo", "dice", "write", "cancel", "quit", "exit",
];

/// The names that a game has at one moment.
#[derive(Default)]
pub struct Words {
    outline: Option<Outline>,
    characters: Vec<String>,
    /// The names of the lists' entries, in quotes.
    entries: Vec<String>,
    /// While a question waits.
    answers: Option<Vec<String>>,
}

impl Words {
    pub fn of(game: Option<&Game>) -> Self {
        let Some(game) = game else {
            return Self::default();
        };
        let lists = game
            .characters()
            .filter_map(|(who, _)| game.sheet(who).ok())
            .flat_map(|sheet| sheet.lists);
        let entries =
            lists
                .flat_map(|list| list.entries)
                .filter_map(|entry| match entry.iter().next()? {
                    (_, name @ Value::Text(_)) => Some(name.literal()),
                    _ => None,
                });
        Self {
            outline: Some(game.ruleset().outline()),
            characters: game
                .characters()
                .filter(|(_, name)| !name.is_empty())
                .map(|(_, name)| spelt(name))
                .collect(),
            entries: entries.collect(),
            answers: game.question().map(|question| match &question.asking {
                Asking::Choice { options, .. } => options
                    .iter()
                    .map(|offer| printable(&offer.value.to_string()).into())
                    .collect(),
                _ => vec!["roll".into()],
            }),
        }
    }

    /// Where the word at the end of `typed` starts, and what it could become.
    pub fn complete(&self, typed: &str) -> (usize, Vec<String>) {
        let (start, mut all) = match &self.answers {
            Some(answers) => (0, answers.clone()),
            None => {
                let (before, start) = words(typed);
                let named = typed[..start]
                    .strip_suffix('=')
                    .filter(|head| !head.ends_with(['=', '<', '>', '!', ' ']));
                (
                    start,
                    self.after(&before, named.is_some(), start < typed.len()),
                )
            }
        };
        let begun = fold(typed[start..].trim_start_matches('"'));
        let mut seen = std::collections::HashSet::new();
        all.retain(|word| {
            fold(word.trim_start_matches('"')).starts_with(&begun) && seen.insert(word.clone())
        });
        (start, all)
    }

    /// `is_value` if the last of `before` is a name with its `=`.
    fn after(&self, before: &[&str], is_value: bool, is_begun: bool) -> Vec<String> {
        let starts = |word: &&str| {
            word.ends_with(':') || ["try", "refused", "else"].contains(&fold(word).as_str())
        };
        let line = &before[before.iter().take_while(|word| starts(word)).count()..];
        let spaced = |word: &str| format!("{word} ");
        let Some(outline) = &self.outline else {
            return if line.is_empty() {
                ["use", "help", "quit"].map(spaced).into()
            } else {
                bundled()
            };
        };
        let events = outline.events.iter().map(|event| spaced(&event.name));
        let Some((first, given)) = line.split_first() else {
            let own = Scenario::keywords()
                .iter()
                .chain(&COMMANDS)
                .filter(|_| before.is_empty())
                .map(|word| spaced(word));
            let who = self
                .characters
                .iter()
                .filter(|_| !before.iter().any(|word| word.ends_with(':')));
            return events
                .chain(who.map(|name| format!("{name}: ")))
                .chain(own)
                .collect();
        };
        let (first, fields) = (
            fold(first),
            outline
                .fields
                .iter()
                .map(|field| (&field.name, &field.kind)),
        );
        let event = outline
            .events
            .iter()
            .find(|event| fold(&event.name) == first);
        let takes: Vec<(&String, &Kind)> = match (event, first.as_str()) {
            (Some(event), _) => event
                .parameters
                .iter()
                .map(|parameter| (&parameter.name, &parameter.kind))
                .collect(),
            (_, "character") => fields.collect(),
            (_, "use") if given.is_empty() => return bundled(),
            (_, "use") => outline
                .settings
                .iter()
                .map(|setting| (&setting.name, &setting.kind))
                .collect(),
            (_, "wait") if given.is_empty() => return vec![],
            (_, "wait") => vec![],
            (_, "dice") => return vec!["own".into(), "auto".into()],
            (_, "sheet") => return self.characters.clone(),
            (_, "help") => {
                let (settings, questions) = (outline.settings.iter(), outline.questions.iter());
                let more = settings
                    .map(|setting| setting.name.clone())
                    .chain(questions.map(|asked| asked.name.clone()));
                return events
                    .chain(self.readable(outline))
                    .chain(more)
                    .chain(["rules".into()])
                    .collect();
            }
            (_, "expect" | "measure" | "let" | "if" | "repeat") => {
                let results = outline
                    .results
                    .iter()
                    .map(|result| format!("last.{result}"));
                let theirs = self.characters.iter().flat_map(|who| {
                    self.readable(outline)
                        .map(move |name| format!("{who}.{name}"))
                });
                return self
                    .readable(outline)
                    .chain(results)
                    .chain(theirs)
                    .collect();
            }
            _ => return vec![],
        };
        let questions = outline
            .questions
            .iter()
            .filter(|_| event.is_some() || first == "wait");
        if is_value {
            let name = fold(given.last().map_or("", |name| name.trim_end_matches('=')));
            let own = takes
                .iter()
                .find(|(own, _)| fold(own) == name)
                .map(|(_, kind)| self.values(kind));
            let asked = questions
                .clone()
                .find(|question| question.owner.is_some() && fold(&question.name) == name);
            return own
                .or_else(|| Some([&asked?.options[..], &self.entries].concat()))
                .unwrap_or_default();
        }
        // Any event may answer any question, so listed in full they would crowd out its own names.
        let questions = questions.filter(|_| is_begun || event.is_none());
        let bare = given.iter().take_while(|word| !word.ends_with('=')).count();
        let (takes_bare, filled) = (
            event.is_some() && bare == given.len(),
            if event.is_some() { bare } else { 0 },
        );
        let next = takes
            .get(bare)
            .filter(|_| takes_bare)
            .map(|(_, kind)| self.values(kind))
            .unwrap_or_default();
        let unfilled = takes
            .iter()
            .skip(filled)
            .map(|(name, _)| format!("{name}="));
        let unfilled = unfilled.filter(|name| given.iter().all(|word| fold(word) != fold(name)));
        let units = outline
            .story_time
            .iter()
            .filter(|_| first == "wait" && given.len() == 1)
            .cloned();
        next.into_iter()
            .chain(unfilled)
            .chain(units)
            .chain(questions.map(|asked| format!("{}=", asked.name)))
            .collect()
    }

    fn readable(&self, outline: &Outline) -> impl Iterator<Item = String> + use<> {
        let fields = outline.fields.iter().map(|field| &field.name);
        let names = fields
            .chain(outline.lists.iter().map(|list| &list.name))
            .chain(outline.values.iter().map(|value| &value.name));
        names.cloned().collect::<Vec<_>>().into_iter()
    }

    fn values(&self, kind: &Kind) -> Vec<String> {
        match kind {
            Kind::Flag => vec!["true".into(), "false".into()],
            Kind::OneOf { options, .. } | Kind::SeveralOf { options, .. } => options.clone(),
            Kind::Text => self.entries.clone(),
            _ => vec![],
        }
    }
}

fn bundled() -> Vec<String> {
    Ruleset::bundled_names().map(String::from).collect()
}

/// The finished words of the last clause, and where the unfinished one starts. `=` and `:` end a word.
fn words(typed: &str) -> (Vec<&str>, usize) {
    let (mut words, mut start, mut quoted) = (vec![], 0, false);
    for (at, c) in typed.char_indices() {
        let end = at + c.len_utf8();
        match c {
            '"' => quoted = !quoted,
            _ if quoted => {}
            '{' | '}' | ';' => (words, start) = (vec![], end),
            '=' | ':' => words.push(&typed[std::mem::replace(&mut start, end)..end]),
            _ if c.is_whitespace() || "(,".contains(c) => {
                words.push(&typed[std::mem::replace(&mut start, end)..at])
            }
            _ => {}
        }
    }
    words.retain(|word| !word.is_empty());
    (words, start)
}
