//! When a window's timer runs, and what it does when its time is up.

use super::RulesetResolver;
use crate::{
    declare::{Aim, Formula},
    error::{Checked, Draft, all},
    model::{
        Definition, Expr, FieldRef, Name, Opening, REAL_TIME, Restart, Sheet, StepKind,
        TimerLength, Timing, Type, WindowId, length_type,
    },
    resolve::{
        expr::Unit,
        frame::{Frame, Mode},
    },
    syntax::{self, Word},
};

impl<'d> RulesetResolver<'_, 'd> {
    pub(super) fn define_windows(&mut self) -> Checked<()> {
        let windows = self.model().windows.keys();
        let timings = all(windows.clone().map(|window| self.define_timing(window)));
        let openings = all(windows.map(|window| self.define_opening(window)));
        timings.and(openings).map(drop)
    }

    fn define_timing(&mut self, window: WindowId) -> Checked<()> {
        let written = self.scope.written.windows[window].clone();
        let declared = written.declared;
        let for_each = self.model().windows[window].for_each;

        let filter = self.begin_reaction(
            self.model().windows[window].whose,
            for_each,
            written.each.as_deref(),
        );
        let condition = self.condition(Mode::Reads, declared.condition.as_ref());
        let paused_while = self.condition(Mode::Reads, declared.paused_while.as_ref());
        let aim = match written.aim {
            Some(Aim::Heals(track)) => self.aimed_at(track).map(|track| Some(Aim::Heals(track))),
            Some(Aim::Marks(track)) => self.aimed_at(track).map(|track| Some(Aim::Marks(track))),
            None => Ok(None),
        };
        let length = self.require(Definition::Length(window), written.length.span);

        let timing = Timing {
            filter: filter?,
            condition: condition?,
            paused_while: paused_while?,
            aim: aim?,
        };
        let conditions = [&timing.filter, &timing.condition, &timing.paused_while];
        self.check_reads_no_timer(conditions.into_iter().flatten())?;
        self.edit().windows[window].timing = Some(timing);
        length
    }

    /// Where every timer of the window is in one unit, it holds a plain count of that.
    pub(super) fn define_length(&mut self, window: WindowId) -> Checked<()> {
        let written = self.scope.written.windows[window].length;
        let for_each = self.model().windows[window].for_each;
        self.frame.visible.extend(for_each.map(|each| each.item));
        self.frame.mode = Mode::Rolls;

        let counted = self.counted(written, Some(Type::Duration))?;
        let written_in = match counted.unit {
            Some(Unit::Seconds { tied, .. }) => tied,
            _ => None,
        };
        let (value, clock) = self.on_a_clock(counted, written.span)?;
        self.edit().windows[window].length = Some(TimerLength {
            value,
            clock,
            written_in,
            span: written.span,
        });
        Ok(())
    }

    pub(super) fn restart(
        &mut self,
        name: &Word,
        one: Option<&syntax::Expr>,
        length: Option<&syntax::Expr>,
    ) -> Checked<StepKind> {
        let window = self.window_named(name)?;
        self.sheet_for(self.model().windows[window].whose, None, name.span)?;
        let one = match (one, self.model().windows[window].instances()) {
            (None, _) => None,
            (Some(written), Some(instances)) => {
                let one = self.instance(written, instances, None)?;
                if let Type::Entry(_, Sheet::Held(_)) = one.ty {
                    let draft =
                        Draft::new(written.span, "`restart` is for this character's own timers");
                    return self.fail(
                        draft.help("put it in a procedure, and have the other character do that"),
                    );
                }
                Some(one)
            }
            (Some(one), None) => {
                let message = format!("`{}` has only one timer", name.text);
                return self.fail(Draft::new(one.span, message).help("take `for …` off"));
            }
        };
        let length = length
            .map(|length| self.new_length(window, length))
            .transpose()?;
        Ok(StepKind::Restart(Box::new(Restart {
            window,
            one,
            length,
        })))
    }

    /// A length for a timer of `window`, as that counts it.
    fn new_length(&mut self, window: WindowId, written: &syntax::Expr) -> Checked<Expr> {
        self.require(Definition::Length(window), written.span)?;
        let clock = self.model().windows[window].clock();
        let length = self.expr(written, Some(Type::Duration))?;
        if clock == Some(REAL_TIME) && length.ty != Type::Time {
            return self.convert(length, Type::Duration, written.span);
        }
        let time = self.convert(length, Type::Time, written.span)?;
        match clock {
            Some(own) => self.count_on(own, time, length_type(clock)),
            None => Ok(time),
        }
    }

    fn aimed_at(&mut self, written: &'d Formula) -> Checked<FieldRef> {
        let track = self.syntax_of(written)?;
        if let Some(qualified) = self.qualified(track)
            && let Name::Field(field) = qualified.name
            && self.model().fields[field].family.is_some()
        {
            let family = &qualified.word.text;
            let help = format!(
                "for a timer each, add `for_each: \"part in {family}\"` and write \
                 `\"{family}[part]\"` here"
            );
            return self.fail(Draft::new(track.span, format!("`{family}` is a family")).help(help));
        }
        self.track(track)
    }

    fn define_opening(&mut self, id: WindowId) -> Checked<()> {
        let declared = self.scope.written.windows[id].declared;
        let window = &self.model().windows[id];
        let span = window.name.span;
        let item = window.for_each.map(|for_each| for_each.item);
        let marked = match window
            .timing
            .as_ref()
            .and_then(|timing| timing.aim.as_ref())
        {
            Some(Aim::Marks(track)) => Some(track.field),
            Some(Aim::Heals(_)) | None => None,
        };

        let whose = window.whose;
        self.frame = Frame {
            whose,
            ..Frame::new(Mode::Acts)
        };
        self.frame.visible.extend(item);
        let opening = self.nested(span, |this| {
            let amount = this.formula_if_any(declared.by.as_ref(), Type::Number);
            let mark = marked.map_or(Ok(()), |field| this.note_mark(field, span));
            let steps = this.block_if_any(declared.then.as_ref());
            mark?;
            Ok(Opening {
                amount: amount?,
                steps: steps?,
            })
        })?;
        self.edit().windows[id].opening = Some(opening);
        Ok(())
    }
}
