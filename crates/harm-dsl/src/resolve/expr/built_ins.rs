//! Calls of the built-ins, each resolved as its entry says.

use crate::{
    builtins::{self, Aggregation, Function, Gives, Kind, Takes},
    error::{Checked, Draft, Reported, all},
    model::{Argument, Definition, Expr, ExprKind, FunctionCall, Presence, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Word},
};

/// A call of a built-in, as it is written.
#[derive(Clone, Copy)]
struct Written<'e> {
    name: &'e Word,
    arguments: &'e [syntax::Expr],
    span: Span,
}

impl<S: Scope> Resolver<'_, S> {
    pub(super) fn call_built_in(
        &mut self,
        call: &syntax::Expr,
        name: &Word,
        arguments: &[syntax::Expr],
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let span = call.span;
        let Some(built_in) = builtins::taking(&name.key, arguments.len()) else {
            return Err(self.bad_call(name, span));
        };
        let written = Written {
            name,
            arguments,
            span,
        };
        // The arity has been checked, so these arguments are there.
        let argument = |position: usize| &arguments[position];
        match &built_in.kind {
            Kind::Function(function) => self.call_function(function, written, hint),
            Kind::Round(rounding) => self.rounded(*rounding, argument(0), span),
            Kind::Pick => self.pick(written, hint),
            Kind::Dice(_) => self.sum_of_dice(call),
            Kind::Successes => self.successes(argument(0), argument(1), span),
            Kind::Aggregate(Aggregation::Extreme(extreme)) if arguments.len() == 2 => {
                self.sum_of_best(*extreme, argument(0), argument(1), span)
            }
            Kind::Aggregate(aggregation) => {
                self.aggregate(built_in.name, *aggregation, argument(0))
            }
            Kind::Given => self.given(written),
            Kind::Maximum => self.maximum(argument(0)),
            Kind::AfterArmour => S::after_armour(self, argument(0), argument(1), span)
                .unwrap_or_else(|| Err(self.bad_call(name, span))),
        }
    }

    fn call_function(
        &mut self,
        function: &'static Function,
        written: Written<'_>,
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let arguments = self.function_arguments(function.takes, written, hint)?;
        let first_type = arguments.first().map_or(Type::Number, |first| first.ty);
        let ty = match function.gives {
            Gives::TypeOfFirst => first_type,
            Gives::Number => Type::Number,
        };
        let values: Option<Vec<i64>> = arguments.iter().map(|argument| argument.known).collect();
        let option_count = self.model().option_count(first_type);
        let known = values.and_then(|values| function.value_for(&values, option_count));
        let call = FunctionCall {
            function,
            arguments,
            name: written.name.span,
        };
        Ok(Expr::new(ExprKind::Function(Box::new(call)), ty, written.span).known_as(known))
    }

    fn function_arguments(
        &mut self,
        takes: Takes,
        written: Written<'_>,
        hint: Option<Type>,
    ) -> Checked<Vec<Expr>> {
        let arguments = written.arguments;
        match (takes, arguments) {
            (_, []) => Ok(vec![]),
            (Takes::AnyOf(types), _) => {
                all(arguments.iter().map(|one| self.any_of(types, one, hint)))
            }
            (Takes::Ordered, [first, ..]) => {
                let (values, ty) = self.alike(arguments, hint)?;
                if !ty.is_ordered() {
                    let message = format!("{} has no order", self.model().describe(ty));
                    let draft = Draft::new(first.span, message);
                    return self.fail(draft.help("give numbers, or lengths of time"));
                }
                Ok(values)
            }
            (Takes::OperandsOf(op), [left, right]) => {
                let left_value = self.quantity(left, None)?;
                let right_value = self.quantity(right, None)?;
                self.check_divisor(op, right)?;
                self.type_of_arithmetic(left_value.ty, op, right_value.ty, written.span)?;
                Ok(vec![left_value, right_value])
            }
            (Takes::OperandsOf(_), _) => Err(self.bad_call(written.name, written.span)),
            (Takes::OptionThenNumbers, [option, numbers @ ..]) => {
                let mut values = vec![self.any_option(written.name, option, hint)?];
                values.extend(self.expect_each(numbers, Type::Number)?);
                Ok(values)
            }
        }
    }

    /// A value that has one of these types, or can stand for the first of them.
    fn any_of(
        &mut self,
        types: &[Type],
        written: &syntax::Expr,
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let value = self.expr(written, hint.filter(|hint| types.contains(hint)))?;
        match types.first() {
            Some(first) if !types.contains(&value.ty) => self.convert(value, *first, written.span),
            _ => Ok(value),
        }
    }

    /// An option of any set. A bare one belongs to the set that is wanted, or else to the first
    /// that has it.
    fn any_option(
        &mut self,
        function: &Word,
        option: &syntax::Expr,
        hint: Option<Type>,
    ) -> Checked<Expr> {
        let bare = option
            .name()
            .filter(|name| self.type_of_name(name).is_none());
        let sets = &self.model().sets;
        let home = bare.and_then(|name| sets.position(|set| set.position(&name.key).is_some()));
        let wanted = hint.filter(|hint| matches!(hint, Type::Option(_)));
        let value = self.expr(option, wanted.or(home.map(Type::Option)))?;
        match value.ty {
            Type::Option(_) => Ok(value),
            _ => Err(self.bad_call(function, option.span)),
        }
    }

    fn pick(&mut self, written: Written<'_>, hint: Option<Type>) -> Checked<Expr> {
        let (cases, ty) = self.alike(written.arguments, hint)?;
        self.allow_nameless_chance(written.name)?;
        let kind = ExprKind::Pick {
            cases,
            word: written.name.span,
        };
        Ok(Expr::new(kind, ty, written.span))
    }

    fn given(&mut self, written: Written<'_>) -> Checked<Expr> {
        let parameter = written.arguments.first().ok_or(Reported)?;
        let Some(name) = parameter.name() else {
            return Err(self.bad_call(written.name, written.span));
        };
        let Some(local) = self.use_local(name) else {
            return Err(self.unknown_name(name, None));
        };
        // What is wrong with a local that has no type has been reported.
        self.local(local).ty.ok_or(Reported)?;
        if self.local(local).presence == Presence::Always {
            let help = "`given` is for a parameter with `optional: true`, or a choice among \
                        members or rows";
            let draft = Draft::new(name.span, format!("`{}` is always given", name.text));
            return self.fail(draft.help(help));
        }
        Ok(Expr::new(
            ExprKind::IsGiven(local),
            Type::Flag,
            written.span,
        ))
    }

    fn maximum(&mut self, track: &syntax::Expr) -> Checked<Expr> {
        let (place, owner) = self.owned_track(track)?;
        let field = &self.model().fields[place.field];
        if !field.has_max {
            let message = format!("`{}` has no maximum", field.name.text);
            return self.fail(Draft::new(track.span, message).help("give it a `max`"));
        }
        let member = match place.member {
            Some(member) => *member,
            None => Expr::literal(0, Type::Number, track.span),
        };
        let arguments = vec![Argument::Given(member)];
        self.use_definition(Definition::Max(place.field), arguments, owner, track.span)
    }
}
