//! Reading a window's timers.

use super::time::{time_expr, time_of};
use crate::{
    error::{Checked, Draft, Reported},
    model::{
        Definition, Expr, ExprKind, Instances, Meaning, NAME_CELL, REAL_TIME, Role, Sheet,
        TimeExpr, TimerRef, Type, WindowId, length_type,
    },
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::{self, Word},
    text::advise,
};

impl<S: Scope> Resolver<'_, S> {
    pub(in crate::resolve) fn window_named(&mut self, name: &Word) -> Checked<WindowId> {
        let windows = &self.model().windows;
        if let Some(window) = windows.position(|window| window.name.key == name.key) {
            self.mention(name.span, Meaning::Window(window), Role::Uses);
            return Ok(window);
        }
        if self.scope.may_be_broken(name) {
            return Err(Reported);
        }
        let help = advise(&name.text, windows.iter().map(|window| &window.name.text));
        let message = format!("no window is called `{}`", name.text);
        self.fail(Draft::new(name.span, message).help(help))
    }

    /// `time_left(window)`, or `time_left(window, one)`.
    pub(super) fn time_left(
        &mut self,
        arguments: &[syntax::Expr],
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Expr> {
        let timer = self.timer(arguments, owner, span)?;
        S::require(self, Definition::Length(timer.window), span)?;
        let clock = self.model().windows[timer.window].clock();
        let left = time_expr(TimeExpr::Left(timer), length_type(clock), span);
        Ok(match clock {
            Some(clock) if clock != REAL_TIME => time_of(left, clock, false),
            _ => left,
        })
    }

    pub(super) fn is_running(
        &mut self,
        arguments: &[syntax::Expr],
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<Expr> {
        let timer = self.timer(arguments, owner, span)?;
        Ok(time_expr(TimeExpr::IsRunning(timer), Type::Flag, span))
    }

    fn timer(
        &mut self,
        arguments: &[syntax::Expr],
        owner: Option<Sheet>,
        span: Span,
    ) -> Checked<TimerRef> {
        let Some(name) = arguments[0].name() else {
            let draft = Draft::new(arguments[0].span, "this should be the name of a window");
            return self.fail(draft.help("write its name with no quotes"));
        };
        let window = self.window_named(name)?;
        let instances = self.model().windows[window].instances();
        let instance = match (arguments.get(1), instances) {
            (None, None) => None,
            (Some(one), Some(instances)) => Some(self.instance(one, instances, owner)?),
            (Some(one), None) => {
                let message = format!("`{}` has only one timer", name.text);
                return self
                    .fail(Draft::new(one.span, message).help("give just the window's name"));
            }
            (None, Some(_)) => {
                let message = format!("`{}` has a timer for each of several things", name.text);
                let help = format!("say which, as in `time_left({}, wound)`", name.text);
                return self.fail(Draft::new(span, message).help(help));
            }
        };
        let sheet = match instance.as_ref().map(|instance| instance.ty) {
            Some(Type::Entry(_, sheet)) => sheet,
            _ => self.sheet_for(self.model().windows[window].whose, owner, span)?,
        };
        Ok(TimerRef {
            sheet,
            window,
            instance,
        })
    }

    /// The member or the entry that a timer is for. An entry may go by its name.
    pub(in crate::resolve) fn instance(
        &mut self,
        written: &syntax::Expr,
        of: Instances,
        owner: Option<Sheet>,
    ) -> Checked<Expr> {
        let Instances::Entries(list) = of else {
            return self.expect(written, of.item_type());
        };
        let name_type = self.model().lists[list].cells[NAME_CELL].ty;
        let is_an_entry = written.name().and_then(|name| self.find_local(name));
        let is_an_entry =
            is_an_entry.is_some_and(|local| matches!(self.local(local).ty, Some(Type::Entry(..))));
        let value = self.expr(written, Some(name_type).filter(|_| !is_an_entry))?;
        match value.ty {
            Type::Entry(own, _) if own == list => Ok(value),
            Type::Entry(..) => self.convert(value, Type::Entry(list, Sheet::InHand), written.span),
            _ => {
                let name = self.convert(value, name_type, written.span)?;
                let sheet = self.sheet_of_list(list, owner, written.span)?;
                let entry = ExprKind::Entry(sheet, list, Box::new(name));
                Ok(Expr::new(entry, Type::Entry(list, sheet), written.span))
            }
        }
    }

    /// Such things are looked at only when steps have run, and so would miss a timer running down.
    pub(in crate::resolve) fn check_reads_no_timer<'e>(
        &mut self,
        watched: impl IntoIterator<Item = &'e Expr>,
    ) -> Checked<()> {
        if self.model().windows.is_empty() {
            return Ok(());
        }
        for expr in watched {
            if let Some(&window) = self.model().reads_of([expr]).timers.first() {
                let name = &self.model().windows[window].name.text;
                let message =
                    format!("this reads the timer of `{name}`, and would not notice time passing");
                let help = "read a timer in steps, in `refused_if` or in a rule's `if`. To act part of the \
                            way through, add a shorter window";
                return self.fail(Draft::new(expr.span, message).help(help));
            }
        }
        Ok(())
    }
}
