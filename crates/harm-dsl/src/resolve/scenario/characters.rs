//! `character`, `characters` and `side` lines, which bring characters into the game.

use super::{ScenarioResolver, WrittenLine, scope::Speaker};
use crate::{
    error::{Checked, Draft},
    model::{CastChange, Line, LineKind, NewCharacter, SideId, TopLine, Type},
    resolve::frame::{Frame, Mode},
    source::Span,
    syntax::{self, Flow, Named, Word},
};

impl ScenarioResolver<'_, '_> {
    /// `[gm] side NAME { … }`
    pub(super) fn side_block(&mut self, written: &syntax::Side<syntax::Line>, span: Span) {
        let side = self.side_named(written, span).ok();
        for line in &written.lines {
            if !self.add_characters(line, side) {
                let draft = Draft::new(
                    line.span,
                    "a side holds only `character` and `characters` lines",
                );
                self.report(draft.help("move this below the side's `}`"));
            }
        }
    }

    /// The side of this name, which is declared here unless an earlier block has done so.
    fn side_named(&mut self, written: &syntax::Side<syntax::Line>, span: Span) -> Checked<SideId> {
        let name = &written.name;
        let text = &name.text;
        let roster = &self.scope.cast.roster;
        let draft = match roster.side(text) {
            _ if written.lines.is_empty() && !self.problems.has_errors() => {
                Draft::new(span, format!("the side `{text}` has no one in it"))
                    .help("put `character` lines between its `{` and `}`")
            }
            Some(side) if written.is_gm && !roster.sides()[side].is_gm => {
                Draft::new(span, format!("`{text}` is a side of players already"))
                    .help("put `gm` before its first block too, or take it off this one")
            }
            Some(side) => return Ok(side),
            None if roster.character(text).is_some() => Draft::new(
                name.span,
                format!("there is a character called `{text}` already"),
            )
            .help("give the side another name"),
            None if text.is_empty()
                || name.key == "everyone"
                || self.is_something_to_go_through(name) =>
            {
                Draft::new(name.span, format!("a side cannot be called `{text}`"))
                    .help("that stands for several things already: give it another name")
            }
            None => {
                let side = roster.sides().next_key();
                let change = CastChange::Side {
                    name: text.clone(),
                    is_gm: written.is_gm,
                };
                self.add_line(TopLine::new(
                    Line {
                        kind: LineKind::Side,
                        span,
                    },
                    Some(change),
                ));
                return Ok(side);
            }
        };
        self.fail(draft)
    }

    /// Adds those whom a `character` or a `characters` line makes, and gives whether it is one.
    pub(super) fn add_characters(&mut self, line: &WrittenLine, side: Option<SideId>) -> bool {
        match &line.flow {
            Flow::Simple(syntax::Line::Character(name, values)) => {
                // A failure is among the problems.
                let _ = self.add_character(name.as_ref(), values, side, line.span);
            }
            _ if let Some(call) = self.line_of_word(line, "characters") => {
                let _ = self.add_several(call, side, line.span);
            }
            _ => return false,
        }
        true
    }

    /// `characters 6 goblin …` is six `character` lines.
    fn add_several(
        &mut self,
        call: &syntax::Call,
        side: Option<SideId>,
        span: Span,
    ) -> Checked<()> {
        let ([count, _], Some(stem), []) = (
            &call.bare[..],
            call.bare.get(1).and_then(syntax::Expr::as_word),
            &call.who[..],
        ) else {
            let draft = Draft::new(span, "`characters` takes a count and a name");
            return self.fail(draft.help("it is written like `characters 6 goblin stat=value`"));
        };
        self.frame = Frame::new(Mode::Rolls);
        let known = self
            .speaking_for(Speaker::Nobody, |this| this.expect(count, Type::Number))?
            .known;
        let Some(count @ 1..) = known else {
            let draft = Draft::new(
                count.span,
                "the count of `characters` is a fixed number, of 1 or more",
            );
            return self.fail(draft.help("write a number, or a setting"));
        };
        self.check_room_for(count as usize, span)?;
        let first = Word::new(&format!("{}1", stem.text), stem.span);
        if self.scope.cast.character(&first.key).is_some() {
            let message = format!("there is a character called `{}` already", first.text);
            let help = format!(
                "`characters` numbers from 1, so give these another name, as in `characters {count} new_{}`",
                stem.key
            );
            return self.fail(Draft::new(stem.span, message).help(help));
        }
        for number in 1..=count {
            let name = Word::new(&format!("{}{number}", stem.text), stem.span);
            self.afford(span)?;
            self.add_character(Some(&name), &call.named, side, span)?;
        }
        Ok(())
    }

    /// Later lines may use the name even if this one is wrong, and need not be told again.
    pub(super) fn add_character(
        &mut self,
        name: Option<&Word>,
        named: &[Named],
        side: Option<SideId>,
        span: Span,
    ) -> Checked<()> {
        self.frame = Frame::new(Mode::Rolls);
        self.check_room_for(1, span)?;
        self.check_name_is_free(name, span)?;
        let name = name.map(|name| name.text.clone()).unwrap_or_default();
        let change = CastChange::Join { name, side };
        match self.new_character(named) {
            Ok(character) => {
                let kind = LineKind::Character(Box::new(character));
                self.add_line(TopLine::new(Line { kind, span }, Some(change)));
                Ok(())
            }
            Err(reported) => {
                self.scope.cast.apply(&change);
                Err(reported)
            }
        }
    }

    fn new_character(&mut self, named: &[Named]) -> Checked<NewCharacter> {
        let (answers, values) = self.answers_and_values(named);
        if let Some(shared) = values.iter().find(|named| self.is_shared(named)) {
            let name = &shared.name.text;
            let draft = Draft::new(
                shared.name.span,
                format!("`{name}` is shared, and is on no character's sheet"),
            );
            return self.fail(draft.help(format!("give it a line of its own: `set {name}=…`")));
        }
        let values = self.speaking_for(Speaker::Nobody, |this| this.given_values(&values));
        let answers = self.answers(answers);
        Ok(NewCharacter {
            who: self.scope.cast.roster.next_id(),
            values: values?,
            answers: answers?,
        })
    }

    fn check_room_for(&mut self, count: usize, span: Span) -> Checked<()> {
        let most = self.model().limits.list_length;
        if self.scope.cast.roster.count().saturating_add(count) <= most {
            return Ok(());
        }
        self.fail(Draft::limit(
            span,
            "there are too many characters",
            "list_length",
            most,
        ))
    }

    fn check_name_is_free(&mut self, name: Option<&Word>, span: Span) -> Checked<()> {
        let roster = &self.scope.cast.roster;
        let draft = match name {
            Some(name) if name.key == "last" => {
                Draft::new(name.span, "a character cannot be called `last`")
                    .help("`last.NAME` is a result of the latest event")
            }
            Some(name) if roster.character(&name.text).is_some() => {
                let message = format!("there is a character called `{}` already", name.text);
                Draft::new(name.span, message).help("give this one another name")
            }
            Some(name) if roster.side(&name.text).is_some() => {
                let message = format!("there is a side called `{}` already", name.text);
                Draft::new(name.span, message).help("give this character another name")
            }
            None if roster.character("").is_some() => {
                Draft::new(span, "there is a character with no name already")
                    .help("give this one a name, as in `character bo`")
            }
            _ => return Ok(()),
        };
        self.fail(draft)
    }
}
