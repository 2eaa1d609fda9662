//! The matching of a call's arguments to its parameters.

use crate::{
    error::{Checked, Draft, all},
    model::{Argument, LocalId, Meaning, Param, PartOf, Parts, Presence, Question, Role},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form, Named, Word},
    text::{advise, fold, listed},
};

/// Something that takes arguments.
pub(in crate::resolve) struct Callee<'c> {
    /// Its name, where it is called.
    pub name: &'c Word,
    pub params: &'c [Param],
    /// The questions whose answers may stand among its arguments, for "did you mean".
    pub questions: &'c [Question],
}

impl<'c> Callee<'c> {
    pub fn new(name: &'c Word, params: &'c [Param]) -> Self {
        Self {
            name,
            params,
            questions: &[],
        }
    }

    fn declared_names(&self) -> impl Iterator<Item = &'c str> + use<'c> {
        Param::as_declared(self.params).map(|parts| parts[0].declared_name())
    }

    /// The position of each parameter as it was declared, or of its first part.
    fn starts(&self) -> Vec<usize> {
        let is_start = |position: &usize| {
            self.params[*position]
                .part_of
                .as_ref()
                .is_none_or(|whole| whole.position == 0)
        };
        (0..self.params.len()).filter(is_start).collect()
    }

    fn takes(&self) -> String {
        format!("it takes {}", listed(self.declared_names(), "and"))
    }
}

/// A value, and the position of the parameter that it is written for.
type Placed<'e> = (usize, &'e syntax::Expr);

impl<S: Scope> Resolver<'_, S> {
    /// One argument for each parameter.
    pub(in crate::resolve) fn arguments(
        &mut self,
        callee: &Callee<'_>,
        bare: &[syntax::Expr],
        named: &[&Named],
    ) -> Checked<Vec<Argument>> {
        let placed = self.place_arguments(callee, bare, named)?;
        let pairs = callee.params.iter().zip(placed);
        all(pairs.map(|(param, written)| self.argument(callee, param, written)))
    }

    /// What is written for each parameter. Bare values fill the first ones, in order.
    pub(in crate::resolve) fn place_arguments<'e>(
        &mut self,
        callee: &Callee<'_>,
        bare: &'e [syntax::Expr],
        named: &[&'e Named],
    ) -> Checked<Vec<Option<&'e syntax::Expr>>> {
        let count = callee.params.len();
        self.budget.charge(count * (4 + named.len() / 16));
        let starts = callee.starts();
        if let Some(extra) = bare.get(starts.len()) {
            let message = format!("`{}` takes no more values", callee.name.text);
            let takes = callee.takes();
            let help = format!("{takes}. A value with spaces in it goes in brackets or quotes");
            return self.fail(Draft::new(extra.span, message).help(help));
        }

        let mut placed = vec![None; count];
        for (&start, value) in starts.iter().zip(bare) {
            for (position, value) in self.place_whole(callee, start, value)? {
                placed[position] = Some(value);
            }
        }
        let places = all(named.iter().map(|named| self.place_named(callee, named)))?;
        for (places, named) in places.into_iter().zip(named) {
            for (position, value) in places {
                if let Some(first) = placed[position].replace(value) {
                    return self.fail(given_twice(&named.name, first.span));
                }
            }
        }
        Ok(placed)
    }

    fn place_named<'e>(
        &mut self,
        callee: &Callee<'_>,
        named: &'e Named,
    ) -> Checked<Vec<Placed<'e>>> {
        let Named {
            name,
            member,
            value,
        } = named;
        let is_it = |param: &Param| match &param.part_of {
            Some(whole) => fold(&whole.name) == name.key,
            None => param.key == name.key,
        };
        let start = callee.params.iter().position(is_it);
        if let Some(start) = start {
            self.mention(
                name.span,
                Meaning::Parameter(callee.params[start].span),
                Role::Refers,
            );
        }
        let whole = start.and_then(|start| callee.params[start].part_of.as_ref());
        let position = match (start, whole, member) {
            (Some(start), _, None) => return self.place_whole(callee, start, value),
            (Some(start), Some(whole), Some(member)) => {
                Some(start + self.position_of_part(whole, member)?)
            }
            (None, _, None) => {
                Param::part_for_option(callee.params, &name.text, &self.model().sets)
            }
            _ => None,
        };
        match position {
            Some(position) => Ok(vec![(position, value)]),
            None => self.fail(self.takes_no_such(callee, name)),
        }
    }

    fn takes_no_such(&self, callee: &Callee<'_>, name: &Word) -> Draft {
        let mut known: Vec<&str> = callee.declared_names().collect();
        for whole in callee.params.iter().flat_map(|param| &param.part_of) {
            if let Parts::Options(set) = whole.over {
                known.push(&self.model().sets[set].members[whole.position].name);
            }
        }
        known.extend(callee.questions.iter().map(|own| own.name.as_str()));
        let message = format!(
            "`{}` takes nothing called `{}`",
            callee.name.text, name.text
        );
        Draft::new(name.span, message).help(advise(&name.text, known))
    }

    /// The `fire` of `amount[fire]=9`, or the 2 of `hits[2]=9`.
    fn position_of_part(&mut self, whole: &PartOf, member: &syntax::Expr) -> Checked<usize> {
        let position = match (whole.over, &member.form) {
            (Parts::Options(set), Form::Name(option)) => {
                self.model().sets[set].position(&option.key)
            }
            (Parts::Places(most), &Form::Number(place)) => {
                (0..most).find(|at| *at as i64 + 1 == place)
            }
            _ => None,
        };
        position.ok_or_else(|| {
            let help = advise(
                &self.written(member.span),
                whole.over.labels(&self.model().sets),
            );
            self.report(
                Draft::new(member.span, format!("`{}` has no such part", whole.name)).help(help),
            )
        })
    }

    /// A value for a parameter as it was declared. One that has parts shares it out among them.
    fn place_whole<'e>(
        &mut self,
        callee: &Callee<'_>,
        start: usize,
        value: &'e syntax::Expr,
    ) -> Checked<Vec<Placed<'e>>> {
        let Some(whole) = &callee.params[start].part_of else {
            return Ok(vec![(start, value)]);
        };
        if let Some(parts) = self.parts_handed_on(value, whole) {
            return Ok((start..)
                .take(parts.len())
                .map(|position| (position, value))
                .collect());
        }

        let name = &whole.name;
        match (whole.over, &value.form) {
            (Parts::Places(most), Form::List(items)) if let Some(extra) = items.get(most) => {
                let draft = Draft::new(extra.span, format!("`{name}` holds at most {most} values"));
                self.fail(draft.help("give fewer, or raise its `up_to` in the ruleset"))
            }
            (Parts::Places(_), Form::List(items)) => Ok((start..).zip(items).collect()),
            (Parts::Places(_), _) => Ok(vec![(start, value)]),
            (Parts::Options(set), _) => {
                let set = &self.model().sets[set];
                let message = format!("`{name}` takes a value for each of `{}`", set.name);
                let help = format!(
                    "say which each is for, as in `{name}[{}]=…`",
                    set.members[0].name
                );
                self.fail(Draft::new(value.span, message).help(help))
            }
        }
    }

    /// The parts of the caller's own parameter, if `written` names one whose parts all fit.
    fn parts_handed_on(&mut self, written: &syntax::Expr, whole: &PartOf) -> Option<Vec<LocalId>> {
        let own = self.spread_named(written)?;
        let own = &self.index.spreads[&own];
        let fits = match (own.over, whole.over) {
            (Parts::Places(own), Parts::Places(most)) => own <= most,
            (own, wanted) => own == wanted,
        };
        fits.then(|| own.locals.clone())
    }

    pub(in crate::resolve) fn argument(
        &mut self,
        callee: &Callee<'_>,
        param: &Param,
        written: Option<&syntax::Expr>,
    ) -> Checked<Argument> {
        let Some(written) = written else {
            if param.is_required() {
                return self.fail(self.missing_argument(callee, param));
            }
            return Ok(Argument::LeftOut);
        };
        if let Some(whole) = &param.part_of
            && let Some(parts) = self.parts_handed_on(written, whole)
            && let Some(&part) = parts.get(whole.position)
            && self.local(part).ty == Some(param.ty)
        {
            return Ok(Argument::HandedOn(part));
        }
        // An optional parameter can be handed on to another without being given.
        if let Some(local) = written.name().and_then(|word| self.use_local(word))
            && self.local(local).presence == Presence::IfGiven
            && self.local(local).ty == Some(param.ty)
            && !param.is_required()
        {
            return Ok(Argument::HandedOn(local));
        }
        self.expect(written, param.ty).map(Argument::Given)
    }

    fn missing_argument(&self, callee: &Callee<'_>, param: &Param) -> Draft {
        let message = format!("`{}` needs a value for `{}`", callee.name.text, param.name);
        let what = self.model().describe(param.ty);
        let help = format!("{}, and `{}` is {what}", callee.takes(), param.name);
        Draft::new(callee.name.span, message).help(help)
    }
}

fn given_twice(name: &Word, first: Span) -> Draft {
    Draft::new(name.span, format!("`{}` is given twice", name.text))
        .help("keep one. Bare values fill the parameters in order")
        .also(first, "here is the first")
}
