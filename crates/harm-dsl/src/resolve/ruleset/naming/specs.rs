//! The types of stats, tracks, parameters, fields of entries and columns.

use crate::{
    declare::{self, Described, TypeName},
    error::{Checked, Draft, all},
    model::{Bounds, ListId, Meaning, Name, Param, PartOf, Parts, Role, SetId, Sheet, Type},
    resolve::ruleset::{
        RulesetResolver,
        written::{Parameters, Spec},
    },
    source::Span,
    syntax::Word,
    text::{advise, fold},
};

/// The most that `up_to` can be.
const LONGEST_LIST: i64 = 100;
/// The steps that each part of a parameter costs.
const COST_OF_A_PART: usize = 16;

impl<'d> RulesetResolver<'_, 'd> {
    /// Any options that it lists are called `name`. `head` is where it is declared.
    pub(super) fn spec(
        &mut self,
        name: &Word,
        declared: &'d declare::Spec,
        head: Span,
    ) -> Checked<Spec<'d>> {
        let ty = match &declared.ty {
            TypeName::Number => Type::Number,
            TypeName::Flag => Type::Flag,
            TypeName::Text => Type::Text,
            TypeName::Duration => Type::Duration,
            TypeName::Time => Type::Time,
            TypeName::Dice => Type::Dice,
            TypeName::Character => Type::Character,
            TypeName::OneOf(options) => Type::Option(self.options(name, options)?),
            TypeName::SeveralOf(options) => {
                let set = self.options(name, options)?;
                self.several_of(set, head)?
            }
            TypeName::Entry(list) => {
                Type::Entry(self.list_named(&list.word(), Role::Refers)?, Sheet::InHand)
            }
        };
        Ok(Spec::new(ty, declared, head))
    }

    pub(in crate::resolve::ruleset) fn several_of(
        &mut self,
        set: SetId,
        span: Span,
    ) -> Checked<Type> {
        if self.model().sets[set].base() == 1 {
            let message = "several can be taken at once from at most 62 options";
            return self.fail(Draft::new(span, message));
        }
        Ok(Type::Several(set))
    }

    pub(in crate::resolve::ruleset) fn list_named(
        &mut self,
        name: &Word,
        role: Role,
    ) -> Checked<ListId> {
        if let Some(meaning @ Name::List(list)) = self.model().name(&name.key) {
            self.mention(name.span, Meaning::Declared(meaning), role);
            return Ok(list);
        }
        let lists = self.model().lists.iter();
        let help = advise(&name.text, lists.map(|list| &list.name.text));
        let message = format!("no list is called `{}`", name.text);
        self.fail(Draft::new(name.span, message).help(help))
    }

    /// What an event, a procedure or a value takes.
    pub(super) fn params(&mut self, takes: &'d Parameters) -> Checked<Vec<Param>> {
        let declared = all(takes.iter().map(|entry| {
            let name = self.new_name(&entry.key)?;
            let declared = &entry.value;
            self.sound(declared.check(declared.head))?;
            let spec = self.spec(&name, &declared.value.spec, declared.head)?;
            let param = Param {
                optional: declared.optional,
                ..self.param(name, spec, declared)
            };
            match self.parts_of(declared)? {
                Some(over) => self.spread(param, over),
                None => Ok(vec![param]),
            }
        }))?;
        Ok(declared.concat())
    }

    fn parts_of(&mut self, declared: &declare::Parameter) -> Checked<Option<Parts>> {
        if let Some(options) = &declared.for_each {
            return Ok(Some(Parts::Options(self.set_named(&options.word())?)));
        }
        let Some(most) = &declared.up_to else {
            return Ok(None);
        };
        match most.number() {
            Some(most @ 1..=LONGEST_LIST) => Ok(Some(Parts::Places(most as usize))),
            _ => {
                let draft = Draft::new(
                    most.span(),
                    "`up_to` is the most values that the list can hold",
                );
                self.fail(draft.help(format!("give a plain number from 1 to {LONGEST_LIST}")))
            }
        }
    }

    /// A parameter for each part of `whole`. Any of them can be left out.
    fn spread(&mut self, whole: Param, over: Parts) -> Checked<Vec<Param>> {
        if self.scope.is_extra(whole.span) {
            let draft = Draft::new(whole.span, "an extra parameter takes one value");
            return self.fail(draft.help("take `Extra` off it"));
        }
        let labels = over.labels(&self.model().sets);
        self.budget.charge(COST_OF_A_PART * labels.len());
        self.afford(whole.span)?;

        let part = |(position, label)| {
            let name = format!("{}[{label}]", whole.name);
            Param {
                key: fold(&name),
                name,
                optional: whole.default.is_none(),
                part_of: Some(PartOf {
                    name: whole.name.clone(),
                    over,
                    position,
                }),
                ..whole.clone()
            }
        };
        Ok(labels.into_iter().enumerate().map(part).collect())
    }

    /// Its bounds are filled in when whatever has it is defined.
    pub(super) fn param<T>(&self, name: Word, spec: Spec<'d>, declared: &Described<T>) -> Param {
        let default = spec.default.map(|default| match default.words() {
            Some(words) => words.text.clone(),
            None => self.written(default.span()),
        });
        Param {
            name: name.text,
            key: name.key,
            about: declared.about(),
            ty: spec.ty,
            default,
            optional: false,
            part_of: None,
            bounds: Bounds::default(),
            span: name.span,
        }
    }
}
