//! Stats and tracks: their bounds, their starting values, and setting them.

use super::super::{
    Checker, Job, Typed, all,
    declare::{Cause, Range, Selector},
    frame::Mode,
    items::is_unlimited,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{ABSENT, BinOp, Name, Node, Point, Span, Storage, Type},
    syntax::{Expr, Form, Word},
    text::suggest,
};

impl<'a> Checker<'a> {
    /// The field and member that `expr` names, and whose sheet it is on.
    pub(in crate::check) fn field_of(
        &mut self,
        expr: &Expr,
    ) -> Checked<(usize, Node, Option<usize>)> {
        let (base, index) = match &expr.form {
            Form::Index(base, index) => (&**base, Some(&**index)),
            _ => (expr, None),
        };
        let text = self.written(base.span);
        let (message, help) = match (self.qualified(base), index) {
            (Some((Name::Member(field, member), _, who)), None) => {
                return Ok((field, member.into(), who));
            }
            (Some((Name::Field(field), _, who)), _) => {
                match (self.program.fields[field].family, index) {
                    (None, None) => return Ok((field, 0.into(), who)),
                    (Some(set), Some(index)) => {
                        return Ok((field, self.expect(index, Type::Option(set))?, who));
                    }
                    (Some(_), None) => (
                        format!("`{text}` is a family"),
                        format!("say which member, as in `{text}[…]`"),
                    ),
                    (None, Some(_)) => (
                        format!("`{text}` is not a family"),
                        "take the square brackets off".into(),
                    ),
                }
            }
            (Some((Name::List(_), ..)), _) => (
                format!("`{text}` is a list, not a track"),
                "change it with `add`, `remove` and `clear`".into(),
            ),
            (Some(_), _) => (
                format!("`{text}` is not on the sheet, so play cannot change it"),
                "settings, tables and values are only read. Declare it under `tracks` or `stats`"
                    .into(),
            ),
            (None, _) => match base.name() {
                Some(word) if let Some(Type::Option(set)) = self.bound_type(word) => (
                    format!("`{text}` only names a member"),
                    format!(
                        "put its family first, as in `{}[{text}]`",
                        self.program.sets[set].name
                    ),
                ),
                Some(word) if !self.is_local(word) => return Err(self.no_track(word)),
                Some(word) if self.program.names.contains_key(&word.key) => (
                    format!("here `{text}` is a parameter or `let`, which hides the track"),
                    "rename one of them".into(),
                ),
                _ => (
                    format!("`{text}` is not a track"),
                    "name a track, a stat, or a member of a family".into(),
                ),
            },
        };
        self.fail(Draft::new(base.span, message).help(help))
    }

    fn no_track(&mut self, word: &Word) -> Reported {
        if self.frame.lenient {
            return Reported;
        }
        let program = &self.program;
        let names = program
            .field_members()
            .filter(|(field, _)| field.names_members)
            .map(|(field, member)| program.slot_name(field, member));
        let help = suggest(
            &word.text,
            names
                .chain(program.fields.iter().map(|field| field.name.clone()))
                .chain(program.lists.iter().map(|list| list.name.clone())),
        );
        let help = if help.starts_with("did") {
            help
        } else {
            format!("declare it under `tracks`, or {help}")
        };
        self.problems.add(
            Draft::new(word.span, format!("no track is called `{}`", word.text))
                .label("not in this ruleset")
                .help(help),
        )
    }

    pub(super) fn is_markable(&mut self, field: usize, span: Span) -> Checked<()> {
        let field = &self.program.fields[field];
        if field.ty.is_markable() {
            return Ok(());
        }
        let message = format!(
            "`{}` is {}, which cannot be marked",
            field.name,
            self.program.describe(field.ty)
        );
        self.fail(Draft::new(span, message).help(format!(
            "set it with `{} = …`, and watch it with `on_change`",
            field.name
        )))
    }

    /// As `field_of`, for something that can be marked.
    pub(in crate::check) fn track(&mut self, expr: &Expr) -> Checked<(usize, Node, Option<usize>)> {
        let found = self.field_of(expr)?;
        self.is_markable(found.0, expr.span).map(|()| found)
    }

    /// A track, a whole family, or one member of one.
    pub(in crate::check) fn track_named(&mut self, word: &Word) -> Checked<(usize, Option<usize>)> {
        let found = match self.declared_name(word) {
            Some(Name::Field(field)) => (field, None),
            Some(Name::Member(field, member)) => (field, Some(member)),
            Some(_) => {
                return self.fail(
                    Draft::new(word.span, format!("`{}` is not a track", word.text))
                        .help("name something that is declared with `Track` or `Number`"),
                );
            }
            None => return Err(self.no_track(word)),
        };
        self.is_markable(found.0, word.span).map(|()| found)
    }

    /// Whether the selector takes in `member`. It names the member for what is checked after it.
    pub(super) fn selects(&mut self, selector: &Selector, member: usize) -> Checked<Node> {
        match (&selector.each, selector.member) {
            (Some(each), _) => {
                self.name_local(
                    &each.name.text,
                    member,
                    self.program.fields[selector.field].family.map(Type::Option),
                );
                self.filter(each)
            }
            (None, Some(only)) => Ok(Node::local(member).with(BinOp::Eq, only)),
            (None, None) => Ok(1.into()),
        }
    }

    /// The first argument of a field's routines. A family's own fields call it `this`.
    pub(super) fn member_argument(&mut self, field: usize) -> usize {
        match self.program.fields[field].family {
            Some(set) => self.bind("this", Type::Option(set)),
            None => self.temp(),
        }
    }

    pub(in crate::check) fn bound(&mut self, field: usize, upper: bool) -> Checked<Typed> {
        self.member_argument(field);
        let spec = self.declared.fields[field];
        Ok(Typed::new(
            self.end(spec, upper, true)?.ok_or(Reported)?,
            spec.ty,
        ))
    }

    pub(super) fn field_range(&mut self, field: usize, member: &Node) -> Checked<Range> {
        let spec = self.declared.fields[field];
        let mut end = |name: &str, job: Job, unless_given: bool| {
            let exists = spec
                .item
                .field(name)
                .map_or(unless_given, |end| !is_unlimited(end));
            exists
                .then(|| {
                    Ok((
                        self.routine(job, spec.item.head())?,
                        self.run(job, vec![member.clone()], spec.item.head())?,
                    ))
                })
                .transpose()
        };
        let (min, max) = (
            end("min", Job::Min(field), spec.is_counted()),
            end("max", Job::Max(field), false),
        );
        let ((min_routine, min), (max_routine, max)) = (min?.unzip(), max?.unzip());
        let own = &mut self.edit().fields[field];
        (own.min, own.max) = (min_routine, max_routine);
        Ok(Range {
            min,
            max,
            ty: spec.ty,
        })
    }

    pub(in crate::check) fn start(&mut self, field: usize) -> Checked<Typed> {
        let (member, spec) = (
            Node::local(self.member_argument(field)),
            self.declared.fields[field],
        );
        let range = self.field_range(field, &member)?;
        let given = spec
            .default()
            .map(|start| self.item(start, spec.ty))
            .transpose()?;
        // A range that comes from settings can be narrowed without touching where the track starts.
        let is_literal = |end| {
            spec.item
                .field(end)
                .is_none_or(|end| matches!(end.shape, crate::ron::Shape::Number(_)))
        };
        self.range(
            spec,
            true,
            given
                .as_ref()
                .filter(|_| is_literal("min") && is_literal("max")),
        )?;
        let full = range
            .max
            .clone()
            .filter(|_| self.program.fields[field].counts_down);
        Ok(Typed::new(
            range.clamp(given.or(full).unwrap_or(Node::NOTHING)),
            spec.ty,
        ))
    }

    pub(in crate::check) fn assign_field(&mut self, field: usize) -> Checked<Node> {
        let (member, value, old) = (Node::local(self.temp()), self.temp(), self.temp());
        let (place, span) = (
            self.program.fields[field].place(member.clone()),
            self.declared.fields[field].item.head(),
        );
        let clamped = self.field_range(field, &member)?.clamp(Node::local(value));
        let trace = Node::trace(
            Point::Changed(field),
            span,
            vec![member.clone(), Node::local(old), place.read()],
        );
        let changed = place
            .read()
            .with(BinOp::Ne, Node::local(old))
            .then(Node::Block(vec![trace, self.restarts_for(field, &member)?]));
        Ok(Node::Block(vec![
            Node::set(old, place.read()),
            place.write(clamped),
            changed,
        ]))
    }

    pub(super) fn restarts_for(&mut self, field: usize, member: &Node) -> Checked<Node> {
        let causes: Vec<(usize, Cause)> = self.causes_of_restarts();
        let restart = |(window, cause)| match cause {
            Cause::Field(own, Some(only)) if own == field => Ok(member
                .clone()
                .with(BinOp::Eq, only)
                .then(self.restart(window, None)?)),
            Cause::Field(own, None) if own == field => self.restart(
                window,
                self.program.fields[field]
                    .family
                    .map(|set| Typed::new(member.clone(), Type::Option(set))),
            ),
            _ => Ok(Node::NOTHING),
        };
        all(causes.into_iter().map(restart)).map(Node::Block)
    }

    pub(in crate::check) fn create(&mut self) -> Checked<Node> {
        let given: Vec<Node> = (0..self.program.field_slots)
            .map(|_| Node::local(self.temp()))
            .collect();
        let (mut steps, mut defaults, mut checks) = (vec![], vec![], vec![]);
        for field in self.starting_order()? {
            let (own, span) = (
                self.program.fields[field].clone(),
                self.declared.fields[field].item.head(),
            );
            for member in 0..own.len {
                let (place, given) = (own.place(member.into()), &given[own.first + member]);
                let is_given = given.clone().with(BinOp::Ne, ABSENT);
                steps.push(is_given.clone().then(place.write(given.clone())));
                defaults.push(is_given.clone().negated().then(place.write(self.run(
                    Job::Start(field),
                    vec![member.into()],
                    span,
                )?)));
                checks.push(
                    is_given.then(self.field_range(field, &member.into())?.check(
                        given,
                        &self.program.slot_name(&own, member),
                        span,
                    )),
                );
            }
        }
        let timers = self.in_mode(Mode::Rolls, |this| {
            this.run(Job::Timers, vec![], this.declared.top)
        })?;
        Ok(Node::Block(
            [steps, defaults, checks, vec![timers]].concat(),
        ))
    }

    /// The fields, each after those that its starting value reads.
    pub(super) fn starting_order(&mut self) -> Checked<Vec<usize>> {
        let spans: Vec<Span> = self
            .declared
            .fields
            .iter()
            .map(|spec| spec.item.head())
            .collect();
        let starts = all(spans
            .iter()
            .enumerate()
            .map(|(field, span)| self.routine(Job::Start(field), *span)))?;
        let (mut waiting, mut order): (Vec<usize>, _) = ((0..starts.len()).collect(), vec![]);
        while let Some(&stuck) = waiting.first() {
            let reads = |field: usize, other: usize| {
                let (reads, own) = (
                    &self.program.routines[starts[field]].summary.reads,
                    &self.program.fields[other],
                );
                field != other
                    && reads
                        .range(Storage::Slot(own.first)..Storage::Slot(own.first + own.len))
                        .next()
                        .is_some()
            };
            match waiting
                .iter()
                .position(|field| !waiting.iter().any(|other| reads(*field, *other)))
            {
                Some(ready) => {
                    self.charge((ready + 1) * waiting.len() / 64);
                    self.afford(spans[stuck])?;
                    order.push(waiting.remove(ready));
                }
                None => {
                    let message = format!(
                        "where `{}` starts rests on a cycle of starting values and ranges",
                        self.program.fields[stuck].name
                    );
                    return self.fail(
                        Draft::new(spans[stuck], message)
                            .help("one of them must be worked out without the others"),
                    );
                }
            }
        }
        Ok(order)
    }
}
