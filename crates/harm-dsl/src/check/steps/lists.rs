//! Lists, and ladders of slots: adding, changing and removing entries.

use super::super::{
    Checker, Job, Typed, all, declare::Cause, expr::Over, frame::Message, items::is_unlimited,
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{ABSENT, BinOp, KEY, ListRef, Node, PRESENT, Place, Point, Span, Type},
    ron::Item,
    syntax::{Call, Expr},
};

/// A ladder's `level` is its second field.
const LEVEL: usize = 1;

impl<'a> Checker<'a> {
    pub(super) fn add_step(&mut self, call: &Call) -> Checked<Node> {
        let list = self.list_named(&call.name)?;
        self.used.insert(("names", call.name.key.clone()));
        let specs = &self.declared.lists[list].specs;
        let mut params: Vec<_> = self.program.lists[list]
            .fields
            .iter()
            .map(|(field, _)| field.clone())
            .collect();
        for (param, spec) in params.iter_mut().zip(specs).skip(1) {
            param.optional = spec.is_some();
        }
        let arguments = self.arguments(
            &call.name,
            &params,
            &call.bare,
            &call.named.iter().collect::<Vec<_>>(),
        )?;
        self.run(Job::Add(list), arguments, call.name.span)
    }

    pub(super) fn remove_step(&mut self, entries: &Expr) -> Checked<Node> {
        let span = entries.span;
        let not_entries = |this: &mut Self| {
            let help = "write `remove wound`, `remove wounds[name]` or `remove wound in wounds where …`. For a track, use `clear`";
            this.fail(Draft::new(span, "only a list's entries can be removed").help(help))
        };
        if let Some(each) = entries.each() {
            return match self.over(&each.source)? {
                over @ Over::List(list, _) => self.for_each_in(&each, over, |this, row| {
                    Ok(this.remove_row(list, Node::local(row), span))
                }),
                _ => not_entries(self),
            };
        }
        match self.expr(entries, None)? {
            Typed {
                node,
                ty: Type::Entry(list, _),
            } => self.once(node, |this, row| Ok(this.remove_row(list, row, span))),
            _ => not_entries(self),
        }
    }

    pub(super) fn remove_row(&self, list: usize, row: Node, span: Span) -> Node {
        let cell = |column| Place::cell(ListRef::Sheet(list), row.clone(), column);
        let trace = Node::trace(Point::Removed(list), span, vec![cell(KEY).read()]);
        Node::Block(vec![
            cell(PRESENT).read().then(trace),
            cell(PRESENT).write(0),
        ])
    }

    fn clamp_cell(&mut self, list: usize, field: usize, value: Node) -> Checked<Node> {
        let (ladder, span) = (
            &self.program.lists[list].levels,
            self.declared.lists[list].item.head(),
        );
        match (
            self.declared.lists[list].specs[field],
            ladder.first().zip(ladder.last()),
        ) {
            (Some(spec), _) => Ok(self.range(spec, true, None)?.clamp(value)),
            (None, Some(((bottom, _), (top, _)))) if field == LEVEL => Ok(value
                .op(BinOp::Max, (*bottom).into(), span)
                .op(BinOp::Min, (*top).into(), span)),
            _ => Ok(value),
        }
    }

    pub(in crate::check) fn assign_cell(&mut self, list: usize, field: usize) -> Checked<Node> {
        let (row, value, old) = (
            Node::local(self.temp()),
            Node::local(self.temp()),
            self.temp(),
        );
        let cell = |column| Place::cell(ListRef::Sheet(list), row.clone(), column);
        let (place, span) = (
            cell(self.program.lists[list].fields[field].1),
            self.declared.lists[list].item.head(),
        );
        let mut changed = vec![Node::trace(
            Point::CellChanged(list, field),
            span,
            vec![cell(KEY).read(), Node::local(old), place.read()],
        )];
        for (window, _) in self
            .causes_of_restarts()
            .into_iter()
            .filter(|(_, cause)| *cause == Cause::Cell(field))
        {
            if matches!(self.program.windows[window].timer, crate::ir::Timer::Column { list: own, .. } if own == list)
            {
                changed.push(self.restart(
                    window,
                    Some(Typed::new(row.clone(), Type::Entry(list, None))),
                )?);
            }
        }
        // A range that is worked out may read the fields before this one, as it does when the entry is added.
        let spec = self.declared.lists[list].specs[field];
        let is_worked_out = ["min", "max"]
            .iter()
            .any(|end| spec.and_then(|spec| spec.item.field(end)?.word()).is_some());
        let earlier =
            self.program.lists[list].fields[..if is_worked_out { field } else { 0 }].to_vec();
        let earlier = earlier
            .iter()
            .map(|(field, column)| {
                Node::set(self.bind(&field.name, field.ty), cell(*column).read())
            })
            .collect();
        let write = place.write(self.clamp_cell(list, field, value)?);
        Ok(Node::Block(vec![
            Node::Block(earlier),
            Node::set(old, place.read()),
            write,
            place
                .read()
                .with(BinOp::Ne, Node::local(old))
                .then(Node::Block(changed)),
        ]))
    }

    pub(in crate::check) fn add_entry(&mut self, list: usize) -> Checked<Node> {
        let (own, item) = (
            self.program.lists[list].clone(),
            self.declared.lists[list].item,
        );
        let (locals, span): (Vec<usize>, _) = (
            own.fields.iter().map(|_| self.temp()).collect(),
            item.head(),
        );
        let (mut steps, mut row) = (vec![], vec![Node::NOTHING; own.width]);
        for (at, ((field, column), local)) in own.fields.iter().zip(&locals).enumerate() {
            if let Some(spec) = self.declared.lists[list].specs[at] {
                let default = spec
                    .default()
                    .map(|default| self.item(default, spec.ty))
                    .transpose()?;
                let range = self.range(spec, true, default.as_ref())?;
                self.edit().lists[list].fields[at].0.bounds = range.bounds();
                let value = Node::local(*local)
                    .with(BinOp::Eq, ABSENT)
                    .either(default.unwrap_or(Node::NOTHING), Node::local(*local));
                steps.push(Node::set(*local, range.clamp(value)));
            }
            self.name_local(&field.name, *local, Some(field.ty));
            row[*column] = Node::local(*local);
        }
        row[PRESENT] = 1.into();
        let trace = Node::trace(
            Point::Added(list),
            span,
            locals.iter().map(|local| Node::local(*local)).collect(),
        );
        let push = Node::Block(vec![
            Node::Push(ListRef::Sheet(list), row, span),
            trace,
            self.adding_rules(list)?,
        ]);
        steps.push(if own.levels.is_empty() {
            push
        } else {
            self.climb(list, item, locals[0], locals[LEVEL], push)?
        });
        Ok(Node::Block(steps))
    }

    pub(in crate::check) fn room(&mut self, list: usize, level: usize) -> Checked<Node> {
        self.item(self.declared.lists[list].slots[level], Type::Number)
    }

    /// Finds the level that a new harm lands on, and there adds it or moves the old one of its name.
    fn climb(
        &mut self,
        list: usize,
        item: &'a Item,
        name: usize,
        level: usize,
        push: Node,
    ) -> Checked<Node> {
        let (own, span, rows) = (
            self.program.lists[list].clone(),
            item.head(),
            ListRef::Sheet(list),
        );
        let (ty, column) = (own.fields[LEVEL].0.ty, own.fields[LEVEL].1);
        let (&(bottom, _), &(top, _)) =
            own.levels.first().zip(own.levels.last()).ok_or(Reported)?;
        let (old, held) = (self.temp(), self.temp());
        let level_of = |row: usize| Place::cell(rows, Node::local(row), column).read();
        let is_old = || Node::local(old).with(BinOp::Ge, 0);
        let moves_up =
            self.keyword(item, "when_full", &["MoveUp", "PastTheTop"])? != Some("PastTheTop");
        let mut steps = vec![
            Node::local(level).with(BinOp::Lt, bottom).then(Node::Break),
            Node::set(old, (-1).into()),
        ];
        if let Some(cases) = item.field("repeated") {
            let cases = all(cases
                .each()
                .iter()
                .map(|case| self.scoped(|this| this.case(list, case, old, level, top + 1))))?;
            steps.push(Node::set(
                old,
                Node::Find(rows, Box::new(Node::local(name))),
            ));
            steps.push(is_old().then(Node::branch(
                cases,
                Node::set(level, Node::local(level).with(BinOp::Max, level_of(old))),
            )));
        }
        let mut rooms = vec![];
        for (at, (rung, _)) in own.levels.iter().enumerate() {
            let room = if is_unlimited(self.declared.lists[list].slots[at]) {
                None
            } else {
                Some(self.routine(Job::Room(list, at), span)?)
            };
            self.edit().lists[list].levels[at].1 = room;
            rooms.push((
                Node::local(level).with(BinOp::Eq, *rung),
                room.map_or(i64::MAX.into(), |room| Node::Call(room, vec![])),
            ));
        }
        let count = self.for_each_of(Over::List(list, None), span, |_, row| {
            let is_here = Node::All(vec![
                level_of(row).with(BinOp::Eq, Node::local(level)),
                Node::local(row).with(BinOp::Ne, Node::local(old)),
            ]);
            Ok(Node::set(held, Node::local(held).with(BinOp::Add, is_here)))
        })?;
        let full = Message::new("There is no room at level ")
            .value(Typed::new(Node::local(level), ty))
            .text(".");
        let search = vec![
            Node::local(level).with(BinOp::Gt, top).then(Node::Break),
            Node::set(held, 0.into()),
            count,
            Node::local(held)
                .with(BinOp::Lt, Node::branch(rooms, 0.into()))
                .then(Node::Break),
            Node::trace(Point::Note(full.template), span, full.values),
            Node::set(
                level,
                if moves_up {
                    Node::local(level).with(BinOp::Add, 1)
                } else {
                    (top + 1).into()
                },
            ),
        ];
        steps.push(Node::Loop(Box::new(Node::Block(search)), span));
        self.need(item, "past_the_top", "\"dead = true\"")?;
        // Past the top there is no level for a rule to read.
        let past = self.scoped(|this| {
            this.frame.bindings.retain(|binding| binding.local != level);
            this.steps_in(item, "past_the_top")
        });
        self.name_local("old", old, Some(Type::Entry(list, None)));
        let moved = Node::Block(vec![
            Node::set(held, level_of(old)),
            self.run(
                Job::AssignCell(list, LEVEL),
                vec![Node::local(old), Node::local(level)],
                span,
            )?,
            Node::local(level)
                .with(BinOp::Gt, Node::local(held))
                .then(self.steps_in(item, "on_moving_up")?),
        ]);
        steps.extend([
            Node::branch(
                vec![
                    (Node::local(level).with(BinOp::Gt, top), past?),
                    (is_old(), moved),
                ],
                push,
            ),
            Node::Break,
        ]);
        // The loop runs once: it is there to be left early.
        Ok(Node::Loop(Box::new(Node::Block(steps)), span))
    }

    /// One row of `repeated`: when it applies, and what it does to `level`.
    fn case(
        &mut self,
        list: usize,
        case: &'a Item,
        old: usize,
        level: usize,
        past_the_top: i64,
    ) -> Checked<(Node, Node)> {
        self.layout(case, &[("Case", &["old", "new", "if", "becomes"])])?;
        let (ty, column) = (
            self.program.lists[list].fields[LEVEL].0.ty,
            self.program.lists[list].fields[LEVEL].1,
        );
        self.name_local("old", old, Some(Type::Entry(list, None)));
        let (mut tests, mut words) = (vec![], vec![]);
        for (field, actual) in [
            (
                "old",
                Place::cell(ListRef::Sheet(list), Node::local(old), column).read(),
            ),
            ("new", Node::local(level)),
        ] {
            let Some(levels) = case.field(field) else {
                continue;
            };
            words.push(format!(
                "{field} {}",
                self.written(levels.span).replace('"', "")
            ));
            tests.push(
                all(levels
                    .each()
                    .iter()
                    .map(|one| Ok(actual.clone().with(BinOp::Eq, self.item(one, ty)?))))
                .map(Node::Any),
            );
        }
        tests.push(self.condition(case, "if"));
        words.extend(
            case.field("if")
                .and_then(Item::word)
                .map(|condition| format!("if {condition}")),
        );
        let becomes = self.need(case, "becomes", "\"great\"")?;
        let step = match () {
            () if becomes.is("Unchanged") => Node::Break,
            () if becomes.is("PastTheTop") => Node::set(level, past_the_top.into()),
            () => Node::set(level, self.item(becomes, ty)?),
        };
        let part = self.part(
            "case",
            format!(
                "{} again: {}",
                self.program.lists[list].name,
                words.join(", ")
            ),
            case,
            case.head(),
        );
        Ok((
            Node::All(all(tests)?),
            Node::Block(vec![
                Node::trace(Point::Fired(part), case.head(), vec![]),
                step,
            ]),
        ))
    }
}
