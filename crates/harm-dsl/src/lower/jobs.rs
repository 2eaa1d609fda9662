//! Each piece of a ruleset's behaviour becomes one routine, lowered when it is first needed.

use super::Lowerer;
use crate::{
    error::Checked,
    ir::{Clock, Node, Place, Routine, SheetRoutines, Summary},
    model::{
        ActionId, CellId, ClockId, ColumnId, EventId, FieldId, ListId, Model, RoutineId, RuleId,
        SetId, Trigger, Type, ValueId, Whose, WindowId,
    },
    source::Span,
};

/// A call comes with a few nodes around it, which are not counted until its routine is finished.
const COST_OF_A_CALL: usize = 8;

/// Each variant's note says what its routine takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Job {
    /// A row; it gives that row's cell.
    Column(SetId, ColumnId),
    /// A number; it gives the row of a table with ranges that holds it.
    Row(SetId),
    /// Its parameters.
    Value(ValueId),

    /// A member; it gives that member's least value.
    Min(FieldId),
    /// A member.
    Max(FieldId),
    /// A member.
    Start(FieldId),
    /// A member; it gives whether the character has that.
    Presence(FieldId),
    /// Nothing; it gives the length of the row that a family shares.
    MaxTotal(FieldId),
    /// A member, and a value that it is given within its range.
    Assign(FieldId),
    /// The same, with no regard for others that share its row.
    AssignAlone(FieldId),
    /// A member and an amount.
    Mark(FieldId),

    /// A row and a value.
    AssignCell(ListId, CellId),
    /// Each field of the new entry; it gives the entry's row, or absent if it found no place.
    Add(ListId),
    /// Each field of an entry that a new character has.
    StartWith(ListId),
    /// Nothing; it gives how many entries the ladder's level at this position holds.
    Room(ListId, usize),

    /// Whether to refuse if the character is out of play, and then its parameters.
    Action(ActionId),
    /// The event's parameters. It plays the event, and all that follows from it.
    Event(EventId),
    /// Nothing. It refuses if the event would be refused whatever its arguments.
    Gate(EventId),
    /// Nothing.
    OutOfPlay,

    /// A member or a row; it gives the value that the rule watches.
    Watch(RuleId),
    /// A member or a row, and the value before.
    Fire(RuleId),

    /// Nothing. It notes on the sheet in hand how each watched value stands.
    NoteWatched,
    /// Nothing. It starts and stops timers as their conditions say.
    Timers(Whose),
    /// Nothing; it gives the time until a window is due.
    Next(Whose, ClockId),
    /// A length of time.
    Elapse(Whose, ClockId),
    /// Nothing.
    Begin(Whose, ClockId),
    /// A length of time, which passes for all in step.
    Wait(ClockId),
    /// Some clock time, which is to pass once the event in hand is over.
    TakeTime,
    /// A member or a row, and the time that its timer has left.
    SetTimer(WindowId),
    /// Nothing.
    WarnOfStanding(Whose),
    /// Nothing.
    OpenWindows(Whose),
    /// Each field slot's value.
    StartFields,
    /// Each field slot's value.
    Create(Whose),
    /// Each field slot's value.
    Correct(Whose),
    /// Nothing. It holds the ranges, and starts and stops the timers.
    Refresh(Whose),
    /// Nothing.
    Remake,
    /// Nothing.
    ForgetDeparted,
    /// Each field slot's value.
    RefitFields(Whose),
    /// Nothing.
    RefitLists(Whose),
}

impl Job {
    /// The type of what its routine gives. One that is only steps gives a number.
    fn ty(self, model: &Model) -> Type {
        let ty = match self {
            Self::Column(set, column) => Some(model.tables[set].columns[column].ty),
            Self::Row(set) => Some(Type::Option(set)),
            Self::Value(value) => model.values[value].ty(),
            Self::Min(field) | Self::Max(field) | Self::Start(field) => {
                Some(model.fields[field].ty)
            }
            Self::Presence(_) => Some(Type::Flag),
            Self::Action(action) => model.actions[action].ty(),
            Self::Watch(rule) => model.rules[rule]
                .watcher()
                .map(|watcher| watcher.watched.ty),
            _ => None,
        };
        ty.unwrap_or(Type::Number)
    }
}

impl Lowerer<'_> {
    /// Calls a job's routine. `span` is the use that needs it.
    pub(super) fn call(&mut self, job: Job, arguments: Vec<Node>, span: Span) -> Node {
        let routine = self.routine(job, span);
        let is_inert = |node: &Node| matches!(node, Node::Const(_) | Node::Read(Place::Local(_)));
        match self.program().routines[routine].body {
            Node::Const(value) if arguments.iter().all(is_inert) => Node::Const(value),
            _ => Node::Call(routine, arguments),
        }
    }

    pub(super) fn routine(&mut self, job: Job, span: Span) -> RoutineId {
        self.budget.charge(COST_OF_A_CALL);
        if let Some(routine) = self.lowered.routines.get(&job) {
            return *routine;
        }

        let outer = std::mem::take(&mut self.frame);
        let body = self.nested(span, |this| this.body(job).unwrap_or(Node::NOTHING));
        let frame = std::mem::replace(&mut self.frame, outer);

        let routine = Routine {
            locals: frame.most_locals,
            summary: self.measured(&body, span),
            ty: job.ty(self.model),
            body,
        };
        let lowered = self.lowered.to_mut();
        let id = lowered.program.routines.push_and_get_key(routine);
        lowered.routines.insert(job, id);
        id
    }

    pub(super) fn summary(&self, routine: RoutineId) -> &Summary {
        &self.program().routines[routine].summary
    }

    /// `None` if the ruleset has nothing to say of it.
    fn body(&mut self, job: Job) -> Option<Node> {
        let model = self.model;
        match job {
            Job::Column(set, column) => Some(self.column(set, column)),
            Job::Row(set) => self.row(set),
            Job::Value(value) => self.value(value),
            Job::Min(field) => self.end(field, model.fields[field].range.min.as_ref()),
            Job::Max(field) => self.end(field, model.fields[field].range.max.as_ref()),
            Job::Start(field) => Some(self.start(field)),
            Job::Presence(field) => Some(self.presence(field)),
            Job::MaxTotal(field) => Some(self.expr(&model.fields[field].share()?.total)),
            Job::Assign(field) if model.fields[field].share().is_some() => {
                Some(self.assign_in_row(field))
            }
            Job::Assign(field) | Job::AssignAlone(field) => Some(self.assign_field(field)),
            Job::Mark(field) => Some(self.mark_routine(field)),
            Job::AssignCell(list, cell) => self.assign_cell(list, cell),
            Job::Add(list) => self.add_entry(list),
            Job::StartWith(list) => self.start_with(list),
            Job::Room(list, position) => Some(self.expr(model.lists[list].room(position)?)),
            Job::Action(action) => self.action(action),
            Job::Event(event) => Some(self.event(event)),
            Job::Gate(event) => self.gate(event),
            Job::OutOfPlay => Some(self.expr(&model.out_of_play.as_ref()?.when)),
            Job::Watch(rule) => self.watch(rule),
            Job::Fire(rule) => self.fire(rule),
            Job::NoteWatched => self.note_watched(),
            Job::Timers(whose) => Some(self.timers(whose)),
            Job::Next(whose, clock) => Some(self.next_due(whose, clock)),
            Job::Elapse(whose, clock) => Some(self.elapse(whose, clock)),
            Job::Begin(whose, clock) => Some(self.begin(whose, clock)),
            Job::Wait(clock) => Some(self.wait_in_step(clock)),
            Job::TakeTime => self.take_time(),
            Job::SetTimer(window) => Some(self.set_timer(window)),
            Job::WarnOfStanding(whose) => self.warn_of_standing(whose),
            Job::OpenWindows(whose) => Some(self.open_windows(whose)),
            Job::StartFields => Some(self.start_fields(Whose::Character)),
            Job::Create(whose) => Some(self.create(whose)),
            Job::Correct(whose) => Some(self.correct(whose)),
            Job::Refresh(whose) => Some(self.refresh(whose)),
            Job::Remake => Some(self.remake()),
            Job::ForgetDeparted => Some(self.forget_departed()),
            Job::RefitFields(whose) => Some(self.refit_fields(whose)),
            Job::RefitLists(whose) => Some(self.refit_lists(whose)),
        }
    }

    /// Lowers everything, used or not. What is used most comes first, so that chains stay short.
    pub(super) fn lower_every_job(&mut self) -> Checked<()> {
        for (job, span) in every_job(self.model) {
            self.routine(job, span);
            self.outcome()?;
        }
        Ok(())
    }

    /// Fills in the routines that the program's users start from.
    pub(super) fn link_entry_points(&mut self) {
        let model = self.model;
        let head = model.head();
        for value in model.values.keys() {
            self.edit().values[value].routine = self.routine(Job::Value(value), head);
        }
        for event in model.events.keys() {
            self.edit().events[event].routine = self.routine(Job::Event(event), head);
            self.edit().events[event].gate = self.routine(Job::Gate(event), head);
        }
        for field in model.fields.keys() {
            let [min, max] = self.routines_of_ends(field);
            self.edit().fields[field].min = min;
            self.edit().fields[field].max = max;
            self.edit().fields[field].presence = self.routine_of_presence(field);
            if model.fields[field].share().is_some() {
                self.edit().fields[field].max_total =
                    Some(self.routine(Job::MaxTotal(field), head));
            }
        }
        // A scenario can call only the routines that its ruleset has.
        for (id, list) in model.lists.iter_enumerated() {
            self.routine(Job::StartFields, head);
            self.routine(Job::StartWith(id), head);
            for position in (0..list.levels.len()).filter(|at| list.room(*at).is_some()) {
                let room = self.routine(Job::Room(id, position), head);
                self.edit().lists[id].levels[position].room = Some(room);
            }
        }
        self.edit().remake = self.routine(Job::Remake, head);
        self.edit().forget_departed = self.routine(Job::ForgetDeparted, head);
        self.edit().character = self.sheet_routines(Whose::Character);
        if model.has_shared_things() {
            self.edit().table = Some(self.sheet_routines(Whose::Table));
        }
        if self.must_wait_in_step() {
            self.edit().waits_in_step = model
                .clocks()
                .map(|clock| self.routine(Job::Wait(clock), head))
                .collect();
        }
    }

    fn sheet_routines(&mut self, whose: Whose) -> SheetRoutines {
        let model = self.model;
        let mut routine = |job| self.routine(job, model.head());
        let clocks = model.clocks().map(|clock| Clock {
            next: routine(Job::Next(whose, clock)),
            elapse: routine(Job::Elapse(whose, clock)),
            begin: routine(Job::Begin(whose, clock)),
        });
        let has_story_time = !model.story_time.is_empty();
        SheetRoutines {
            clocks: clocks.collect(),
            warn_of_standing: has_story_time.then(|| routine(Job::WarnOfStanding(whose))),
            create: routine(Job::Create(whose)),
            refit_fields: routine(Job::RefitFields(whose)),
            refit_lists: routine(Job::RefitLists(whose)),
            open_windows: routine(Job::OpenWindows(whose)),
            correct: routine(Job::Correct(whose)),
        }
    }
}

/// Each job with the place that is blamed if it is too large.
fn every_job(model: &Model) -> Vec<(Job, Span)> {
    let mut jobs = vec![];
    for (set, table) in model.tables.iter_enumerated() {
        for column in table.columns.keys() {
            jobs.push((Job::Column(set, column), table.span));
        }
        if table.is_ranged() {
            jobs.push((Job::Row(set), table.span));
        }
    }
    for (id, value) in model.values.iter_enumerated() {
        jobs.push((Job::Value(id), value.name.span));
    }
    for (id, field) in model.fields.iter_enumerated() {
        jobs.push((Job::Start(id), field.head));
        jobs.push((Job::Assign(id), field.head));
        if field.is_marked {
            jobs.push((Job::Mark(id), field.head));
        }
    }
    for (id, list) in model.lists.iter_enumerated() {
        jobs.push((Job::Add(id), list.head));
    }
    for (id, rule) in model.rules.iter_enumerated() {
        if let Trigger::Watch(_) = rule.trigger {
            jobs.push((Job::Watch(id), rule.head));
            jobs.push((Job::Fire(id), rule.head));
        }
    }
    for (id, action) in model.actions.iter_enumerated() {
        jobs.push((Job::Action(id), action.name.span));
    }
    let own = Whose::Character;
    for job in [
        Job::OutOfPlay,
        Job::Timers(own),
        Job::OpenWindows(own),
        Job::Create(own),
    ] {
        jobs.push((job, model.head()));
    }
    for (event, action) in model.events.iter_enumerated() {
        jobs.push((Job::Event(event), model.actions[*action].name.span));
    }
    jobs
}
