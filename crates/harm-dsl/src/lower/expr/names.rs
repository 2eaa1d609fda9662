//! Locals, a scenario's own names, and the use of what a ruleset defines.

use crate::{
    ir::{ABSENT, BinOp, Node, Place, ROUNDS},
    lower::{Job, Lowerer, message::Message},
    model::{
        Argument, CellByOption, Definition, LocalId, NOBODY, Presence, ResultId, Sheet, Type,
        VariableId,
    },
    source::Span,
};

pub(super) fn rounds() -> Node {
    Place::Global(ROUNDS).read()
}

impl<'a> Lowerer<'a> {
    /// Play stops if it has no value.
    pub(super) fn read_local(&self, id: LocalId, span: Span) -> Node {
        let temp = self.temp_of(id);
        let local = &self.index.locals[id];
        let name = &local.name.text;
        let missing = match local.presence {
            Presence::Always => return temp.get(),
            Presence::IfGiven if local.ty == Some(Type::Character) => {
                return temp.is_absent().either(NOBODY.into(), temp.get());
            }
            Presence::IfGiven => Message::new(format!("`{name}` was not given"))
                .fault(span, format!("test `given({name})` first")),
            Presence::IfAdded => {
                Message::new(format!("the harm found no slot, so `{name}` is no entry"))
                    .fault(span, format!("test `given({name})` first"))
            }
            Presence::IfChosen => {
                let help = format!(
                    "test `given({name})` first, or move this step into the option's `then`"
                );
                Message::new(format!("nothing was chosen, so `{name}` has no value"))
                    .fault(span, help)
            }
        };
        Node::Block(vec![temp.is_absent().then(missing), temp.get()])
    }

    pub(in crate::lower) fn place_of_variable(&self, variable: VariableId) -> Place {
        Place::Global(self.program().global_of_variable(variable))
    }

    pub(super) fn last_result(&self, result: ResultId, span: Span) -> Node {
        let place = Place::Global(self.program().global_of_result(result));
        let name = &self.model.results[result].name;
        let missing = Message::new(format!("the latest event reported no `{name}`")).fault(
            span,
            "`last` holds only what the latest accepted event reported",
        );
        Node::Block(vec![
            place.read().with(BinOp::Eq, ABSENT).then(missing),
            place.read(),
        ])
    }

    pub(in crate::lower) fn arguments(&mut self, arguments: &'a [Argument]) -> Vec<Node> {
        let lower = |argument: &'a Argument| match argument {
            Argument::Given(value) => self.expr(value),
            Argument::HandedOn(local) => self.temp_of(*local).get(),
            Argument::LeftOut => Node::Const(ABSENT),
        };
        arguments.iter().map(lower).collect()
    }

    pub(super) fn use_definition(
        &mut self,
        sheet: Sheet,
        definition: Definition,
        arguments: &'a [Argument],
        span: Span,
    ) -> Node {
        let job = match definition {
            Definition::Setting(setting) => return Node::Const(self.model.settings[setting].value),
            Definition::Column(set, column) => Job::Column(set, column),
            Definition::Row(set) => Job::Row(set),
            Definition::Value(value) => Job::Value(value),
            Definition::Min(field) => Job::Min(field),
            Definition::Max(field) => Job::Max(field),
            Definition::Start(field) => Job::Start(field),
            Definition::Presence(field) => Job::Presence(field),
            Definition::Marking(field) => Job::Mark(field),
            Definition::Entries(list) => Job::Add(list),
            Definition::Length(_) => return Node::NOTHING,
            Definition::Action(action) => return self.do_action(sheet, action, arguments, span),
        };
        let mut steps = vec![];
        let arguments = self.arguments_beforehand(sheet, arguments, &mut steps);
        let call = self.call(job, arguments, span);
        self.on_sheet(sheet, call).after(steps)
    }

    pub(super) fn cell_by_option(&mut self, cell: &'a CellByOption) -> Node {
        let row = self.expr(&cell.row);
        let option = self.expr(&cell.option);
        let row_copy = self.temp_for(cell.copy);
        let column = self.temp();
        let cells = cell
            .cells
            .iter()
            .map(|cell| self.uncounted_expr(cell))
            .collect();
        Node::Block(vec![
            row_copy.set(row),
            column.set(option),
            column.get().select(cells),
        ])
    }
}
