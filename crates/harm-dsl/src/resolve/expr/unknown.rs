//! What to say of a name that means nothing.

use crate::{
    builtins::{self, BUILT_INS, BuiltIn, Kind},
    error::{Draft, Reported},
    model::{Field, Name, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::Word,
    text::{Advice, CURSOR, advise, fold, nearest},
};

/// How a ruleset leaves an option to chance.
pub(super) const BY_CHANCE: &str = "a ruleset names all its chance. For a number, write `roll NAME 1d6`. \
    For an option, `ask` a choice that has `by: Chance`";

impl<S: Scope> Resolver<'_, S> {
    pub(super) fn unknown_name(&mut self, word: &Word, hint: Option<Type>) -> Reported {
        self.offer(word, |this| this.words_for_an_editor(word, hint));
        if self.frame.is_lenient || self.scope.may_be_broken(word) {
            return Reported;
        }
        let near = nearest(&word.text, &self.known_names(word.span));
        if hint == Some(Type::Character)
            && S::HAS_NAMELESS_CHANCE
            && (self.scope.side(&word.key).is_some() || self.advice_for_word(word).is_none())
        {
            return self.unknown_character(&word.text, word.span);
        }
        if near.is_none()
            && let Some(Err(mistake)) = self.read_as_dice(word)
        {
            return self.problems.add(mistake.at(word.span));
        }
        if let Some(set) = hint.and_then(Type::options) {
            let options: Vec<&str> = self.model().sets[set].names().collect();
            if near.is_none() || nearest(&word.text, &options).is_some() {
                let draft = self.not_an_option(&word.text, set, word.span);
                return self.problems.add(draft);
            }
        }
        let help = match self.advice_for_word(word) {
            _ if let Some(advice) = advice_for_no_end(&word.key, hint) => advice.into(),
            Some(_)
                if word.key == "random"
                    && hint == Some(Type::Character)
                    && S::HAS_NAMELESS_CHANCE =>
            {
                "for a character at random, write `pick(c in everyone where …)`".into()
            }
            Some(advice) => advice.into(),
            None => self.scope.advice_for_name(word, hint, near),
        };

        let draft = Draft::new(word.span, format!("nothing is called `{}`", word.text));
        self.problems
            .add(draft.label("not in this ruleset").help(help))
    }

    /// What may be typed at an editor's cursor. It may go on as a look-up or a call.
    fn words_for_an_editor(&self, cursor: &Word, hint: Option<Type>) -> Vec<&str> {
        let model = self.model();
        if let Some(set) = hint.and_then(Type::options) {
            let locals = self.frame.visible.iter().map(|local| self.local(*local));
            let holding_one = locals.filter(|local| local.ty == Some(Type::Option(set)));
            let mut words: Vec<&str> = model.sets[set].names().collect();
            words.extend(holding_one.map(|local| local.name.text.as_str()));
            words.extend(S::HAS_NAMELESS_CHANCE.then_some("random"));
            return words;
        }
        let mut words = self.known_names(cursor.span);
        words.extend(self.scope.names_in_cast());
        words.extend(model.names.keys().map(String::as_str));
        words.extend(built_ins_for_an_editor());
        words.extend(["not", "if"].iter().chain(S::OWN_WORDS));
        words
    }

    /// The names that could stand at `span`.
    fn known_names(&self, span: Span) -> Vec<&str> {
        let model = self.model();
        let takes_a_collection = self
            .frame
            .collection_at
            .is_some_and(|place| place.source == span.source && place.end == span.end);
        let is_one_value = |name: Name| match name {
            Name::Table(_) | Name::List(_) => false,
            Name::Field(field) => model.fields[field].family.is_none(),
            Name::Setting(_) | Name::Member(..) | Name::Value(_) => true,
        };
        let declared = model
            .names
            .iter()
            .filter(|(_, declared)| takes_a_collection || is_one_value(declared.name));
        let locals = self.frame.visible.iter().map(|local| self.local(*local));
        let mut known = self.scope.own_names();
        known.extend(locals.map(|local| local.name.text.as_str()));
        known.extend(declared.map(|(key, _)| key.as_str()));
        known.extend(model.symbols.keys().map(String::as_str));
        known.extend(["true", "false"]);
        self.budget.charge(known.len());
        known.sort_unstable();
        known
    }

    /// Advice for a word that means something, though not as a value.
    fn advice_for_word(&self, word: &Word) -> Option<String> {
        let model = self.model();
        let text = &word.text;
        let has_label = |field: &&Field| field.labels.iter().any(|label| fold(label) == word.key);
        let advice = match word.key.as_str() {
            "random" if !S::HAS_NAMELESS_CHANCE => BY_CHANCE.into(),
            "random" => {
                "`random` stands where an option is expected. For a number, roll dice".into()
            }
            key if let Some(advice) =
                advice_for_nothing(key).filter(|_| !S::HAS_NAMELESS_CHANCE) =>
            {
                advice.into()
            }
            "last" => "name a result of the latest event, as in `last.total`".into(),
            "yes" | "no" | "on" | "off" => "write `true` or `false`".into(),
            key if self.scope.side(key).is_some()
                || matches!(key, "everyone" | "allies" | "enemies") =>
            {
                format!(
                    "`{text}` is several characters. Go through them, as in `count({text})`, `any(c in {text} where …)` or `first(c in {text})`"
                )
            }
            key if model
                .question(key)
                .is_some_and(|id| model.questions[id].asks_in_turns) =>
            {
                format!(
                    "a choice with `choose` has no one value. Put the steps in the options of `{text}`"
                )
            }
            key if model.event(key).is_some() => {
                format!("`{text}` is an event, which has no value")
            }
            _ if let Some(field) = model.fields.iter().find(has_label) => format!(
                "a label is only shown on the sheet. Compare `{}` with a number, or make it a \
                 `OneOf`",
                field.name.text
            ),
            "otherwise" => {
                "a row for everything else has an open range, such as `7 or more`".into()
            }
            key if model.clock(key).is_some() => {
                format!(
                    "a unit of time follows a number. Among bare values, put the two in brackets: `(1 {text})`"
                )
            }
            _ => return None,
        };
        Some(advice)
    }

    pub(in crate::resolve) fn unknown_track(&mut self, word: &Word) -> Reported {
        self.offer(word, |this| {
            let locals = this.frame.visible.iter().map(|local| this.local(*local));
            locals.map(|local| local.name.text.as_str()).collect()
        });
        if self.frame.is_lenient && word.text != CURSOR {
            return Reported;
        }
        let model = self.model();
        let mut known = vec![];
        for field in model.fields.iter().filter(|field| field.names_members) {
            let members = 0..model.size_of(field);
            known.extend(members.map(|member| model.member_name(field, member)));
        }
        known.extend(model.fields.iter().map(|field| field.name.text.clone()));
        known.extend(model.lists.iter().map(|list| list.name.text.clone()));

        let mut help = advise(&word.text, known);
        if let Some(advice) = advice_for_nothing(&word.key) {
            help = advice.into();
        } else if !help.is_a_guess() {
            help.words.insert_str(0, "declare it under `tracks`, or ");
        }
        let draft = Draft::new(word.span, format!("no track is called `{}`", word.text));
        self.problems
            .add(draft.label("not in this ruleset").help(help))
    }

    pub(in crate::resolve) fn unknown_character(&mut self, name: &str, span: Span) -> Reported {
        if self.frame.is_lenient {
            return Reported;
        }
        let draft = self.scope.no_such_character(name, span);
        self.problems.add(draft)
    }

    /// A call at `span` that is of no function, or that gives a built-in the wrong things.
    pub(super) fn bad_call(&mut self, word: &Word, span: Span) -> Reported {
        let text = &word.text;
        let draft = match builtins::named(&word.key) {
            Some(built_in) => misused(built_in, span),
            None if self.scope.may_be_broken(word) => return Reported,
            None if word.key == "prefer" => Draft::new(word.span, "`prefer` only answers a choice")
                .help("write it like `shift=prefer(angry, none)`"),
            None if self.model().name(&word.key).is_some() => {
                let help =
                    format!("a member, row or entry is picked with square brackets: `{text}[…]`");
                Draft::new(word.span, format!("`{text}` is not a function")).help(help)
            }
            None => Draft::new(word.span, format!("no function is called `{text}`"))
                .help(self.advice_for_function(word)),
        };
        self.problems.add(draft)
    }

    fn advice_for_function(&self, word: &Word) -> Advice {
        let values = self.model().values.iter();
        let mut known: Vec<&str> = values.map(|value| value.name.text.as_str()).collect();
        known.extend(BUILT_INS.iter().map(|built_in| built_in.name));
        let advice: Advice = match (word.key.as_str(), nearest(&word.text, &known)) {
            ("twice" | "double" | "doubled", _) => {
                "to roll some dice twice over, write `copies(2, weapon)`".into()
            }
            ("floor", _) => "`/` rounds down already".into(),
            ("ceil" | "ceiling", _) => "write `round_up(a / b)`".into(),
            (_, Some(near)) => Advice::did_you_mean(&word.text, near),
            (_, None) => "a ruleset declares its functions under `values`, with `takes`".into(),
        };
        let values = self
            .model()
            .values
            .iter()
            .map(|value| value.name.text.as_str());
        advice
            .offering(&word.text, values)
            .offering(&word.text, built_ins_for_an_editor())
    }
}

/// They are offered by their usage, which tells `given(…)` from the keyword `given`.
fn built_ins_for_an_editor<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_INS.iter().map(|built_in| built_in.usage)
}

fn advice_for_no_end(key: &str, wanted: Option<Type>) -> Option<&'static str> {
    let means_no_end = [
        "permanent",
        "permanently",
        "never",
        "always",
        "unlimited",
        "infinite",
        "none",
    ]
    .contains(&key);
    match wanted? {
        Type::Time if means_no_end => Some("for a time that is never up, write `forever`"),
        Type::Duration if means_no_end && key != "none" => Some(
            "a time that is never up is `forever`, which a `Time` can hold and a `Duration` cannot",
        ),
        _ => None,
    }
}

/// For a word by which a ruleset tries to say that a field has no value, or no end.
fn advice_for_nothing(key: &str) -> Option<&'static str> {
    match key {
        "none" | "null" | "nil" | "nothing" => {
            Some("to have none, leave this field out. A `min` or a `max` can also be `Unlimited`")
        }
        "unlimited" | "infinite" | "infinity" | "unbounded" => Some(
            "`Unlimited` stands alone and with no quotes, as a `min`, a `max` or a level's slots",
        ),
        _ => None,
    }
}

fn misused(built_in: &BuiltIn, span: Span) -> Draft {
    let BuiltIn { name, usage, .. } = built_in;
    match built_in.kind {
        Kind::AfterArmour => Draft::new(span, format!("`{name}` cannot be used like this"))
            .help(format!("in a rule's steps, write `{usage}`")),
        _ => Draft::new(span, format!("`{name}` cannot take these values"))
            .help(format!("it is written like `{usage}`")),
    }
}
