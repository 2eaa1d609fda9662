//! `set`, `reset` and `leave`, which change a game with no event, and a change to a `let`.

use super::{ScenarioResolver, WrittenLine, subjects::speaker_for};
use crate::{
    error::{Checked, Draft, Reported, all},
    model::{
        CastChange, CastId, ChangedLet, Company, Correction, Leaving, LetChange, Line, LineKind,
        Meaning, Role, Subject, Things, ThingsKind, TopLine, Type,
    },
    operator::BinOp,
    resolve::scope::{OwnName, Scope},
    source::Span,
    syntax::{self, Attempt, Flow, Form, Named},
};

impl ScenarioResolver<'_, '_> {
    /// The line's parts, if it has the form of an event and starts with this word. An event of that
    /// name hides the word.
    pub(super) fn line_of_word<'w>(
        &self,
        line: &'w WrittenLine,
        word: &str,
    ) -> Option<&'w syntax::Call> {
        match &line.flow {
            Flow::Simple(syntax::Line::Event(Attempt::Must, call))
                if call.name.key == word && self.model().event(word).is_none() =>
            {
                Some(call)
            }
            _ => None,
        }
    }

    pub(super) fn set_line(&mut self, call: &syntax::Call, span: Span) -> Checked<LineKind> {
        let (answers, values) = self.answers_and_values(&call.named);
        if values.is_empty() || !call.bare.is_empty() {
            let draft = Draft::new(span, "`set` takes names with their values");
            return self.fail(draft.help("it is written like `ana: set stat=value`"));
        }
        let (shared, own): (Vec<&Named>, Vec<&Named>) =
            values.into_iter().partition(|named| self.is_shared(named));
        if let Some(Named { name, .. }) = shared.first().filter(|_| !call.who.is_empty()) {
            let message = format!("`{}` is shared, and is on no character's sheet", name.text);
            let help = format!("set it with no name before it: `set {}=…`", name.text);
            return self.fail(Draft::new(name.span, message).help(help));
        }
        if let Some(unknown) = own
            .iter()
            .find(|named| self.model().name(&named.name.key).is_none())
        {
            return self.fail(self.not_a_stat(&unknown.name, None));
        }

        let subjects = match own.first() {
            Some(first) => self.subjects(&call.who, first.name.span)?,
            None => vec![],
        };
        let own = self.speaking_for(speaker_for(&subjects), |this| this.given_values(&own));
        let shared = self.given_values(&shared);
        let answers = self.answers(answers);
        Ok(LineKind::Set(Box::new(Correction {
            subjects,
            own: own?,
            shared: shared?,
            answers: answers?,
        })))
    }

    pub(super) fn reset_line(&mut self, call: &syntax::Call) -> Checked<LineKind> {
        let named = [&call.who[..], &call.bare].concat();
        let subjects = self.subjects(&named, call.name.span);
        let answers = self.answers(&call.named);
        self.scope.scenario.has_resets = true;
        Ok(LineKind::Reset(subjects?, answers?))
    }

    pub(super) fn leave_line(&mut self, call: &syntax::Call, span: Span) -> Checked<TopLine> {
        let named = [&call.who[..], &call.bare].concat();
        if named.is_empty() {
            let draft = Draft::new(span, "`leave` names a character or a side");
            return self.fail(draft.help("it is written like `leave goblin2`"));
        }
        if named
            .get(1)
            .and_then(syntax::Expr::name)
            .is_some_and(|word| word.key == "in")
        {
            let draft = Draft::new(span, "`leave` cannot go through characters");
            return self
                .fail(draft.help("name each, as in `leave goblin1 goblin2`, or a whole side"));
        }
        let mut leavers = all(named.iter().map(|written| self.leavers(written)))?.concat();
        leavers.sort_unstable();
        leavers.dedup();

        let answers = self.answers(&call.named)?;
        let cast = &self.scope.cast;
        let variables = cast
            .lets
            .keys()
            .filter(|id| cast.lets[*id].ty == Type::Character);
        let leaving = Leaving {
            leavers: leavers
                .iter()
                .map(|who| cast.roster.name(*who).into())
                .collect(),
            variables: variables.collect(),
            answers,
        };
        let kind = LineKind::Leave(Box::new(leaving));
        Ok(TopLine::new(
            Line { kind, span },
            Some(CastChange::Leave(leavers)),
        ))
    }

    /// Later lines are checked against who is left, so that must be known before play.
    fn leavers(&mut self, written: &syntax::Expr) -> Checked<Vec<CastId>> {
        // `""` is the character with no name.
        if let Some(who) = written
            .as_word()
            .and_then(|name| self.scope.cast.character(&name.text))
        {
            return Ok(vec![who]);
        }
        let subject = self.subject(written)?;
        let roster = &self.scope.cast.roster;
        match subject {
            Subject::Several(Things {
                kind: ThingsKind::Characters(Company::Side(side)),
                ..
            }) => Ok(roster.members_of(side).collect()),
            Subject::Several(Things {
                kind: ThingsKind::Characters(Company::Everyone),
                ..
            }) => Ok(roster.everyone().collect()),
            _ => {
                let message = format!(
                    "who `{}` is will be known only in play",
                    self.written(written.span)
                );
                self.fail(
                    Draft::new(written.span, message)
                        .help("`leave` takes the name of a character or of a side"),
                )
            }
        }
    }

    /// `kills = 0`, `kills += 1` or `kills -= 1`.
    pub(super) fn change_line(
        &mut self,
        target: &syntax::Expr,
        op: Option<BinOp>,
        value: &syntax::Expr,
    ) -> Checked<LineKind> {
        let (changed, ty) = self.changed_let(target)?;
        let value = match op {
            None => self.expect(value, ty)?,
            Some(op) => {
                let sum = syntax::Expr {
                    form: Form::Math(Box::new(target.clone()), vec![(op, value.clone())]),
                    span: target.span.to(value.span),
                };
                self.expect(&sum, ty)?
            }
        };
        Ok(LineKind::Change(Box::new(LetChange {
            target: changed,
            name: self.written(target.span),
            value,
        })))
    }

    fn changed_let(&mut self, target: &syntax::Expr) -> Checked<(ChangedLet, Type)> {
        let span = target.span;
        let text = self.written(span);
        let help = match &target.form {
            Form::Name(word) if let Some(local) = self.find_local(word) => {
                if !self.local(local).is_read_only() {
                    self.check_holds_no_entries(local, span)?;
                    self.mention(span, Meaning::Local(local), Role::Changes);
                    return Ok((
                        ChangedLet::InBlock(local),
                        self.local(local).ty.ok_or(Reported)?,
                    ));
                }
                format!("for a copy that can be changed, write `let {text} = {text}` first")
            }
            Form::Name(word) if let Some(own) = self.scope.own_name(word) => {
                let OwnName::Variable(variable, ty) = own else {
                    return Err(Reported);
                };
                self.mention(span, Meaning::Variable(variable), Role::Changes);
                return Ok((ChangedLet::AtTopLevel(variable), ty));
            }
            Form::Name(word) if self.model().event(&word.key).is_some() => {
                format!("an event's values follow it with no `=`, as in `{text} 3`")
            }
            Form::Name(word) if self.model().name(&word.key).is_none() => {
                format!("make it first, as in `let {text} = 0`")
            }
            Form::Member(who, name) => format!(
                "to correct a sheet, write `{}: set {}=…`",
                self.written(who.span),
                self.written(name.span).trim_start_matches('.')
            ),
            _ => format!("to correct a sheet, write `set {text}=…`"),
        };
        let message = format!("`{text}` is not a `let`, so `=` cannot change it");
        self.fail(Draft::new(span, message).help(help))
    }
}
