//! When one type may stand for another: options and text, entries and their names.

use super::time::time_of;
use crate::{
    dice::Sign,
    error::{Checked, Draft},
    model::{Expr, ExprKind, Length, NAME_CELL, REAL_TIME, SetId, Type},
    resolve::{Resolver, scope::Scope},
    source::Span,
    syntax::Word,
    text::advise,
};

impl<S: Scope> Resolver<'_, S> {
    /// A value as it is kept and shown: an entry as its name, and dice as their sum.
    pub(in crate::resolve) fn plain(&self, value: Expr) -> Expr {
        let ty = self.model().plain_type(value.ty);
        if let Type::Entry(..) = value.ty {
            let span = value.span;
            return Expr::new(ExprKind::Cell(Box::new(value), NAME_CELL), ty, span);
        }
        value.typed_as(ty)
    }

    /// `span` is blamed if `value` cannot stand for what is wanted.
    pub(in crate::resolve) fn convert(
        &mut self,
        value: Expr,
        wanted: Type,
        span: Span,
    ) -> Checked<Expr> {
        if value.ty == wanted {
            return Ok(value);
        }
        let found = value.ty;
        let value = self.plain(value);
        match (value.ty, wanted) {
            _ if value.ty == wanted => Ok(value),
            (Type::Duration, Type::Time) => Ok(time_of(value, REAL_TIME, false)),
            (Type::Number, Type::Time) if value.known == Some(0) => Ok(value.typed_as(wanted)),
            (Type::Text, Type::Time) if let Some(raw) = self.time_spelt(&value) => {
                Ok(Expr::literal(raw, wanted, span))
            }
            (Type::Dice, Type::Number) => self.rolled_at(value, span),
            (Type::Number, Type::Dice) => {
                self.held_sum(vec![(Sign::Plus, Expr { span, ..value })], span)
            }
            (Type::Text, Type::Dice) if let Some(key) = value.known => self.dice_spelt(key, span),
            (Type::Text, Type::Character) if let Some(key) = value.known => {
                self.character_spelt(key, span)
            }
            (Type::Option(set), Type::Text) => Ok(self.name_of_option(value, set)),
            (Type::Text, Type::Option(set)) => self.option_named(value, set, span),
            (Type::Option(from), Type::Option(to)) if self.share_an_option(from, to) => {
                let name = self.name_of_option(value, from);
                self.option_named(name, to, span)
            }
            (Type::Text | Type::Option(_), Type::Several(set)) => {
                let option = self.convert(value, Type::Option(set), span)?;
                let options = &self.model().sets[set];
                let weights = (0..options.members.len()).map(|at| options.weight(at));
                Ok(option.looked_up(weights.collect(), wanted))
            }
            _ => self.fail(self.mismatch(found, wanted, span)),
        }
    }

    /// Text such as "2 scenes", as a trace writes a `Time`.
    fn time_spelt(&self, text: &Expr) -> Option<i64> {
        let text = self.spelling(text.known?).into();
        Length::read(&text, &self.model().story_time)?.raw()
    }

    fn name_of_option(&self, option: Expr, set: SetId) -> Expr {
        option.looked_up(self.model().sets[set].keys.clone(), Type::Text)
    }

    fn option_named(&mut self, text: Expr, set: SetId, span: Span) -> Checked<Expr> {
        let ty = Type::Option(set);
        if let Some(key) = text.known {
            let position = self.position_named(key, set, span)?;
            return Ok(Expr::option(set, position, span));
        }
        self.budget.charge(self.model().sets[set].positions.len());
        Ok(Expr::new(
            ExprKind::OptionNamed(set, Box::new(text)),
            ty,
            span,
        ))
    }

    fn position_named(&mut self, key: i64, set: SetId, span: Span) -> Checked<usize> {
        match self.model().sets[set].position_of(key) {
            Some(position) => Ok(position),
            None => {
                let draft = self.not_an_option(&self.spelling(key), set, span);
                self.problems.fail(draft)
            }
        }
    }

    fn share_an_option(&self, one: SetId, other: SetId) -> bool {
        let sets = &self.model().sets;
        self.budget.charge(sets[one].positions.len());
        let mut keys = sets[one].keys.iter();
        keys.any(|key| sets[other].position_of(*key).is_some())
    }

    /// Checks that an option of the set `from` might also be one of the set `to`.
    pub(super) fn check_could_be_option(
        &mut self,
        option: &Expr,
        from: SetId,
        to: SetId,
        span: Span,
    ) -> Checked<()> {
        if !self.share_an_option(from, to) {
            return self.fail(self.mismatch(option.ty, Type::Option(to), span));
        }
        if let Some(position) = option.known {
            let key = self.model().sets[from].keys[position as usize];
            self.position_named(key, to, span)?;
        }
        Ok(())
    }

    pub(in crate::resolve) fn not_an_option(&self, word: &str, set: SetId, span: Span) -> Draft {
        let set = &self.model().sets[set];
        let message = format!("`{word}` is not one of the options in `{}`", set.name);
        Draft::new(span, message)
            .label("not in this ruleset")
            .help(advise(word, set.names()))
    }

    fn mismatch(&self, found: Type, wanted: Type, span: Span) -> Draft {
        let model = self.model();
        let text = self.written(span);
        let message = format!(
            "`{text}` is {}, and this needs {}",
            model.describe(found),
            model.describe(wanted)
        );
        let help = self.advice_for_mismatch(model.plain_type(found), wanted, &text, span);
        Draft::new(span, message).help(help)
    }

    fn advice_for_mismatch(&self, found: Type, wanted: Type, text: &str, span: Span) -> String {
        use Type::{Duration, Flag, Number, Text};

        match (found, wanted) {
            (Number, Flag) if text.parse::<i64>().is_ok() => format!(
                "say what should come to that, as in `TRACK >= {text}`; or write `true` or `false`"
            ),
            (Number, Flag) => {
                format!("compare it with something, as in `{text} > 0`; or write `true` or `false`")
            }
            (Flag, Number) => format!("to count it, write `if {text} then 1 else 0`"),
            (Type::Character, Flag) => format!(
                "test one of their values, as in `{text}.NAME`, or write `{text} != nobody`"
            ),
            (Type::Character, _) => format!("say what of theirs you mean, as in `{text}.NAME`"),
            (Number, Duration) => "give it a unit, as in `2h` or `amount * 1h`".into(),
            (Number, Type::Time) => "give it a unit, as in `2h` or `amount rounds`".into(),
            (Type::Time, Duration) => {
                "a `Duration` is only clock time. Declare what holds this as `Time`, or tie the \
                 unit to the clock with `time_per`"
                    .into()
            }
            (Type::Time, Number) => {
                format!("divide it by one of its unit, as in `{text} / 1 scene`")
            }
            (Duration, Number) => format!("divide it by a unit, as in `{text} / 1h`"),
            (Number | Flag, Type::Option(_))
                if self.hides_rulesets_name(&Word::new(text, span))
                    && let Some(advice) = S::advice_for_local_option(text) =>
            {
                advice
            }
            (member, Number | Flag) | (Number | Flag, member)
                if let Some(family) = self.family_with_members(member) =>
            {
                format!("a member's name is not its value. For that, write `{family}[…]`")
            }
            (_, Type::Dice) => "write them like `1d8+3`".into(),
            (_, Text) => format!("text goes in quotes: \"{text}\""),
            (Text, Number | Flag | Duration) if text.starts_with(['"', '\'']) => {
                "take the quotes off".into()
            }
            _ => format!("give {}", self.model().describe(wanted)),
        }
    }

    /// The name of the family whose members are the options of this type, if there is one.
    pub(in crate::resolve) fn family_with_members(&self, ty: Type) -> Option<&str> {
        let mut families = self
            .model()
            .fields
            .iter()
            .filter(|field| field.names_members);
        let family = families.find(|field| field.family.map(Type::Option) == Some(ty))?;
        Some(&family.name.text)
    }
}
