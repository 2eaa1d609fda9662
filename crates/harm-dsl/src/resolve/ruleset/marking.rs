//! What follows from marking a track: its `marking`, its rules and its overflow.
//!
//! These are resolved once for each track. They may mark other tracks, and even their own, since a
//! mark that comes back round waits its turn. Only a rule with `during` is resolved again at each
//! mark, because it sees the names there.

use std::collections::BTreeSet;

use super::{RulesetResolver, definitions::Task, written::Selector};
use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        ActionId, Definition, FieldId, FieldRef, LocalId, Marked, Marking, MarkingRule, Overflow,
        RuleId, Trigger, Type,
    },
    resolve::frame::Frame,
    source::Span,
    syntax::{Form, Word},
};

impl RulesetResolver<'_, '_> {
    pub(super) fn define_marking(&mut self, field: FieldId) -> Checked<()> {
        let written = self.scope.written.fields[field];
        let name = |name| Word::new(name, written.spec.head);
        self.frame.marks = Some(BTreeSet::new());

        self.name_this(field);
        let amount = self.give_local(&name("amount"), Type::Number);
        let before = self.give_local(&name("before"), written.spec.ty);
        let track = written.declared.track.as_ref();
        let formula = track.and_then(|track| track.marking.as_ref());
        let formula = self.formula_if_any(formula, Type::Number);

        let excess = self.give_local(&name("excess"), Type::Number);
        let rules = self.marking_rules(field, None);
        let overflow = self.overflow(field);

        self.edit().fields[field].marking = Some(Marking {
            amount,
            before,
            excess,
            formula: formula?,
            rules: rules?,
            overflow: overflow?,
            marks: self.frame.marks.take().unwrap_or_default(),
        });
        Ok(())
    }

    /// The field's `on_marking` rules that have this action in their `during`, or that have none.
    fn marking_rules(
        &mut self,
        field: FieldId,
        during: Option<ActionId>,
    ) -> Checked<Vec<MarkingRule>> {
        let rules = self.model().rules.iter_enumerated();
        let rules = rules.filter(|(_, rule)| rule.follows_marking(field, during));
        let rules: Vec<RuleId> = rules.map(|(id, _)| id).collect();
        self.budget.charge(self.model().rules.len() / 32);
        all(rules.into_iter().map(|rule| self.marking_rule(rule, field)))
    }

    fn marking_rule(&mut self, rule: RuleId, field: FieldId) -> Checked<MarkingRule> {
        if let Trigger::Marking(marking) = &mut self.edit().rules[rule].trigger
            && let Some(during) = &mut marking.during
        {
            during.is_reached = true;
        }

        let selectors = self.scope.written.rules[rule].tracks.clone();
        let case = |selector: &Selector| {
            self.scoped(|this| {
                let members = this.members(selector);
                let response = this.response(rule);
                Ok((members?, response?))
            })
        };
        let own = selectors.iter().filter(|selector| selector.field == field);
        let cases = all(own.map(case))?;
        Ok(MarkingRule { rule, field, cases })
    }

    fn overflow(&mut self, field: FieldId) -> Checked<Option<Overflow>> {
        let Some(written) = &self.scope.written.fields[field].declared.overflow else {
            return Ok(None);
        };
        let track = self.syntax_of(written)?;
        if matches!(track.form, Form::List(_) | Form::If { .. }) {
            let help = "to choose, take `overflow` out and add a `Rule` with `on_marking`, whose \
                        steps mark `excess`";
            return self.fail(Draft::new(track.span, "`overflow` names one track").help(help));
        }

        let into = self.track(track)?;
        if !self.model().overflows_within_family(field, &into) {
            self.note_mark(into.field, into.span)?;
        }
        let span = written.span();
        Ok(Some(Overflow { into, span }))
    }

    /// A chain of overflows must have a last track.
    pub(super) fn check_overflows(&mut self) -> Checked<()> {
        let fields = self.model().fields.keys();
        all(fields.map(|field| self.check_overflows_from(field))).map(drop)
    }

    fn check_overflows_from(&mut self, start: FieldId) -> Checked<()> {
        let model = self.model();
        let next = |field: FieldId| {
            let into = &model.fields[field]
                .marking
                .as_ref()?
                .overflow
                .as_ref()?
                .into;
            (!model.overflows_within_family(field, into)).then_some(into)
        };
        let chain = std::iter::successors(next(start), |into| next(into.field));
        let mut chain = chain.take(model.fields.len());
        let Some(closing) = chain.find(|into| into.field == start) else {
            return Ok(());
        };

        let name = &model.fields[start].name.text;
        let message = format!("`{name}` overflows back into itself, in a cycle");
        let help = "take one `overflow` out, so that there is a last track";
        self.fail(Draft::new(closing.span, message).help(help))
    }

    /// A track at a place that marks it.
    pub(super) fn marked(&mut self, track: FieldRef) -> Checked<Marked> {
        self.note_mark(track.field, track.span)?;
        let during = match self.frame.definition {
            // A mark that follows from another is covered by the rules of the first.
            Some(Definition::Action(action)) if self.frame.marks.is_none() => {
                self.rules_during(action, track.field)?
            }
            _ => vec![],
        };
        Ok(Marked { track, during })
    }

    /// Notes that the steps in hand mark a field, and resolves what follows from that.
    pub(super) fn note_mark(&mut self, field: FieldId, span: Span) -> Checked<()> {
        self.edit().fields[field].is_marked = true;
        if let Some(marks) = &mut self.frame.marks {
            marks.insert(field);
        }

        let marking = Definition::Marking(field);
        if !self.scope.under_way.contains(&Task::Definition(marking)) {
            self.require(marking, span)?;
        }
        self.check_can_wait_its_turn(field, span)
    }

    /// A mark can wait for one that is under way only if no `do` or `add` stands between the two,
    /// since that would have to be done again inside itself.
    fn check_can_wait_its_turn(&mut self, field: FieldId, span: Span) -> Checked<()> {
        let is_call = |task: &Task| {
            matches!(
                task,
                Task::Definition(Definition::Action(_) | Definition::Entries(_))
            )
        };
        let under_way = &self.scope.under_way;
        let beyond_a_call = &under_way[..under_way.iter().rposition(is_call).unwrap_or(0)];
        if beyond_a_call.is_empty() {
            return Ok(());
        }

        let reached = self.reached_by_marking(field);
        let is_reached = |task: &Task| match task {
            Task::Definition(Definition::Marking(other)) => reached.contains(other),
            _ => false,
        };
        match beyond_a_call.iter().position(is_reached) {
            Some(start) => Err(self.report_cycle(start, span)),
            None => Ok(()),
        }
    }

    /// A field, and all those that marking it can go on to mark, as far as is known yet.
    fn reached_by_marking(&self, field: FieldId) -> BTreeSet<FieldId> {
        let mut reached = BTreeSet::from([field]);
        let mut unvisited = vec![field];
        while let Some(next) = unvisited.pop() {
            let marking = self.model().fields[next].marking.iter();
            for &marked in marking.flat_map(|marking| &marking.marks) {
                self.budget.charge(1);
                if reached.insert(marked) {
                    unvisited.push(marked);
                }
            }
        }
        reached
    }

    /// The rules that follow this action's own mark of `field`, or any mark that comes of it.
    /// Their steps may mark yet more fields, whose rules are then needed too.
    fn rules_during(&mut self, action: ActionId, field: FieldId) -> Checked<Vec<MarkingRule>> {
        let mut all_rules = self.model().rules.iter();
        if !all_rules.any(|rule| rule.is_during(action)) {
            return Ok(vec![]);
        }

        let mut rules = vec![];
        let mut reached = BTreeSet::from([field]);
        let mut unvisited = vec![field];
        while let Some(next) = unvisited.pop() {
            let marking = self.model().fields[next].marking.as_ref();
            let frame = self.frame_for_rules_during(next, marking.ok_or(Reported)?);
            let marks = self.in_frame(frame, |this| {
                rules.push(this.marking_rules(next, Some(action)));
                this.frame.marks.take().unwrap_or_default()
            });
            let unreached = marks.into_iter().filter(|field| reached.insert(*field));
            unvisited.extend(unreached.rev());
        }
        Ok(all(rules)?.into_iter().flatten().collect())
    }

    /// Such a rule sees the names at the action's mark, and then those that any marking rule has.
    fn frame_for_rules_during(&self, field: FieldId, marking: &Marking) -> Frame {
        let mut visible: Vec<LocalId> = self.frame.visible.clone();
        visible.extend(self.model().fields[field].this);
        visible.extend([marking.amount, marking.before, marking.excess]);
        self.budget.charge(visible.len() + marking.marks.len());
        Frame {
            definition: self.frame.definition,
            visible,
            depth: self.frame.depth,
            marks: Some(marking.marks.clone()),
            ..Frame::default()
        }
    }
}
