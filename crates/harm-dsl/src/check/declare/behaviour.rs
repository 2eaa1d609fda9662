//! Values, armour, moves, choices, procedures and events.

use super::{
    super::{
        Checker, all,
        items::{Layout, prose},
    },
    Selector, Spec,
    specs::PARAMETERS,
};
use crate::{
    error::{Checked, Draft},
    ir::{self, Event, Function, Name, Type},
    ron::{Item, Shape},
    syntax::{Parser, Word},
};

/// A value, a procedure or an event.
#[derive(Clone)]
pub(in crate::check) struct Action<'a> {
    pub name: Word,
    pub item: &'a Item,
    pub params: Vec<(Word, Spec<'a>)>,
}

#[derive(Clone)]
pub(in crate::check) struct Armour<'a> {
    pub name: Word,
    pub item: &'a Item,
    pub protects: Vec<Selector>,
    pub part: usize,
}

const ARMOUR: &[Layout] = &[
    (
        "Subtract",
        &["amount", "protects", "if", "unless", "at_least", "then"],
    ),
    (
        "Divide",
        &[
            "by", "round", "protects", "if", "unless", "at_least", "then",
        ],
    ),
    (
        "Multiply",
        &["by", "protects", "if", "unless", "at_least", "then"],
    ),
    (
        "Soak",
        &["with", "protects", "if", "unless", "at_least", "then"],
    ),
    (
        "Formula",
        &["leaves", "protects", "if", "unless", "at_least", "then"],
    ),
];

impl<'a> Checker<'a> {
    pub(super) fn declare_behaviour(&mut self, tree: &'a Item) -> Checked<()> {
        let mut checks = vec![
            self.section(tree, "values", Self::declare_value),
            self.section(tree, "events", Self::declare_event),
            self.section(tree, "procedures", Self::declare_procedure),
            self.section(tree, "armour", Self::declare_armour),
            self.section(tree, "choices", |this, _, item| {
                this.layout(item, &[("Choice", &["options", "by", "otherwise"])])
                    .map(drop)
            }),
            self.section(tree, "moves", |this, _, item| {
                this.layout(item, &[("Move", &["roll", "total", "plus", "results"])])
                    .map(drop)
            }),
        ];
        let events_are_known = checks[1].is_ok() && checks[2].is_ok();
        for section in ["escalation", "healing"]
            .into_iter()
            .filter(|_| events_are_known)
        {
            checks.push(self.section(tree, section, Self::declare_rule_or_window));
        }
        self.declared.out_of_play = tree.field("out_of_play");
        checks.extend(self.declared.out_of_play.map(|item| {
            self.layout(item, &[("", &["when", "because", "except"])])
                .map(drop)
        }));
        all(checks)?;
        (self.declared.choices, self.declared.moves) =
            (self.entries(tree, "choices")?, self.entries(tree, "moves")?);
        Ok(())
    }

    fn declare_action(
        &mut self,
        name: Word,
        item: &'a Item,
    ) -> Checked<(Action<'a>, Vec<ir::Param>)> {
        let params = self.specs(item, "takes", PARAMETERS)?;
        let described = params
            .iter()
            .map(|(name, spec)| self.param(name, *spec))
            .collect();
        Ok((Action { name, item, params }, described))
    }

    fn declare_value(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        if matches!(item.shape, Shape::Record(..) | Shape::Wrapped(..)) {
            self.layout(item, &[("Value", &["is", "takes"])])?;
            self.need(item, "is", "\"clock >= 4\"")?;
        }
        self.claim(&name, Name::Value(self.program.values.len()))?;
        let (value, params) = self.declare_action(name, item)?;
        self.edit().values.push(Function {
            name: value.name.text.clone(),
            about: prose(item, "about"),
            params,
            routine: 0,
        });
        self.declared.values.push(value);
        Ok(())
    }

    fn declare_event(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        self.layout(
            item,
            &[("Event", &["then", "takes", "refused_if", "passes"])],
        )?;
        if Parser::LINE_KEYWORDS.contains(&name.key.as_str()) {
            return self.fail(
                Draft::new(
                    name.span,
                    format!("an event cannot be called `{}`", name.text),
                )
                .help("that word starts a line of its own in a scenario"),
            );
        }
        let (event, params) = self.declare_action(name, item)?;
        if let Some((name, _)) = event
            .params
            .iter()
            .find(|(_, spec)| matches!(spec.ty, Type::Entry(..)))
        {
            return self.fail(
                Draft::new(name.span, "an event cannot take an `Entry`")
                    .help("take its name as `Text`, and look it up as `wounds[name]`"),
            );
        }
        self.edit().events.push(Event {
            name: event.name.text.clone(),
            about: prose(item, "about"),
            params,
            routine: 0,
            gate: 0,
            span: event.name.span,
        });
        self.declared.actions.push(event);
        Ok(())
    }

    fn declare_procedure(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        self.layout(
            item,
            &[("Procedure", &["then", "takes", "refused_if", "gives"])],
        )?;
        if let Some(event) = self.program.event(&name.text) {
            let draft = Draft::new(name.span, format!("`{}` is an event already", name.text))
                .help("`do` could mean either: rename one");
            return self.fail(draft.also(self.program.events[event].span, "here is the event"));
        }
        let (procedure, _) = self.declare_action(name, item)?;
        self.declared.actions.push(procedure);
        Ok(())
    }

    fn declare_armour(&mut self, name: Word, item: &'a Item) -> Checked<()> {
        self.layout(item, ARMOUR)?;
        let protects = self
            .need(item, "protects", "[\"wounds\"]")
            .and_then(|tracks| self.selectors(tracks))?;
        let part = self.part("armour", name.text.clone(), item, name.span);
        self.declared.armour.push(Armour {
            name,
            item,
            protects,
            part,
        });
        Ok(())
    }
}
