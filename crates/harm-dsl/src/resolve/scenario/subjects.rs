//! What stands before the `:` of a line.

use super::{ScenarioResolver, scope::Speaker};
use crate::{
    error::{Checked, Draft, Reported, all},
    ir::spelt,
    model::{Company, Subject, Things, ThingsKind, Type},
    source::Span,
    syntax,
};

impl ScenarioResolver<'_, '_> {
    /// With none written, it is the character that is implied at `span`.
    pub(super) fn subjects(
        &mut self,
        written: &[syntax::Expr],
        span: Span,
    ) -> Checked<Vec<Subject>> {
        if written.is_empty() {
            return Ok(vec![Subject::Named(self.implied_character(span)?)]);
        }
        all(written.iter().map(|one| self.subject(one)))
    }

    pub(super) fn subject(&mut self, written: &syntax::Expr) -> Checked<Subject> {
        if let Some(who) = self.named_in_cast(written) {
            return Ok(Subject::Named(who));
        }
        if self.is_a_company(written) {
            let things = self.things(written)?;
            self.check_has_members(&things)?;
            return Ok(Subject::Several(things));
        }
        if let Some(word) = written.as_word()
            && self.type_of_name(&word) != Some(Type::Character)
        {
            return match self.scope.cast.character(&word.text) {
                Some(who) => Ok(Subject::Named(who)),
                None if self.scope.broken.contains(&word.key) => Err(Reported),
                None => Err(self.unknown_character(&word.text, word.span)),
            };
        }
        self.expect(written, Type::Character).map(Subject::Held)
    }

    fn check_has_members(&mut self, things: &Things) -> Checked<()> {
        let roster = &self.scope.cast.roster;
        let ThingsKind::Characters(Company::Side(side)) = things.kind else {
            return Ok(());
        };
        if roster.members_of(side).next().is_some() {
            return Ok(());
        }
        let name = &roster.sides()[side].name;
        let help = format!(
            "all have left it. `side {} {{ character … }}` adds more",
            spelt(name)
        );
        let message = format!("the side `{name}` has no one in it");
        self.fail(Draft::new(things.span, message).help(help))
    }
}

/// Whose the bare names are, among the values on a line for these subjects.
pub(super) fn speaker_for(subjects: &[Subject]) -> Speaker {
    match subjects {
        [Subject::Named(who)] => Speaker::Named(*who),
        _ => Speaker::InHand,
    }
}
