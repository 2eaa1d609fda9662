//! Each piece of a ruleset's behaviour becomes one routine, checked on first need.

use super::{
    Checker, Typed, all,
    frame::{Frame, Mode},
};
use crate::{
    error::{Checked, Draft, Reported},
    ir::{Clock, Node, Routine, Span, Type},
    text::fold,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Job {
    Setting(usize),
    /// A set's column, by row.
    Column(usize, usize),
    /// The row of a ranged table that holds a number.
    Row(usize),
    Value(usize),
    /// A field's least, greatest and starting value, by member.
    Min(usize),
    Max(usize),
    Start(usize),
    /// Gives a field's member a value, within its bounds.
    Assign(usize),
    Mark(usize),
    /// Gives a list's field a value, by row.
    AssignCell(usize, usize),
    Add(usize),
    /// How many entries a ladder's level holds.
    Room(usize, usize),
    /// The steps of an event or procedure, as `do` uses them.
    Action(usize),
    /// An event from start to finish.
    Event(usize),
    Gate(usize),
    OutOfPlay,
    /// What a rule watches, and what it does, by member.
    Watch(usize),
    Fire(usize),
    /// Starts and stops timers as their conditions say.
    Timers,
    Next(usize),
    Elapse(usize),
    OpenWindows,
    Create,
    /// Fit a saved sheet to these rules.
    RefitFields,
    RefitLists,
}

impl Checker<'_> {
    /// Calls the job's routine. `span` is the use that needs it.
    pub(super) fn call(&mut self, job: Job, arguments: Vec<Node>, span: Span) -> Checked<Typed> {
        let id = self.routine(job, span)?;
        let Routine { body, ty, .. } = &self.program.routines[id];
        let node = match body.constant() {
            Some(value)
                if arguments.iter().all(|argument| {
                    matches!(
                        argument,
                        Node::Const(_) | Node::Read(crate::ir::Place::Local(_))
                    )
                }) =>
            {
                value.into()
            }
            _ => Node::Call(id, arguments),
        };
        Ok(Typed { node, ty: *ty })
    }

    pub(super) fn run(&mut self, job: Job, arguments: Vec<Node>, span: Span) -> Checked<Node> {
        self.call(job, arguments, span).map(|typed| typed.node)
    }

    pub(super) fn routine(&mut self, job: Job, span: Span) -> Checked<usize> {
        // Each call comes with a few nodes around it, which are not counted until its routine is finished.
        self.charge(8);
        self.afford(span)?;
        if let Some(done) = self.program.jobs.get(&job) {
            return done.ok_or(Reported);
        }
        let title = self.title(job);
        self.enter(Some(job), title, span)?;
        let outer = std::mem::replace(&mut self.frame, Frame::new(Mode::Reads));
        let body = self.nested(span, |this| this.lower(job));
        let locals = std::mem::replace(&mut self.frame, outer).locals;
        self.under_way.pop();
        let id = body.and_then(|Typed { node, ty }| {
            let summary = self.measured(&node, span)?;
            self.edit().routines.push(Routine {
                locals,
                body: node,
                ty,
                summary,
            });
            Ok(self.program.routines.len() - 1)
        });
        self.edit().jobs.insert(job, id.ok());
        id
    }

    /// Notes that something is being checked, unless it already is, which is a cycle.
    pub(super) fn enter(&mut self, job: Option<Job>, title: String, span: Span) -> Checked<()> {
        let Some(at) = self
            .under_way
            .iter()
            .position(|(other, name)| *other == job && *name == title)
        else {
            self.under_way.push((job, title));
            return Ok(());
        };
        let mut circle: Vec<&str> = self.under_way[at..]
            .iter()
            .map(|(_, name)| name.as_str())
            .chain([title.as_str()])
            .collect();
        circle.retain(|name| !name.is_empty());
        let help = match job {
            Some(Job::Mark(_)) => {
                "a rule can mark its own track again only in its own steps, and not through `do` or `add`. To change the track without marking it, use `+=`"
            }
            Some(Job::Action(_) | Job::Add(_)) | None => {
                "to do something several times, use `repeat`"
            }
            _ => "one of these must be worked out without the others",
        };
        let draft = Draft::new(
            span,
            format!(
                "{title} depends on itself, in a cycle: {}",
                circle.join(" → ")
            ),
        );
        self.fail(draft.help(help))
    }

    fn title(&self, job: Job) -> String {
        let (program, field) = (&self.program, |field: usize| {
            &self.program.fields[field].name
        });
        match job {
            Job::Setting(at) => format!("`{}`", program.settings[at].name),
            Job::Column(set, _) | Job::Row(set) => format!("`{}`", program.sets[set].name),
            Job::Value(at) => format!("`{}`", program.values[at].name),
            Job::Action(at) => format!("`{}`", self.declared.actions[at].name.text),
            Job::Min(at) | Job::Max(at) => format!("the range of `{}`", field(at)),
            Job::Mark(at) => format!("marking `{}`", field(at)),
            Job::Add(list) | Job::Room(list, _) => {
                format!("adding to `{}`", program.lists[list].name)
            }
            _ => String::new(),
        }
    }

    fn lower(&mut self, job: Job) -> Checked<Typed> {
        let steps = |node| Typed::new(node, Type::Number);
        match job {
            Job::Setting(at) => self.setting(at),
            Job::Column(set, column) => self.column(set, column),
            Job::Row(set) => self.row(set),
            Job::Value(at) => self.function(at),
            Job::Min(field) => self.bound(field, false),
            Job::Max(field) => self.bound(field, true),
            Job::Start(field) => self.start(field),
            Job::Action(at) => self.action(at),
            Job::Watch(rule) => self.watch(rule),
            Job::Assign(field) => self.assign_field(field).map(steps),
            Job::Mark(field) => self.mark(field, None).map(steps),
            Job::AssignCell(list, field) => self.assign_cell(list, field).map(steps),
            Job::Add(list) => self.add_entry(list).map(steps),
            Job::Room(list, level) => self.room(list, level).map(steps),
            Job::Event(at) => self.event(at).map(steps),
            Job::Gate(at) => self.gate(at).map(steps),
            Job::OutOfPlay => self.out_of_play().map(steps),
            Job::Fire(rule) => self.fire(rule).map(steps),
            Job::Timers => self.timers().map(steps),
            Job::Next(clock) => self.next_due(clock).map(steps),
            Job::Elapse(clock) => self.elapse(clock).map(steps),
            Job::OpenWindows => self.open_windows().map(steps),
            Job::Create => self.create().map(steps),
            Job::RefitFields => self.refit_fields().map(steps),
            Job::RefitLists => self.refit_lists().map(steps),
        }
    }

    /// Checks everything, used or not, and fills in the routines that the engine starts from.
    pub(super) fn check_all(&mut self) -> Checked<()> {
        let top = self.declared.top;
        let jobs = self.every_job();
        let done = all(jobs.into_iter().map(|(job, span)| self.routine(job, span)));
        self.check_unused();
        done?;
        self.question_names_are_free()?;
        for at in 0..self.program.values.len() {
            self.edit().values[at].routine = self.routine(Job::Value(at), top)?;
        }
        for at in 0..self.program.events.len() {
            self.edit().events[at].routine = self.routine(Job::Event(at), top)?;
            self.edit().events[at].gate = self.routine(Job::Gate(at), top)?;
        }
        for clock in 0..=self.program.story_time.len() {
            let clock = Clock {
                next: self.routine(Job::Next(clock), top)?,
                elapse: self.routine(Job::Elapse(clock), top)?,
            };
            self.edit().clocks.push(clock);
        }
        self.edit().create = self.routine(Job::Create, top)?;
        self.edit().refit_fields = self.routine(Job::RefitFields, top)?;
        self.edit().refit_lists = self.routine(Job::RefitLists, top)?;
        self.edit().open_windows = self.routine(Job::OpenWindows, top)?;
        self.within_size(
            self.sheet_size(),
            "this ruleset's sheet is too large to show",
            top,
        )
    }

    fn every_job(&self) -> Vec<(Job, Span)> {
        let (program, declared) = (&self.program, &self.declared);
        let mut jobs: Vec<(Job, Span)> = declared
            .settings
            .iter()
            .enumerate()
            .map(|(at, item)| (Job::Setting(at), item.head()))
            .collect();
        for (&set, table) in &declared.tables {
            jobs.extend(
                (0..program.sets[set].columns.len())
                    .map(|column| (Job::Column(set, column), table.span)),
            );
            jobs.extend(
                program.sets[set]
                    .ranged
                    .then_some((Job::Row(set), table.span)),
            );
        }
        jobs.extend(
            declared
                .values
                .iter()
                .enumerate()
                .map(|(at, value)| (Job::Value(at), value.name.span)),
        );
        for (at, field) in declared.fields.iter().enumerate() {
            jobs.extend([Job::Start(at), Job::Assign(at)].map(|job| (job, field.item.head())));
            jobs.extend(
                field
                    .ty
                    .is_markable()
                    .then_some((Job::Mark(at), field.item.head())),
            );
        }
        for (list, declared) in declared.lists.iter().enumerate() {
            jobs.push((Job::Add(list), declared.item.head()));
        }
        for (at, rule) in declared
            .rules
            .iter()
            .enumerate()
            .filter(|(_, rule)| rule.watches())
        {
            jobs.extend([Job::Watch(at), Job::Fire(at)].map(|job| (job, rule.item.head())));
        }
        jobs.extend(
            declared
                .actions
                .iter()
                .enumerate()
                .map(|(at, action)| (Job::Action(at), action.name.span)),
        );
        jobs.extend(
            [Job::OutOfPlay, Job::Timers, Job::OpenWindows, Job::Create]
                .map(|job| (job, declared.top)),
        );
        jobs.extend(
            program
                .events
                .iter()
                .enumerate()
                .map(|(at, event)| (Job::Event(at), event.span)),
        );
        jobs
    }

    /// A line passes arguments and answers alike, so one name cannot be both.
    fn question_names_are_free(&mut self) -> Checked<()> {
        let params = self
            .declared
            .actions
            .iter()
            .take(self.program.events.len())
            .flat_map(|action| &action.params);
        let clashes: Vec<Draft> = params
            .filter(|(name, _)| !self.is_withdrawn(name))
            .filter_map(|(name, _)| {
                let question = self
                    .program
                    .questions
                    .iter()
                    .find(|question| fold(&question.name) == name.key)?;
                let draft = Draft::new(
                    name.span,
                    format!(
                        "`{}` names both a parameter and a roll or choice",
                        name.text
                    ),
                );
                Some(
                    draft
                        .help(format!(
                            "rename one, so that `{}=` on a line has one meaning",
                            name.text
                        ))
                        .also(question.span, "here is the other"),
                )
            })
            .collect();
        all(clashes.into_iter().map(|draft| self.fail::<()>(draft))).map(drop)
    }
}
