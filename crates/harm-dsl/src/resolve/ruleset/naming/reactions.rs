//! Rules and windows: what sets each off, and what it has one of.

use std::rc::Rc;

use crate::{
    declare::{self, At, Code, Described, Length, Many, Reaction, Things, Watch},
    error::{Checked, Draft, Reported, all},
    model::{
        ActionId, Cause, During, ForEach, Instances, ListId, Meaning, Name, OnMarking, Origin,
        PartKind, Role, Rule, Trigger, Type, Watching, Whose, Window,
    },
    resolve::{
        ruleset::{
            RulesetResolver,
            written::{self, Selected, Selector},
        },
        scope::Scope,
    },
    syntax::{self, Word},
    text::{advise, fold},
};

/// `NAME`, or `ONE in NAME where …`.
struct Selection {
    name: Word,
    each: Option<syntax::Each>,
}

impl Selection {
    fn of(written: &Things) -> Option<Self> {
        let each = written.each();
        let source = each.as_ref().map_or(&written.0, |each| &each.source);
        let name = source.name()?.clone();
        Some(Self { name, each })
    }
}

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn name_reaction(
        &mut self,
        name: Word,
        declared: &'d Described<Reaction>,
    ) -> Checked<()> {
        match &declared.value {
            Reaction::Rule(rule) => self.name_rule(name, declared, rule),
            Reaction::Window(window) => self.name_window(name, declared, window),
        }
    }

    fn name_rule(
        &mut self,
        name: Word,
        described: &Described<Reaction>,
        declared: &'d declare::Rule,
    ) -> Checked<()> {
        let cause = self.sound(declared.trigger(described.head))?;
        let mut written = written::Rule {
            declared,
            watched: None,
            tracks: Rc::new([]),
            each: None,
        };
        let trigger = self.trigger(cause, &mut written)?;
        self.check_for_each(cause, declared)?;
        if let Some(during) = &declared.during
            && !matches!(trigger, Trigger::Marking(_))
        {
            let draft = Draft::new(during.head, "`during` goes only with `on_marking`");
            return self.fail(draft.help("to act after an event, use `on_event` with an `if`"));
        }

        let whose = Whose::shared_if(declared.shared);
        if let Trigger::Watch(watching) = &trigger {
            self.check_list_is_its_own(whose, watching.for_each)?;
        }
        let rule = Rule {
            whose,
            part: self.part(PartKind::Rule, name.text, described, name.span),
            head: described.head,
            trigger,
        };
        self.edit().rules.push(rule);
        self.scope.written.rules.push(written);
        Ok(())
    }

    /// What sets a rule off. Whatever the second pass will need of it is left in `written`.
    fn trigger(
        &mut self,
        cause: declare::Trigger<'d>,
        written: &mut written::Rule<'d>,
    ) -> Checked<Trigger> {
        Ok(match cause {
            declare::Trigger::Watch(watch, watched) => {
                let (for_each, each) = self.for_each(written.declared.for_each.as_ref())?.unzip();
                written.watched = Some(watched);
                written.each = each;
                Trigger::Watch(Watching {
                    watch,
                    for_each,
                    body: None,
                })
            }
            declare::Trigger::Marking(tracks) => {
                written.tracks = self.selectors(tracks)?;
                let during = written.declared.during.as_ref();
                Trigger::Marking(OnMarking {
                    tracks: written.tracks.iter().map(|track| track.field).collect(),
                    span: tracks.span,
                    during: during.map(|actions| self.during(actions)).transpose()?,
                })
            }
            declare::Trigger::Adding(list) => {
                let or_else = "`wound in LIST where …` to name the entry";
                let selection = self.selection(list, "a list", or_else)?;
                written.each = selection.each.map(Rc::new);
                Trigger::Adding(self.list_named(&selection.name, Role::Refers)?)
            }
            declare::Trigger::Squeezing(track) => self.squeezing(track, written)?,
            declare::Trigger::Action(actions) => Trigger::After(self.actions_named(actions)?),
        })
    }

    /// Such a rule watches each member's losses rise.
    fn squeezing(
        &mut self,
        track: &'d Code<Things>,
        written: &mut written::Rule<'d>,
    ) -> Checked<Trigger> {
        let span = track.text.span;
        let selector = self.selector(track)?;
        let field = &mut self.edit().fields[selector.field];
        if !field.has_max {
            let message = format!("`{}` has no maximum to squeeze it", field.name.text);
            return self.fail(Draft::new(span, message).help("give it a `max` that can fall"));
        }
        field.is_squeezing_watched = true;

        let family = field.family;
        let name = match &selector.members {
            Selected::Only(_) => None,
            Selected::All => Some(Word::new("", span)),
            Selected::Each(each) => {
                written.each = Some(Rc::new((**each).clone()));
                Some(each.name.clone())
            }
        };
        let for_each = family.zip(name).map(|(set, name)| ForEach {
            item: self.hidden_local(name, Some(Type::Option(set)), Origin::Given),
            of: Instances::Options(set),
            family: None,
            span,
        });
        written.tracks = Rc::new([selector]);
        Ok(Trigger::Watch(Watching {
            watch: Watch::Rising,
            for_each,
            body: None,
        }))
    }

    /// A rule or a window keeps what it knows of each entry in that entry.
    fn check_list_is_its_own(&mut self, whose: Whose, for_each: Option<ForEach>) -> Checked<()> {
        let Some(ForEach {
            of: Instances::Entries(list),
            span,
            ..
        }) = for_each
        else {
            return Ok(());
        };
        let list = &self.model().lists[list];
        let name = &list.name.text;
        let draft = match (whose, list.whose) {
            (Whose::Character, Whose::Table) => Draft::new(
                span,
                format!("`{name}` is shared, and this is each character's own"),
            )
            .help("add `shared: true`"),
            (Whose::Table, Whose::Character) => Draft::new(
                span,
                format!("`{name}` is each character's own, and this is shared"),
            )
            .help("take `shared: true` out"),
            _ => return Ok(()),
        };
        self.fail(draft)
    }

    /// A change to something shared belongs to no one character, whose timer it could restart.
    fn check_restarts_its_own(
        &mut self,
        whose: Whose,
        causes: &[Cause],
        name: &Word,
    ) -> Checked<()> {
        let is_shared = |cause: &Cause| match cause {
            Cause::Field(field) | Cause::Member(field, _) => {
                self.model().fields[*field].whose == Whose::Table
            }
            Cause::Cell(..) | Cause::Event(_) | Cause::AnyEvent => false,
        };
        if whose == Whose::Table || !causes.iter().any(is_shared) {
            return Ok(());
        }
        let text = &name.text;
        let message = format!("`{text}` is shared, and this window is each character's own");
        let help = format!(
            "add `shared: true`; or add a rule with `on_change: \"{text}\"`, whose step is `restart …`"
        );
        self.fail(Draft::new(name.span, message).help(help))
    }

    /// Only a rule that watches a value can have a `for_each`.
    fn check_for_each(
        &mut self,
        cause: declare::Trigger<'d>,
        declared: &'d declare::Rule,
    ) -> Checked<()> {
        let field = match cause {
            declare::Trigger::Watch(..) => return Ok(()),
            declare::Trigger::Marking(_) => Some("on_marking"),
            declare::Trigger::Adding(_) => Some("on_adding"),
            declare::Trigger::Squeezing(_) => Some("on_squeezing"),
            declare::Trigger::Action(_) => None,
        };
        let Some(for_each) = &declared.for_each else {
            return Ok(());
        };
        let (_, each) = self.named_for_each(for_each)?;
        let Word { text, span, .. } = each.name;
        self.fail(match field {
            Some(field) => Draft::new(span, format!("`{field}` names its own member"))
                .help(format!("write `{field}: \"{text} in …\"`")),
            None => Draft::new(span, "an `on_event` rule fires once")
                .help(format!("in its steps, write `for {text} in … {{ … }}`")),
        })
    }

    fn during(&mut self, actions: &At<Many<declare::Name>>) -> Checked<During> {
        Ok(During {
            actions: self.actions_named(actions)?,
            span: actions.span,
            is_reached: false,
        })
    }

    fn actions_named(&mut self, names: &At<Many<declare::Name>>) -> Checked<Vec<ActionId>> {
        if names.is_empty() {
            let draft = Draft::new(names.head, "this names no event");
            return self.fail(draft.help("name at least one"));
        }
        all(names.iter().map(|name| {
            let name = name.word();
            let action = self.action_named(&name)?;
            self.mention(name.span, Meaning::Action(action), Role::Refers);
            Ok(action)
        }))
    }

    /// A `for_each`, as the model has it and as it is written.
    fn for_each(
        &mut self,
        written: Option<&'d Code<Things>>,
    ) -> Checked<Option<(ForEach, Rc<syntax::Each>)>> {
        let Some(written) = written else {
            return Ok(None);
        };
        let (source, each) = self.named_for_each(written)?;
        let (of, family) = match self.use_name(&source) {
            Some(Name::List(list)) => (Instances::Entries(list), None),
            Some(Name::Field(field)) if let Some(set) = self.model().fields[field].family => {
                (Instances::Options(set), Some(field))
            }
            _ => (Instances::Options(self.set_named(&source)?), None),
        };
        let for_each = ForEach {
            family,
            item: self.hidden_local(each.name.clone(), Some(of.item_type()), Origin::Given),
            of,
            span: each.source.span,
        };
        Ok(Some((for_each, Rc::new(each))))
    }

    /// The name that a `for_each` goes through, and the whole of it.
    fn named_for_each(&mut self, written: &'d Code<Things>) -> Checked<(Word, syntax::Each)> {
        if let Some(selection) = Selection::of(self.parsed(written)?)
            && let Some(each) = selection.each
        {
            return Ok((selection.name, each));
        }
        let draft = Draft::new(written.text.span, "`for_each` needs a name for each one");
        self.fail(draft.help("write it like `\"wound in wounds\"`"))
    }

    fn selection(
        &mut self,
        written: &'d Code<Things>,
        what: &str,
        or_else: &str,
    ) -> Checked<Selection> {
        let things = self.parsed(written)?;
        Selection::of(things).ok_or_else(|| {
            let draft = Draft::new(things.0.span, format!("this should name {what}"));
            self.report(draft.help(format!("write its name, or {or_else}")))
        })
    }

    /// The tracks in a `protects` or an `on_marking`.
    pub(super) fn selectors(
        &mut self,
        tracks: &'d At<Many<Code<Things>>>,
    ) -> Checked<Rc<[Selector]>> {
        if tracks.is_empty() {
            let draft = Draft::new(tracks.head, "this names no track");
            return self.fail(draft.help("name at least one"));
        }
        all(tracks.iter().map(|track| self.selector(track))).map(Rc::from)
    }

    fn selector(&mut self, written: &'d Code<Things>) -> Checked<Selector> {
        let or_else = "`part in FAMILY where …` for some of a family";
        let Selection { name, each } = self.selection(written, "a track", or_else)?;
        let (field, member) = match self.use_name(&name) {
            Some(Name::Field(field)) => (field, None),
            Some(Name::Member(field, position)) => (field, Some(position)),
            Some(_) => {
                let help = "name something that is declared with `Track` or `Number`";
                let message = format!("`{}` is not a track", name.text);
                return self.fail(Draft::new(name.span, message).help(help));
            }
            None => return Err(self.unknown_track(&name)),
        };
        self.check_markable(field, name.span)?;

        let is_family = self.model().fields[field].family.is_some();
        let members = match (each, member) {
            (None, None) => Selected::All,
            (None, Some(position)) => Selected::Only(position),
            (Some(each), None) if is_family => Selected::Each(Box::new(each)),
            (Some(_), _) => {
                let message = format!("`{}` is one track, not a family", name.text);
                return self.fail(Draft::new(name.span, message).help("write just its name"));
            }
        };
        Ok(Selector { field, members })
    }

    fn name_window(
        &mut self,
        name: Word,
        described: &Described<Reaction>,
        declared: &'d declare::Window,
    ) -> Checked<()> {
        let mut windows = self.model().windows.iter();
        if let Some(other) = windows.find(|other| other.name.key == name.key) {
            let draft = Draft::new(name.span, format!("two windows are called `{}`", name.text))
                .help("rename one")
                .also(other.name.span, "here is the other");
            return self.fail(draft);
        }
        let aim = self.sound(declared.aim(described.head))?;
        let time = self.time(&declared.after)?;

        let (for_each, each) = self.for_each(declared.for_each.as_ref())?.unzip();
        let whose = Whose::shared_if(declared.shared);
        self.check_list_is_its_own(whose, for_each)?;
        let mut own_list = None;
        match for_each.map(|for_each| for_each.of) {
            None => self.take_places(1, name.span)?,
            Some(Instances::Options(set)) => {
                self.take_places(self.model().sets[set].members.len(), name.span)?;
            }
            Some(Instances::Entries(list)) => own_list = Some(list),
        }
        let causes = declared.restarts_on.iter();
        let causes = all(causes.map(|cause| {
            let name = self.cause_named(&cause.word(), for_each)?;
            let causes = self.causes(&name, own_list)?;
            self.check_restarts_its_own(whose, &causes, &name)?;
            Ok(causes)
        }))?;

        let window = Window {
            part: self.part(PartKind::Window, name.text.clone(), described, name.span),
            name,
            for_each,
            whose,
            restarts_on: causes.concat(),
            is_once: declared.once,
            length: None,
            timing: None,
            opening: None,
        };
        self.edit().windows.push(window);
        self.scope.written.windows.push(written::Window {
            declared,
            each,
            length: &time.0,
            aim,
        });
        Ok(())
    }

    fn time(&mut self, after: &'d At<Length>) -> Checked<&'d declare::Time> {
        let Length::Time(time) = &after.value else {
            let help = "write it in quotes, as in `\"2h\"`, `\"3 days\"` or `\"1 scene\"`";
            return self.fail(Draft::new(after.head, "this length of time has no unit").help(help));
        };
        self.parsed(time)
    }

    /// In `restarts_on`, a family already acts for each member, and a field for each entry. So
    /// `hp[part]` and `wound.depth` are just `hp` and `depth`, if the `for_each` gives those names.
    fn cause_named(&mut self, written: &Word, for_each: Option<ForEach>) -> Checked<Word> {
        let item = for_each.map(|for_each| self.local(for_each.item).name.key.clone());
        let is_item = |name: &str| item == Some(fold(name));
        if let Some((entry, field)) = written.text.split_once('.')
            && is_item(entry)
        {
            return Ok(Word::new(field, written.span));
        }
        let Some((family, member)) = written.text.trim_end_matches(']').split_once('[') else {
            return Ok(written.clone());
        };

        let family = Word::new(family, written.span);
        let members = match self.model().name(&family.key) {
            Some(Name::Field(field)) => self.model().fields[field].family.map(Instances::Options),
            _ => return Ok(family),
        };
        if is_item(member) && members == for_each.map(|for_each| for_each.of) {
            return Ok(family);
        }
        if let Some(Name::Member(..)) = self.model().name(&fold(member)) {
            return Ok(Word::new(member, written.span));
        }
        let name = &family.text;
        let help = format!(
            "write `{name}`. In a window with `for_each: \"part in {name}\"`, that restarts only the \
             timer of the member that changed"
        );
        self.fail(Draft::new(written.span, "`restarts_on` takes names").help(help))
    }

    /// What one name in `restarts_on` stands for. A track and an event may both have it.
    fn causes(&mut self, word: &Word, own_list: Option<ListId>) -> Checked<Vec<Cause>> {
        let change = self.change_named(word, own_list);
        let event = match self.model().event(&word.key) {
            Some(event) => {
                let action = self.model().events[event];
                self.mention(word.span, Meaning::Action(action), Role::Refers);
                Some(Cause::Event(event))
            }
            None => (word.key == "anyevent").then_some(Cause::AnyEvent),
        };
        if change.is_some() || event.is_some() {
            return Ok(change.into_iter().chain(event).collect());
        }
        if self.scope.may_be_broken(word) {
            return Err(Reported);
        }

        let model = self.model();
        let mut known: Vec<&str> = model.fields.iter().map(|field| &*field.name.text).collect();
        known.extend(model.event_names());
        if let Some(list) = own_list {
            known.extend(model.lists[list].cells.iter().map(|cell| &*cell.name));
        }
        known.push("AnyEvent");
        let help = advise(&word.text, known);
        let message = format!("no track or event is called `{}`", word.text);
        self.fail(Draft::new(word.span, message).help(help))
    }

    /// A field of the window's own entry hides a track of the same name.
    fn change_named(&mut self, word: &Word, own_list: Option<ListId>) -> Option<Cause> {
        let model = self.model();
        if let Some(list) = own_list
            && let Some(cell) = model.lists[list]
                .cells
                .position(|cell| cell.key == word.key)
        {
            self.mention(word.span, Meaning::Cell(list, cell), Role::Refers);
            return Some(Cause::Cell(list, cell));
        }

        let name = model.name(&word.key)?;
        let cause = match name {
            Name::Field(field) => Cause::Field(field),
            Name::Member(field, position) => Cause::Member(field, position),
            _ => return None,
        };
        self.mention(word.span, Meaning::Declared(name), Role::Refers);
        Some(cause)
    }
}
