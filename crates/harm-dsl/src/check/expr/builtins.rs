//! Calls: of the ruleset's own functions, and then of the built-in ones.

use super::super::{
    Checker, Job, Typed, all,
    frame::{Mode, Presence},
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{ABSENT, BinOp, Name, Node, Param, Span, Type, fold},
    syntax::{Expr, Named, Word},
    text::{listed, nearest, suggest},
};

/// Each built-in, and how it is written.
const BUILT_INS: [(&str, &str); 27] = [
    ("min", "min(a, b, …)"),
    ("max", "max(a, b, …)"),
    ("clamp", "clamp(value, lowest, highest)"),
    ("abs", "abs(number)"),
    ("round_up", "round_up(a / b)"),
    ("round_down", "round_down(a / b)"),
    ("remainder", "remainder(a, b)"),
    ("pick", "pick(a, b, …)"),
    ("dice", "dice(count, sides)"),
    ("exploding", "exploding(1d8)"),
    ("tens_and_units", "tens_and_units()"),
    ("successes", "successes(5d8, 5)"),
    ("count", "count(wound in wounds where …)"),
    ("sum", "sum(wound.level for wound in wounds)"),
    ("any", "any(wound in wounds where …)"),
    ("all", "all(wound.treated for wound in wounds)"),
    ("highest", "highest(wound.level for wound in wounds)"),
    ("lowest", "lowest(wound.level for wound in wounds)"),
    (
        "with_highest",
        "with_highest(wound.level for wound in wounds)",
    ),
    (
        "with_lowest",
        "with_lowest(wound.level for wound in wounds)",
    ),
    ("first", "first(wound in wounds where …)"),
    ("last", "last(wound in wounds where …)"),
    ("position", "position(option)"),
    ("next", "next(option)"),
    ("previous", "previous(option)"),
    ("given", "given(parameter)"),
    ("maximum", "maximum(track)"),
];

impl Checker<'_> {
    /// Whether a call of this name means the built-in.
    pub(in crate::check) fn is_built_in(&self, word: &Word) -> bool {
        !matches!(self.program.names.get(&word.key), Some((Name::Value(_), _)))
            && self
                .action_named(word)
                .is_none_or(|at| self.declared.actions[at].item.field("gives").is_none())
    }

    pub(super) fn function_call(
        &mut self,
        call: &Expr,
        word: &Word,
        arguments: &[Expr],
        who: Option<usize>,
        hint: Option<Type>,
    ) -> Checked<Typed> {
        match (self.program.names.get(&word.key), self.action_named(word)) {
            (Some(&(Name::Value(at), _)), _) => self.value_call(at, word, arguments, who),
            (_, Some(at)) if !self.is_built_in(word) && self.frame.mode == Mode::Acts => {
                self.do_action(at, word, arguments, &[])
            }
            _ if !self.is_built_in(word) => self.fail(
                Draft::new(
                    word.span,
                    format!(
                        "`{}` is a procedure, and this place only reads the sheet",
                        word.text
                    ),
                )
                .help("use it in a rule's steps"),
            ),
            _ => self.built_in(call, word, arguments, hint),
        }
    }

    pub(super) fn value_call(
        &mut self,
        at: usize,
        word: &Word,
        arguments: &[Expr],
        who: Option<usize>,
    ) -> Checked<Typed> {
        self.routine(Job::Value(at), word.span)?;
        let mut params = self.program.values[at].params.clone();
        for param in &mut params {
            if let Type::Entry(list, _) = param.ty {
                param.ty = Type::Entry(list, self.owner(who, word.span)?);
            }
        }
        let arguments = self.arguments(word, &params, arguments, &[])?;
        self.call_on(who, Job::Value(at), arguments, word.span)
    }

    /// One node for each parameter: its argument, or absent.
    pub(in crate::check) fn arguments(
        &mut self,
        callee: &Word,
        params: &[Param],
        bare: &[Expr],
        named: &[&Named],
    ) -> Checked<Vec<Node>> {
        self.charge(params.len() * (4 + named.len() / 16));
        let names = || listed(params.iter().map(|param| &param.name), "and");
        if let Some(extra) = bare.get(params.len()) {
            let help = format!(
                "it takes {}. A value with spaces in it goes in brackets or quotes",
                names()
            );
            return self.fail(
                Draft::new(
                    extra.span,
                    format!("`{}` takes no more values", callee.text),
                )
                .help(help),
            );
        }
        let mut given: Vec<Option<&Expr>> = (0..params.len()).map(|at| bare.get(at)).collect();
        let place = |named: &&'_ Named| {
            let name = &named.name;
            let at = params
                .iter()
                .position(|param| fold(&param.name) == name.key)
                .filter(|_| named.member.is_none());
            at.ok_or_else(|| {
                let questions = self
                    .script
                    .iter()
                    .flat_map(|_| &self.program.questions)
                    .map(|question| &question.name);
                let help = suggest(
                    &name.text,
                    params.iter().map(|param| &param.name).chain(questions),
                );
                self.problems.add(
                    Draft::new(
                        name.span,
                        format!("`{}` takes nothing called `{}`", callee.text, name.text),
                    )
                    .help(help),
                )
            })
        };
        let places = all(named.iter().map(place))?;
        for (at, named) in places.into_iter().zip(named) {
            if let Some(first) = given[at].replace(&named.value) {
                let draft = Draft::new(
                    named.name.span,
                    format!("`{}` is given twice", named.name.text),
                );
                return self.fail(
                    draft
                        .help("keep one. Bare values fill the parameters in order")
                        .also(first.span, "here is the first"),
                );
            }
        }
        all(params.iter().zip(given).map(|(param, given)| match given {
            Some(expr) => self.argument(param, expr),
            None if param.optional || param.default.is_some() => Ok(ABSENT.into()),
            None => {
                let help = format!(
                    "it takes {}, and `{}` is {}",
                    names(),
                    param.name,
                    self.program.describe(param.ty)
                );
                self.fail(
                    Draft::new(
                        callee.span,
                        format!("`{}` needs a value for `{}`", callee.text, param.name),
                    )
                    .help(help),
                )
            }
        }))
    }

    fn argument(&mut self, param: &Param, expr: &Expr) -> Checked<Node> {
        // An optional parameter can be handed on to another without being given.
        let binding = expr.name().and_then(|word| self.local_named(word));
        if let Some(binding) = binding.filter(|binding| {
            binding.presence == Presence::IfGiven
                && binding.ty == Some(param.ty)
                && (param.optional || param.default.is_some())
        }) {
            return Ok(Node::local(binding.local));
        }
        let node = self.expect(expr, param.ty)?;
        if self.script.is_some() {
            self.within(
                &node,
                param.bounds,
                param.ty,
                &format!("`{}`", param.name),
                expr.span,
            )?;
        }
        Ok(node)
    }

    fn built_in(
        &mut self,
        call: &Expr,
        word: &Word,
        arguments: &[Expr],
        hint: Option<Type>,
    ) -> Checked<Typed> {
        let span = call.span;
        match (word.key.as_str(), arguments) {
            ("min" | "max", [_, _, ..]) => {
                self.extreme(arguments, &[if word.key == "min" { BinOp::Min } else { BinOp::Max }], hint)
            }
            ("clamp", [_, _, _]) => self.extreme(arguments, &[BinOp::Max, BinOp::Min], hint),
            ("abs", [value]) => {
                let Typed { node, ty } = self.quantity(value, hint)?;
                let node = self.once(node, |_, value| {
                    Ok(Node::Const(0).op(BinOp::Sub, value.clone(), span).with(BinOp::Max, value))
                })?;
                Ok(Typed { node, ty })
            }
            ("round_up", [inside]) => self.rounded(inside, BinOp::DivUp, span),
            ("round_down", [inside]) => self.rounded(inside, BinOp::Div, span),
            ("remainder", [a, b]) => {
                let (left, right) = (self.quantity(a, None)?, self.quantity(b, None)?);
                self.arithmetic(left, BinOp::Rem, right, b, span)
            }
            ("pick", [_, ..]) => {
                let (cases, ty) = self.alike(&arguments.iter().collect::<Vec<_>>(), hint)?;
                let at = self.uniform(cases.len().into(), word)?;
                Ok(Typed::new(self.once(at, |_, at| Ok(at.select(cases)))?, ty))
            }
            ("dice", [_, _]) | ("exploding", [_]) | ("tens_and_units", []) => self.sum_of_dice(call),
            ("successes", [dice, threshold]) => self.successes(dice, threshold),
            ("highest" | "lowest", [dice, count]) => self.best_dice(dice, count, word.key == "highest"),
            (
                "count" | "sum" | "any" | "all" | "highest" | "lowest" | "with_highest" | "with_lowest" | "first"
                | "last",
                [source],
            ) => self.aggregate(word, source),
            ("position" | "next" | "previous", [option]) => self.step_option(word, option, None, hint),
            ("next" | "previous", [option, steps]) => self.step_option(word, option, Some(steps), hint),
            ("given", [parameter]) if let Some(name) = parameter.name() => match self.local_named(name) {
                Some(binding) if binding.presence != Presence::Always => {
                    Ok(Typed::new(Node::local(binding.local).with(BinOp::Ne, ABSENT), Type::Flag))
                }
                Some(_) => self.fail(
                    Draft::new(name.span, format!("`{}` is always given", name.text))
                        .help("`given` is for a parameter with `optional: true`, or a choice among members or rows"),
                ),
                None => Err(self.unknown(name, None)),
            },
            ("maximum", [track]) => self.maximum(track),
            ("after_armour", [track, amount]) if self.frame.mode == Mode::Acts => self.after_armour(track, amount),
            _ => Err(self.bad_call(word, span)),
        }
    }

    fn bad_call(&mut self, word: &Word, span: Span) -> Reported {
        let text = &word.text;
        let draft = match BUILT_INS.iter().find(|(name, _)| *name == word.key) {
            Some((name, usage)) => Draft::new(span, format!("`{name}` cannot take these values"))
                .help(format!("it is written like `{usage}`")),
            None if word.key == "after_armour" => {
                Draft::new(span, "`after_armour` cannot be used like this")
                    .help("in a rule's steps, write `after_armour(track, amount)`")
            }
            None if word.key == "prefer" => Draft::new(word.span, "`prefer` only answers a choice")
                .help("write it like `shift=prefer(angry, none)`"),
            None if self.program.names.contains_key(&word.key) => {
                Draft::new(word.span, format!("`{text}` is not a function")).help(format!(
                    "a member, row or entry is picked with square brackets: `{text}[…]`"
                ))
            }
            None => {
                let own = self.program.values.iter().map(|value| value.name.as_str());
                let known: Vec<&str> = own
                    .chain(BUILT_INS.iter().map(|(name, _)| *name))
                    .chain(["after_armour"])
                    .collect();
                let help = match (word.key.as_str(), nearest(text, &known)) {
                    ("floor", _) => "`/` rounds down already".into(),
                    ("ceil" | "ceiling", _) => "write `round_up(a / b)`".into(),
                    (_, Some(near)) => format!("did you mean `{near}`?"),
                    _ => "a ruleset declares its functions under `values`, with `takes`".into(),
                };
                Draft::new(word.span, format!("no function is called `{text}`")).help(help)
            }
        };
        self.problems.add(draft)
    }

    /// Folds the arguments with these operators in turn, and then with the last of them.
    fn extreme(&mut self, arguments: &[Expr], ops: &[BinOp], hint: Option<Type>) -> Checked<Typed> {
        let (nodes, ty) = self.alike(&arguments.iter().collect::<Vec<_>>(), hint)?;
        if !matches!(ty, Type::Number | Type::Duration | Type::Option(_)) {
            return self.fail(
                Draft::new(
                    arguments[0].span,
                    format!("{} has no order", self.program.describe(ty)),
                )
                .help("give numbers, or lengths of time"),
            );
        }
        let mut ops = ops.iter().chain(ops.last().into_iter().cycle());
        let node = nodes
            .into_iter()
            .reduce(|so_far, node| so_far.with(*ops.next().unwrap_or(&BinOp::Min), node));
        Ok(Typed::new(node.ok_or(Reported)?, ty))
    }

    fn step_option(
        &mut self,
        word: &Word,
        option: &Expr,
        steps: Option<&Expr>,
        hint: Option<Type>,
    ) -> Checked<Typed> {
        let home = option
            .name()
            .filter(|name| self.bound_type(name).is_none())
            .and_then(|name| {
                self.program
                    .sets
                    .iter()
                    .position(|set| set.position(&name.key).is_some())
            });
        let Typed { node, ty } = self.expr(
            option,
            hint.filter(|hint| matches!(hint, Type::Option(_)))
                .or(home.map(Type::Option)),
        )?;
        let Type::Option(set) = ty else {
            return Err(self.bad_call(word, option.span));
        };
        let last = self.program.sets[set].members.len() - 1;
        if word.key == "position" {
            return Ok(Typed::new(node.with(BinOp::Add, 1), Type::Number));
        }
        let steps = steps.map_or(Ok(1.into()), |steps| self.expect(steps, Type::Number))?;
        let moved = node.op(
            if word.key == "next" {
                BinOp::Add
            } else {
                BinOp::Sub
            },
            steps,
            word.span,
        );
        Ok(Typed::new(
            moved.with(BinOp::Min, last).with(BinOp::Max, 0),
            ty,
        ))
    }

    fn maximum(&mut self, track: &Expr) -> Checked<Typed> {
        let (field, member, who) = self.track(track)?;
        if self.declared.fields.get(field).map_or(
            self.program.fields[field].max.is_none(),
            |spec| {
                spec.item
                    .field("max")
                    .is_none_or(super::super::items::is_unlimited)
            },
        ) {
            return self.fail(
                Draft::new(
                    track.span,
                    format!("`{}` has no maximum", self.program.fields[field].name),
                )
                .help("give it a `max`"),
            );
        }
        self.call_on(who, Job::Max(field), vec![member], track.span)
    }
}
