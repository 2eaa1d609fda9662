//! Calls of the built-ins, each resolved as its entry says.

use crate::{
    builtins::{self, Aggregation, Function, Gives, Kind, Takes},
    error::{Checked, Draft, Reported, all},
    model::{Definition, Expr, ExprKind, FunctionCall, Name, Presence, Sheet, Term, Type},
    operator::BinOp,
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Form, Word},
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
        owner: Option<Sheet>,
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
            Kind::TimeLeft => self.time_left(arguments, owner, span),
            Kind::Running => self.is_running(arguments, owner, span),
            Kind::Given => self.given(written),
            Kind::Observed(observed) => S::observe(self, *observed, arguments, span),
            Kind::Has => self.has(argument(0)),
            Kind::Maximum => self.maximum(argument(0)),
            Kind::ValueOf => self.value_of(argument(0)),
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
        // No function gives dice, though its number may be the fixed part of some.
        let hint = hint.filter(|hint| *hint != Type::Dice);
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
        // On its own, a member's name would be its value.
        let bare = option.name().filter(|name| {
            let is_member = matches!(self.model().name(&name.key), Some(Name::Member(..)));
            match self.type_of_name(name) {
                None => true,
                Some(Type::Option(_)) => false,
                Some(_) => is_member && !self.hides_rulesets_name(name),
            }
        });
        let sets = &self.model().sets;
        let home = bare.and_then(|name| sets.position(|set| set.position(&name.key).is_some()));
        let wanted = hint.filter(|hint| matches!(hint, Type::Option(_)));
        let value = self.expr(option, wanted.or(home.map(Type::Option)))?;
        match value.ty {
            Type::Option(_) => Ok(value),
            ty => {
                let text = self.written(option.span);
                let message = format!(
                    "`{}` takes an option, and `{text}` is {}",
                    function.text,
                    self.model().describe(ty)
                );
                let help = "give a `OneOf`, a table's row or a family's member";
                self.fail(Draft::new(option.span, message).help(help))
            }
        }
    }

    fn pick(&mut self, written: Written<'_>, hint: Option<Type>) -> Checked<Expr> {
        if let [argument] = written.arguments
            && let Some(pick) = self.pick_among(written.name, argument)
        {
            return pick;
        }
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
        if let Form::Index(whole, index) = &parameter.form
            && let Some(whole) = self.spread_named(whole)
        {
            let kind = ExprKind::IsPartGiven(Box::new(self.part_named(whole, index)?));
            return Ok(Expr::new(kind, Type::Flag, written.span));
        }
        let Some(name) = parameter.name() else {
            return Err(self.bad_call(written.name, written.span));
        };
        let Some(local) = self.use_local(name) else {
            return Err(self.unknown_name(name, None));
        };
        self.check_is_one_value(local, name)?;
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
        if self.may_be_dice(track) {
            let dice = self.expr(track, Some(Type::Dice))?;
            if dice.ty == Type::Dice {
                return Ok(most_of(dice));
            }
        }
        let picked = self.for_track_named(track, |this, place, owner| {
            let field = &this.model().fields[place.field];
            if !field.has_max {
                let message = format!("`{}` has no maximum", field.name.text);
                return this.fail(Draft::new(track.span, message).help("give it a `max`"));
            }
            let definition = Definition::Max(place.field);
            this.use_definition(
                definition,
                vec![place.into_member_argument()],
                owner,
                track.span,
            )
        })?;
        Ok(picked.into_expr())
    }

    /// Whether `written` could be dice, going only by the name that it starts with.
    fn may_be_dice(&mut self, written: &syntax::Expr) -> bool {
        let base = match &written.form {
            Form::Index(base, _) => base,
            _ => written,
        };
        match (
            self.qualified(base).map(|qualified| qualified.name),
            written.name(),
        ) {
            (Some(Name::Field(field) | Name::Member(field, _)), _) => {
                self.model().fields[field].ty == Type::Dice
            }
            (_, Some(name)) => self.type_of_name(name) == Some(Type::Dice),
            (_, None) => true,
        }
    }

    fn value_of(&mut self, track: &syntax::Expr) -> Checked<Expr> {
        let picked = self.for_track_named(track, |this, place, owner| {
            let member = place.member.map(|member| *member);
            let value = this.read_field(owner, place.field, member, track.span)?;
            // A flag is a track of one box, and a `OneOf` has a box for each option after its first.
            Ok(value.typed_as(Type::Number))
        })?;
        Ok(picked.into_expr())
    }
}

fn most_of(dice: Expr) -> Expr {
    let span = dice.span;
    let known = dice.known.and_then(|dice| BinOp::MostOfDice.apply(dice, 0));
    let most = Term {
        op: BinOp::MostOfDice,
        value: Expr::literal(0, Type::Number, span),
        span,
    };
    Expr::new(
        ExprKind::Math(Box::new(dice), vec![most]),
        Type::Number,
        span,
    )
    .known_as(known)
}
