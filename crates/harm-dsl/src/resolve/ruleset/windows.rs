//! When a window's timer runs, and what it does when its time is up.

use super::RulesetResolver;
use crate::{
    declare::{Aim, Formula},
    error::{Checked, Draft, all},
    model::{FieldRef, Name, Opening, Timing, Type, WindowId, length_type},
    resolve::frame::{Frame, Mode},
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
        let ty = length_type(self.model().windows[window].clock);

        let filter = self.begin_reaction(for_each, written.each.as_deref());
        let condition = self.condition(Mode::Reads, declared.condition.as_ref());
        let paused_while = self.condition(Mode::Reads, declared.paused_while.as_ref());
        let aim = match written.aim {
            Some(Aim::Heals(track)) => self.aimed_at(track).map(|track| Some(Aim::Heals(track))),
            Some(Aim::Marks(track)) => self.aimed_at(track).map(|track| Some(Aim::Marks(track))),
            None => Ok(None),
        };
        let length = self.in_mode(Mode::Rolls, |this| this.expect(written.length, ty));

        self.edit().windows[window].timing = Some(Timing {
            filter: filter?,
            condition: condition?,
            paused_while: paused_while?,
            aim: aim?,
            length: length?,
            length_span: written.length.span,
        });
        Ok(())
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

        self.frame = Frame::new(Mode::Acts);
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
