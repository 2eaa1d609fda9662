//! Calls of what a ruleset defines.

use super::Callee;
use crate::{
    error::{Checked, Draft, Reported},
    model::{
        ActionId, Argument, Definition, Expr, ExprKind, Meaning, Name, Param, Presence, Role,
        Sheet, Type, ValueId,
    },
    resolve::{Resolver, frame::Mode, scope::Scope},
    source::Span,
    syntax::{self, Form, Named, Word},
};

impl<S: Scope> Resolver<'_, S> {
    /// `name(arguments)`. The ruleset's values and procedures hide the built-ins.
    pub(super) fn call(
        &mut self,
        call: &syntax::Expr,
        owner: Option<Sheet>,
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
            return self.call_built_in(call, name, arguments, owner, hint);
        };
        if self.frame.mode < Mode::Acts {
            let text = &name.text;
            let message = format!("`{text}` is a procedure, and this place only reads the sheet");
            return self.fail(Draft::new(name.span, message).help("use it in a rule's steps"));
        }
        self.call_action(action, owner, name, arguments, &[])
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
        owner: Option<Sheet>,
    ) -> Checked<Expr> {
        let definition = Definition::Value(value);
        S::require(self, definition, name.span)?;
        let params = self.model().values[value].params.clone();
        let params = self.params_on_sheet(params, owner, name.span)?;
        let arguments = self.arguments(&Callee::new(name, &params), arguments, &[])?;
        self.use_definition(definition, arguments, owner, name.span)
    }

    /// An entry must come from the sheet of whoever it is handed to.
    fn params_on_sheet(
        &mut self,
        mut params: Vec<Param>,
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Vec<Param>> {
        for param in &mut params {
            if let Type::Entry(list, _) = param.ty {
                param.ty = Type::Entry(list, self.sheet_of_list(list, owner, span)?);
            }
        }
        Ok(params)
    }

    pub(in crate::resolve) fn call_action(
        &mut self,
        action: ActionId,
        owner: Option<Sheet>,
        name: &Word,
        bare: &[syntax::Expr],
        named: &[&Named],
    ) -> Checked<Expr> {
        S::note_use_of(self, action);
        self.mention(name.span, Meaning::Action(action), Role::Uses);
        let params = self.model().actions[action].params.clone();
        let params = self.params_on_sheet(params, owner, name.span)?;
        let arguments = self.arguments(&Callee::new(name, &params), bare, named)?;
        S::require(self, Definition::Action(action), name.span)?;

        let ty = self.model().actions[action].ty().unwrap_or(Type::Number);
        let sheet = if owner.is_some() || self.scope.needs_a_doer(action) {
            S::sheet(self, owner, name.span)?
        } else {
            Sheet::InHand
        };
        Ok(Expr::new(
            ExprKind::Do(sheet, action, arguments),
            ty,
            name.span,
        ))
    }

    /// A use of a definition that only reads. It needs an owner only if it reads the sheet.
    pub(super) fn use_definition(
        &mut self,
        definition: Definition,
        arguments: Vec<Argument>,
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Expr> {
        S::require(self, definition, span)?;
        let sheet = if self.model().needs_self(definition) {
            S::sheet(self, owner, span)?
        } else {
            Sheet::InHand
        };
        let ty = match self.type_of_definition(definition).ok_or(Reported)? {
            Type::Entry(list, _) => Type::Entry(list, self.sheet_of_list(list, owner, span)?),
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
            Definition::Presence(_) => Some(Type::Flag),
            Definition::Value(value) => model.values[value].ty(),
            Definition::Min(field) | Definition::Max(field) | Definition::Start(field) => {
                Some(model.fields[field].ty)
            }
            Definition::Marking(_)
            | Definition::Entries(_)
            | Definition::Action(_)
            | Definition::Length(_) => None,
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
}
