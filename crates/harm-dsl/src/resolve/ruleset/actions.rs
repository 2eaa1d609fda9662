//! Events and procedures: their parameters, guards and steps. And `out_of_play`.

use rustc_hash::FxHashSet;

use super::{
    RulesetResolver,
    written::{Action, Parameters, Spec},
};
use crate::{
    declare::{Code, Entry, Quoted},
    error::{Checked, Draft, Reported, all},
    model::{
        ActionBody, ActionId, EventId, Floor, Guard, LocalId, Meaning, Origin, OutOfPlay, Param,
        Parameter, PartKind, PartOf, Presence, Role, Spread, Type,
    },
    resolve::{
        frame::{Frame, Mode},
        scope::Scope,
    },
    syntax::{self, Word},
    text::{advise, fold},
};

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn define_action(&mut self, id: ActionId) -> Checked<()> {
        let declared = self.scope.written.actions[id];
        let name = self.model().actions[id].name.clone();
        let params = self.model().actions[id].params.clone();

        // A host gives an event its numbers, and a negative one is almost always a slip.
        let (floor, part) = match declared {
            Action::Event(event) => {
                let part = self.part(PartKind::Event, name.text, event, name.span);
                (Floor::Zero, Some(part))
            }
            Action::Procedure(_) => (Floor::Open, None),
        };
        let parameters = self.parameters(&params, declared.takes(), floor);
        let guards = all(declared.guards().iter().map(|guard| self.guard(guard)));
        let steps = declared.steps().map(|steps| self.steps(steps)).transpose();
        let rules = self.rules_after(id);
        let passes = all(declared.passes().iter().map(|unit| self.passing(unit)));
        let begins = all(declared
            .begins()
            .iter()
            .map(|unit| self.beginning(&unit.word())));
        let gives = declared
            .gives()
            .map(|gives| self.in_mode(Mode::Acts, |this| this.plain_formula(gives)));

        let body = ActionBody {
            parameters: parameters?,
            part,
            guards: guards?,
            steps: steps?,
            rules: rules?,
            passes: passes?,
            begins: begins?,
            gives: gives.transpose()?,
        };
        if self.frame.needs_self {
            self.scope.personal_actions.insert(id);
        }
        let action = &mut self.edit().actions[id];
        for (param, parameter) in action.params.iter_mut().zip(&body.parameters) {
            param.bounds = parameter.allowed.range.bounds();
        }
        action.body = Some(body);
        Ok(())
    }

    /// Names the parameters in turn. The default and the range of each can read those before it.
    pub(super) fn parameters(
        &mut self,
        params: &[Param],
        declared: &'d Parameters,
        floor: Floor,
    ) -> Checked<Vec<Parameter>> {
        let parameters = all(Param::as_declared(params)
            .zip(declared)
            .map(|(parts, declared)| {
                let param = &parts[0];
                let spec = Spec::new(param.ty, &declared.value.value.spec, declared.value.head);
                let allowed = all(parts.iter().map(|_| self.allowed(spec, floor)));
                let locals = match &param.part_of {
                    Some(whole) => self.declare_parts(whole, parts),
                    None => vec![self.declare_parameter(param, spec)],
                };
                let parameters = locals.into_iter().zip(allowed?);
                Ok(parameters.map(|(local, allowed)| Parameter { local, allowed }))
            }))?;
        Ok(parameters.into_iter().flatten().collect())
    }

    /// Names a parameter that takes several values. No expression can spell its parts' own names.
    fn declare_parts(&mut self, whole: &PartOf, parts: &[Param]) -> Vec<LocalId> {
        let mut locals = vec![];
        for part in parts {
            let local = self.give_local(&Word::new(&part.name, part.span), part.ty);
            if part.optional {
                self.index.locals[local].presence = Presence::IfGiven;
            }
            locals.push(local);
        }

        let origin = Origin::Parameter {
            builds_on_name: false,
            is_extra: false,
        };
        let name = self.declare_local(&Word::new(&whole.name, parts[0].span), None, origin);
        let spread = Spread {
            over: whole.over,
            locals: locals.clone(),
        };
        self.index.spreads.insert(name, spread);
        locals
    }

    fn declare_parameter(&mut self, param: &Param, spec: Spec<'d>) -> LocalId {
        let name = Word::new(&param.name, param.span);
        let default = spec
            .default
            .filter(|default| spec.ty != Type::Text || default.quoted().is_none())
            .and_then(|default| default.parsed(&self.model().limits).ok());
        let origin = Origin::Parameter {
            builds_on_name: default.is_some_and(|default| default.mentions(&name.key)),
            is_extra: self.scope.is_extra(param.span),
        };

        let local = self.declare_local(&name, Some(spec.ty), origin);
        if param.optional {
            self.index.locals[local].presence = Presence::IfGiven;
        }
        local
    }

    fn guard(&mut self, guard: &'d Entry<Quoted, Code<syntax::Expr>>) -> Checked<Guard> {
        let written = self.parsed(&guard.key);
        let condition = written.and_then(|written| self.expect(written, Type::Flag));
        let reason = self.sentence(&guard.value);
        Ok(Guard {
            condition: condition?,
            reason: reason?,
            span: guard.key.text.span,
        })
    }

    pub(super) fn define_out_of_play(&mut self) -> Checked<()> {
        let Some(declared) = &self.scope.declarations.ruleset.out_of_play else {
            return Ok(());
        };
        self.frame = Frame::default();
        let except = all(declared
            .except
            .iter()
            .map(|name| self.event_named(&name.word())));
        let because = self.sentence(&declared.because);
        let when = self.formula(&declared.when, Type::Flag);
        self.check_reads_no_timer(&when)?;

        self.edit().out_of_play = Some(OutOfPlay {
            when: when?,
            because: because?,
            except: except?,
            head: declared.head,
        });
        Ok(())
    }

    fn event_named(&mut self, name: &Word) -> Checked<EventId> {
        if let Some(event) = self.model().event(&name.key) {
            let action = self.model().events[event];
            self.mention(name.span, Meaning::Action(action), Role::Refers);
            return Ok(event);
        }
        if self.scope.may_be_broken(name) {
            return Err(Reported);
        }
        let help = advise(&name.text, self.model().event_names());
        let message = format!("no event is called `{}`", name.text);
        self.fail(Draft::new(name.span, message).help(help))
    }

    /// An event goes without an extra parameter that nothing reads any more, or whose name a roll
    /// or a choice has.
    pub(super) fn withdraw_extras(&mut self) {
        let is_read: FxHashSet<LocalId> = self.index.used_locals().collect();
        for id in self.model().actions.keys() {
            let model = self.model();
            let parameters = model.actions[id]
                .body
                .iter()
                .flat_map(|body| &body.parameters);
            let mut withdrawn = vec![];
            for (position, parameter) in parameters.enumerate() {
                let local = self.local(parameter.local);
                let has_lost_its_name = || model.question(&local.name.key).is_some();
                if local.is_extra() && (!is_read.contains(&parameter.local) || has_lost_its_name())
                {
                    withdrawn.push(position);
                }
            }
            self.edit().actions[id].withdrawn = withdrawn;
        }
    }

    /// A line gives arguments and answers alike, so one name cannot be both.
    pub(super) fn check_question_names(&mut self) -> Checked<()> {
        let model = self.model();
        let events = model.events.iter().map(|action| &model.actions[*action]);
        let mut clashes = vec![];
        for param in events.flat_map(|event| event.offered_params()) {
            if let Some(question) = model.question(&fold(param.declared_name())) {
                let name = param.declared_name();
                let message = format!("`{name}` names both a parameter and a roll or choice");
                let draft = Draft::new(param.span, message)
                    .help(format!(
                        "rename one, so that `{name}=` on a line has one meaning"
                    ))
                    .also(model.questions[question].span, "here is the other");
                clashes.push(draft);
            }
        }
        all(clashes.into_iter().map(|draft| self.fail::<()>(draft))).map(drop)
    }
}
