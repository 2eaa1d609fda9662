//! Values, events, procedures, armour, moves and choices.

use crate::{
    declare::{self, Described},
    error::{Checked, Draft},
    model::{Action, ActionId, EventId, Function, Name, Param, PartKind, Template, Type},
    resolve::ruleset::{RulesetResolver, written},
    syntax::{Parser, Word},
    text::advise,
};

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn name_value(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Value>,
    ) -> Checked<()> {
        self.claim(&name, Name::Value(self.model().values.next_key()))?;
        let params = self.params(declared.takes());

        // The name has been claimed, so there must be a value for it even if a parameter is wrong.
        self.edit().values.push(Function {
            name,
            about: declared.about(),
            params: params.clone().unwrap_or_default(),
            body: None,
        });
        self.scope.written.values.push(&declared.value);
        params.map(drop)
    }

    pub(super) fn name_event(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Event>,
    ) -> Checked<()> {
        if Parser::LINE_KEYWORDS.contains(&name.key.as_str()) {
            let message = format!("an event cannot be called `{}`", name.text);
            let help = "that word starts a line of its own in a scenario";
            return self.fail(Draft::new(name.span, message).help(help));
        }
        let params = self.params(&declared.value.takes)?;
        if let Some(param) = params.iter().find(|own| matches!(own.ty, Type::Entry(..))) {
            let help = "take its name as `Text`, and look it up as `wounds[name]`";
            return self.fail(Draft::new(param.span, "an event cannot take an `Entry`").help(help));
        }

        let action = self.model().actions.next_key();
        let event = self.edit().events.push_and_get_key(action);
        let written = written::Action::Event(declared);
        self.add_action(name, declared.about(), Some(event), params, written);
        Ok(())
    }

    pub(super) fn name_procedure(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Procedure>,
    ) -> Checked<()> {
        if let Some(event) = self.model().action(&name.key) {
            let draft = Draft::new(name.span, format!("`{}` is an event already", name.text))
                .help("`do` could mean either: rename one")
                .also(self.model().actions[event].name.span, "here is the event");
            return self.fail(draft);
        }
        let params = self.params(&declared.value.takes)?;
        let written = written::Action::Procedure(declared);
        self.add_action(name, declared.about(), None, params, written);
        Ok(())
    }

    fn add_action(
        &mut self,
        name: Word,
        about: Option<String>,
        event: Option<EventId>,
        params: Vec<Param>,
        written: written::Action<'d>,
    ) {
        self.edit().actions.push(Action {
            name,
            about,
            event,
            params,
            withdrawn: vec![],
            gives_value: written.gives().is_some(),
            is_used: false,
            body: None,
        });
        self.scope.written.actions.push(written);
    }

    pub(in crate::resolve::ruleset) fn action_named(&mut self, name: &Word) -> Checked<ActionId> {
        let model = self.model();
        if let Some(action) = model.action(&name.key) {
            return Ok(action);
        }
        let help = if model.move_named(&name.key).is_some() {
            format!("it is a move: write `make {}`", name.text).into()
        } else if model.choice_named(&name.key).is_some() {
            format!("it is a choice: write `ask {}`", name.text).into()
        } else {
            advise(&name.text, model.actions.iter().map(|own| &own.name.text))
        };
        Err(self.no_such("event or procedure", name, help))
    }

    pub(super) fn name_armour(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Armour>,
    ) -> Checked<()> {
        let armour = written::Armour {
            declared,
            protects: self.selectors(&declared.value.protects)?,
            part: self.part(PartKind::Armour, name.text.clone(), declared, name.span),
        };
        self.scope.written.armour.push(armour);
        self.edit().armour.push(Template::new(name));
        Ok(())
    }

    pub(super) fn name_move(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Move>,
    ) -> Checked<()> {
        self.scope.written.moves.push(declared);
        self.edit().moves.push(Template::new(name));
        Ok(())
    }

    pub(super) fn name_choice(
        &mut self,
        name: Word,
        declared: &'d Described<declare::Choice>,
    ) -> Checked<()> {
        self.scope.written.choices.push(declared);
        self.edit().choices.push(Template::new(name));
        Ok(())
    }
}
