//! Calls of what a ruleset defines, and the matching of arguments to parameters.

use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        ActionId, Argument, CastId, Definition, Expr, ExprKind, Meaning, Name, Param, Presence,
        Question, Role, Sheet, Type, ValueId,
    },
    resolve::{Resolver, frame::Mode, scope::Scope},
    source::Span,
    syntax::{self, Form, Named, Word},
    text::{listed, suggest},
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

    fn takes(&self) -> String {
        let names = self.params.iter().map(|param| &param.name);
        format!("it takes {}", listed(names, "and"))
    }
}

impl<S: Scope> Resolver<'_, S> {
    /// `name(arguments)`. The ruleset's values and procedures hide the built-ins.
    pub(super) fn call(
        &mut self,
        call: &syntax::Expr,
        owner: Option<CastId>,
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let Form::Call(name, arguments) = &call.form else {
            return Err(Reported);
        };
        if let Some(meaning @ Name::Value(value)) = self.model().name(&name.key) {
            self.mention(name.span, Meaning::Declared(meaning), Role::Uses);
            return self.call_value(value, name, arguments, owner);
        }
        let Some(action) = self.scope.action_giving_a_value(name) else {
            return self.call_built_in(call, name, arguments, hint);
        };
        if self.frame.mode < Mode::Acts {
            let text = &name.text;
            let message = format!("`{text}` is a procedure, and this place only reads the sheet");
            return self.fail(Draft::new(name.span, message).help("use it in a rule's steps"));
        }
        self.call_action(action, name, arguments, &[])
    }

    /// Whether a call of this name is left to the built-ins.
    pub(in crate::resolve) fn is_left_to_built_ins(&self, name: &Word) -> bool {
        let is_value = matches!(self.model().name(&name.key), Some(Name::Value(_)));
        !is_value && self.scope.action_giving_a_value(name).is_none()
    }

    pub(super) fn call_value(
        &mut self,
        value: ValueId,
        name: &Word,
        arguments: &[syntax::Expr],
        owner: Option<CastId>,
    ) -> Checked<Expr> {
        let definition = Definition::Value(value);
        S::require(self, definition, name.span)?;
        let mut params = self.model().values[value].params.clone();
        for param in &mut params {
            // An entry must come from the sheet that the value is worked out on.
            if let Type::Entry(list, _) = param.ty {
                param.ty = Type::Entry(list, S::sheet(self, owner, name.span)?);
            }
        }
        let arguments = self.arguments(&Callee::new(name, &params), arguments, &[])?;
        self.use_definition(definition, arguments, owner, name.span)
    }

    pub(in crate::resolve) fn call_action(
        &mut self,
        action: ActionId,
        name: &Word,
        bare: &[syntax::Expr],
        named: &[&Named],
    ) -> Checked<Expr> {
        S::note_use_of(self, action);
        self.mention(name.span, Meaning::Action(action), Role::Uses);
        let params = self.model().actions[action].params.clone();
        let arguments = self.arguments(&Callee::new(name, &params), bare, named)?;
        S::require(self, Definition::Action(action), name.span)?;

        let ty = self.model().actions[action].ty().unwrap_or(Type::Number);
        Ok(Expr::new(ExprKind::Do(action, arguments), ty, name.span))
    }

    /// A use of a definition that only reads. It needs an owner only if it reads the sheet.
    pub(super) fn use_definition(
        &mut self,
        definition: Definition,
        arguments: Vec<Argument>,
        owner: Option<CastId>,
        span: Span,
    ) -> Checked<Expr> {
        S::require(self, definition, span)?;
        let reads = self.model().reads.get(&definition);
        let sheet = if reads.is_some_and(|reads| !reads.is_empty()) {
            S::sheet(self, owner, span)?
        } else {
            Sheet::InHand
        };
        let ty = match self.type_of_definition(definition).ok_or(Reported)? {
            Type::Entry(list, _) => Type::Entry(list, S::sheet(self, owner, span)?),
            ty => ty,
        };
        let known = self.known_value(definition, &arguments);
        Ok(Expr::new(ExprKind::Defined(sheet, definition, arguments), ty, span).known_as(known))
    }

    fn type_of_definition(&self, definition: Definition) -> Option<Type> {
        let model = self.model();
        match definition {
            Definition::Setting(setting) => Some(model.settings[setting].ty),
            Definition::Column(set, column) => Some(model.tables[set].columns[column].ty),
            Definition::Row(set) => Some(Type::Option(set)),
            Definition::Value(value) => model.values[value].ty(),
            Definition::Min(field) | Definition::Max(field) | Definition::Start(field) => {
                Some(model.fields[field].ty)
            }
            Definition::Marking(_) | Definition::Entries(_) | Definition::Action(_) => None,
        }
    }

    /// The value of a use, if it is fixed and working out the arguments could do nothing.
    fn known_value(&self, definition: Definition, arguments: &[Argument]) -> Option<i64> {
        let model = self.model();
        let value = match definition {
            Definition::Value(value) if arguments.is_empty() => {
                &model.values[value].body.as_ref()?.value
            }
            Definition::Max(field) => model.fields[field].range.max.as_ref()?,
            _ => return None,
        };
        let is_inert = |argument: &Argument| match argument {
            Argument::Given(given) => match given.kind {
                ExprKind::Local(local) => self.local(local).presence == Presence::Always,
                _ => given.known.is_some(),
            },
            Argument::HandedOn(_) | Argument::LeftOut => true,
        };
        value.known.filter(|_| arguments.iter().all(is_inert))
    }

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
        if let Some(extra) = bare.get(count) {
            let message = format!("`{}` takes no more values", callee.name.text);
            let takes = callee.takes();
            let help = format!("{takes}. A value with spaces in it goes in brackets or quotes");
            return self.fail(Draft::new(extra.span, message).help(help));
        }

        let mut placed: Vec<_> = (0..count).map(|position| bare.get(position)).collect();
        let positions = all(named.iter().map(|named| self.position_of(callee, named)))?;
        for (position, named) in positions.into_iter().zip(named) {
            if let Some(first) = placed[position].replace(&named.value) {
                let message = format!("`{}` is given twice", named.name.text);
                let draft = Draft::new(named.name.span, message)
                    .help("keep one. Bare values fill the parameters in order")
                    .also(first.span, "here is the first");
                return self.fail(draft);
            }
        }
        Ok(placed)
    }

    fn position_of(&mut self, callee: &Callee<'_>, named: &Named) -> Checked<usize> {
        let name = &named.name;
        let position = callee.params.iter().position(|param| param.key == name.key);
        if let Some(position) = position
            && named.member.is_none()
        {
            return Ok(position);
        }
        let params = callee.params.iter().map(|param| param.name.as_str());
        let questions = callee.questions.iter().map(|own| own.name.as_str());
        let help = suggest(&name.text, params.chain(questions));
        let message = format!(
            "`{}` takes nothing called `{}`",
            callee.name.text, name.text
        );
        self.problems
            .fail(Draft::new(name.span, message).help(help))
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
