//! What rules watch, and what they do. Those that follow a mark are in `marking`.

use super::{
    RulesetResolver,
    written::{Selected, Selector},
};
use crate::{
    declare::{Formula, Watch},
    error::{Checked, Draft, Reported, all},
    model::{
        ActionId, AddingRule, Expr, ExprKind, FieldRef, ForEach, ListId, Members, Response, Rule,
        RuleId, Sheet, Trigger, Type, Watcher, Whose,
    },
    resolve::frame::{Frame, Mode},
    source::Span,
    syntax::{self, Word},
};

impl<'d> RulesetResolver<'_, 'd> {
    /// A rule's `if` and `then`, among the names of the place in hand.
    pub(super) fn response(&mut self, rule: RuleId) -> Checked<Response> {
        let declared = self.scope.written.rules[rule].declared;
        let whose = self.model().rules[rule].whose;
        let outer = std::mem::replace(&mut self.frame.whose, whose);
        let response = self.in_declaration(|this| {
            let condition = this.condition(Mode::Rolls, declared.condition.as_ref());
            let steps = this.steps(&declared.then);
            Ok(Response {
                rule,
                condition: condition?,
                steps: steps?,
            })
        });
        self.frame.whose = outer;
        response
    }

    /// The members that a selector takes in. It names the member for what is resolved after it.
    pub(super) fn members(&mut self, selector: &Selector) -> Checked<Members> {
        match &selector.members {
            Selected::All => Ok(Members::All),
            Selected::Only(position) => Ok(Members::Only(*position)),
            Selected::Each(each) => {
                let family = self.model().fields[selector.field].family;
                let member = self.give_local(&each.name, family.map(Type::Option));
                Ok(Members::Named(member, self.filter(each)?))
            }
        }
    }

    fn rules_where(&self, test: impl Fn(&Rule) -> bool) -> Vec<RuleId> {
        let rules = &self.model().rules;
        self.budget.charge(rules.len() / 32);
        rules.keys().filter(|rule| test(&rules[*rule])).collect()
    }

    /// The `on_adding` rules of a list.
    pub(super) fn adding_rules(&mut self, list: ListId) -> Checked<Vec<AddingRule>> {
        let rules =
            self.rules_where(|rule| matches!(rule.trigger, Trigger::Adding(own) if own == list));
        all(rules.into_iter().map(|rule| self.adding_rule(rule, list)))
    }

    fn adding_rule(&mut self, rule: RuleId, list: ListId) -> Checked<AddingRule> {
        let each = self.scope.written.rules[rule].each.clone();
        self.scoped(|this| {
            let ty = Type::Entry(list, Sheet::InHand);
            let entry = each.as_ref().map(|each| this.give_local(&each.name, ty));
            let filter = each.as_ref().map_or(Ok(None), |each| this.filter(each));
            let response = this.response(rule);
            Ok(AddingRule {
                entry,
                filter: filter?,
                response: response?,
            })
        })
    }

    /// The `on_event` rules of an event or a procedure, which see its names.
    pub(super) fn rules_after(&mut self, action: ActionId) -> Checked<Vec<Response>> {
        let rules = self.rules_where(|rule| match &rule.trigger {
            Trigger::After(actions) => actions.contains(&action),
            _ => false,
        });
        let known_problems = self.problems.len();
        let responses = all(rules.into_iter().map(|rule| self.response(rule)));

        let span = self.model().actions[action].name.span;
        let note = "the rule follows this, and sees the names that it has";
        self.problems.note_since(known_problems, span, note);
        responses
    }

    /// Starts afresh on a rule or a window, with the name that its `for_each` gives. The result is
    /// the `where` of that.
    pub(super) fn begin_reaction(
        &mut self,
        whose: Whose,
        for_each: Option<ForEach>,
        written: Option<&syntax::Each>,
    ) -> Checked<Option<Expr>> {
        self.frame = Frame {
            whose,
            ..Frame::default()
        };
        self.frame.visible.extend(for_each.map(|each| each.item));
        let filter = written.map_or(Ok(None), |each| self.filter(each))?;
        match for_each {
            Some(each) => self.only_if_present(each.family, each.item, filter, each.span),
            None => Ok(filter),
        }
    }

    pub(super) fn define_watching_rules(&mut self) -> Checked<()> {
        let rules = self.rules_where(|rule| matches!(rule.trigger, Trigger::Watch(_)));
        all(rules
            .into_iter()
            .map(|rule| self.define_watching_rule(rule)))
        .map(drop)
    }

    fn define_watching_rule(&mut self, rule: RuleId) -> Checked<()> {
        let written = self.scope.written.rules[rule].clone();
        let head = self.model().rules[rule].head;
        let Trigger::Watch(watching) = &self.model().rules[rule].trigger else {
            return Err(Reported);
        };
        let watch = watching.watch;
        let for_each = watching.for_each;

        let filter = self.begin_reaction(
            self.model().rules[rule].whose,
            for_each,
            written.each.as_deref(),
        );
        let watched = match (written.watched, &*written.tracks) {
            (Some(value), _) => self.watched(watch, value),
            (None, [track]) => self.losses_of(track, for_each, head),
            (None, _) => Err(Reported),
        };
        let ty = watched.as_ref().ok().map(|watched| watched.ty);
        let (before, excess) = match written.watched {
            Some(_) => (self.give_local(&Word::new("before", head), ty), None),
            None => {
                let excess = self.give_local(&Word::new("excess", head), Type::Number);
                (self.copy_local(Type::Number, head), Some(excess))
            }
        };
        let response = self.nested(head, |this| this.response(rule));

        let watcher = Watcher {
            filter: filter?,
            watched: watched?,
            before,
            excess,
            response: response?,
        };
        if let Trigger::Watch(watching) = &mut self.edit().rules[rule].trigger {
            watching.body = Some(Box::new(watcher));
        }
        Ok(())
    }

    /// What an `on_squeezing` rule watches.
    fn losses_of(
        &mut self,
        track: &Selector,
        for_each: Option<ForEach>,
        span: Span,
    ) -> Checked<Expr> {
        let field = track.field;
        let member = match (for_each, &track.members) {
            (Some(each), _) => Some(self.read_local(each.item, span)?),
            (None, Selected::Only(position)) => self.member_at(field, *position, span),
            (None, _) => None,
        };
        let member = member.map(Box::new);
        let losses = ExprKind::Squeezed(FieldRef {
            field,
            member,
            span,
        });
        Ok(Expr::new(losses, Type::Number, span))
    }

    fn watched(&mut self, watch: Watch, written: &'d Formula) -> Checked<Expr> {
        let value = self.plain_formula(written)?;
        self.check_reads_no_timer([&value])?;
        match watch {
            Watch::Reaching => {
                let span = written.words().map_or(written.span(), |words| words.span);
                self.convert(value, Type::Flag, span)
            }
            Watch::Rising | Watch::Falling if !value.ty.is_ordered() => {
                let message = format!("{} cannot rise or fall", self.model().describe(value.ty));
                let help = "use `on_reaching` or `on_change`";
                self.fail(Draft::new(written.span(), message).help(help))
            }
            Watch::Change | Watch::Rising | Watch::Falling => Ok(value),
        }
    }
}
