//! Reads `4d6rr1kh3` and its like.

use super::{Comparison, Explosion, FaceTest, Faces, Group, Keep, Reroll, Selection};
use crate::{error::Draft, source::Span};

/// A die that is rolled again and again has at most this many sides, so that it soon settles.
const MOST_SIDES_TO_REROLL: i64 = 1_000;

const NOTATION: &str = "dice are written like `2d6`, `4dF` or `d%`. After that may come `ro1` or \
                        `rr1` to roll again, `!` to explode, and `kh3`, `kl1`, `dh1`, `dl1` or \
                        `cs>=8` to keep, drop or count";

pub(crate) const ONLY_NUMBERED_DICE_EXPLODE: &str =
    "a die that explodes is numbered from 1, with at least two sides";

/// Why some text is not dice.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub message: String,
    pub help: String,
}

impl Mistake {
    pub(super) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            help: help.into(),
        }
    }

    pub fn at(self, span: Span) -> Draft {
        Draft::new(span, self.message).help(self.help)
    }
}

/// One group of dice, in any letter case and with no spaces.
pub(crate) fn read_group(written: &str) -> Result<Group<'static>, Mistake> {
    let text = written.to_lowercase().replace('≤', "<=").replace('≥', ">=");
    let mut reader = Reader {
        written,
        text: &text,
        rest: &text,
    };
    let mut group = reader.dice()?;
    while !reader.rest.is_empty() {
        reader.modifier(&mut group)?;
    }
    check(&group, written)?;
    Ok(group)
}

struct Reader<'a> {
    written: &'a str,
    /// All of it in lower case, and the part of that which is still to be read.
    text: &'a str,
    rest: &'a str,
}

impl<'a> Reader<'a> {
    fn take(&mut self, start: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(start) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn number(&mut self) -> Result<Option<i64>, Mistake> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        if digits.is_empty() {
            return Ok(None);
        }
        let too_large =
            |_| Mistake::new("this number is too large", "a number has at most 18 digits");
        digits.parse().map(Some).map_err(too_large)
    }

    fn so_far(&self) -> &'a str {
        &self.text[..self.text.len() - self.rest.len()]
    }

    fn not_dice(&self) -> Mistake {
        Mistake::new(
            format!("`{}` is not a way of writing dice", self.written),
            NOTATION,
        )
    }

    fn dice(&mut self) -> Result<Group<'static>, Mistake> {
        let count = self.number()?.unwrap_or(1);
        let faces = if !self.take("d") {
            return Err(self.not_dice());
        } else if self.take("f") {
            Faces::Fudge
        } else if self.take("%") {
            Faces::Numbered(100)
        } else {
            Faces::Numbered(self.number()?.ok_or_else(|| self.not_dice())?)
        };
        Ok(Group::plain(count, faces))
    }

    fn modifier(&mut self, group: &mut Group<'_>) -> Result<(), Mistake> {
        let before = self.so_far();
        let has_ending = group.keep.is_some() || group.successes.is_some();

        if self.take("!") {
            if group.explodes() {
                let help = format!("one `!` adds each extra roll to its die: write `{before}`");
                return Err(self.said_twice("explode", help));
            }
            group.explosion = Explosion::AddsToTheDie;
        } else if self.rest.starts_with('r') {
            if group.reroll.replace(self.reroll()?).is_some() {
                let help = "one test can take in several faces, as in `2d6ro<=2`";
                return Err(self.said_twice("roll again", help));
            }
        } else if has_ending && self.rest.starts_with(['k', 'd', 'c']) {
            let help = "keep one of them. To count among the kept dice, write \
                        `successes(5d10kh3, 8)`";
            return Err(self.said_twice("keep, drop or count", help));
        } else if self.take("cs") {
            group.successes = Some(self.test_of_success()?);
        } else {
            group.keep = Some(self.keep()?);
        }
        Ok(())
    }

    fn said_twice(&self, what: &str, help: impl Into<String>) -> Mistake {
        Mistake::new(format!("`{}` says twice how to {what}", self.written), help)
    }

    fn reroll(&mut self) -> Result<Reroll, Mistake> {
        if self.take("ro") {
            return self.test().map(Reroll::Once);
        }
        if self.take("rr") {
            return self.test().map(Reroll::Repeatedly);
        }
        let before = self.so_far();
        self.take("r");
        let after = self.rest;
        if !after.starts_with(|c: char| c.is_ascii_digit() || "<=>".contains(c)) {
            return Err(self.not_dice());
        }
        // Neither reading may be an error in its turn, so a strict sign is mended too.
        let after = match after.split_at_checked(1) {
            Some((sign @ ("<" | ">"), number)) if !number.starts_with('=') => {
                format!("{sign}={number}")
            }
            _ => after.into(),
        };
        Err(self.disputed(format!(
            "to roll again once, write `{before}ro{after}`; to roll again until the die shows \
             something else, write `{before}rr{after}`"
        )))
    }

    fn disputed(&self, readings: String) -> Mistake {
        let message = format!("dice rollers disagree about what `{}` means", self.written);
        Mistake::new(message, readings)
    }

    fn test_of_success(&mut self) -> Result<FaceTest, Mistake> {
        if self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            let before = self.so_far();
            let after = self.rest;
            return Err(self.disputed(format!(
                "to count that face or more, write `{before}>={after}`; to count just that face, \
                 write `{before}={after}`"
            )));
        }
        self.test()
    }

    /// `<=2`, `>=8`, `=1` or just `1`.
    fn test(&mut self) -> Result<FaceTest, Mistake> {
        let comparison = if self.take("<=") {
            Comparison::AtMost
        } else if self.take(">=") {
            Comparison::AtLeast
        } else if self.rest.starts_with(['<', '>']) {
            return Err(self.strict_test()?);
        } else {
            let _ = self.take("==") || self.take("=");
            Comparison::Equal
        };
        let face = self.number()?.ok_or_else(|| self.not_dice())?;
        Ok(FaceTest { comparison, face })
    }

    /// The mistake of writing `<2` or `>8`.
    fn strict_test(&mut self) -> Result<Mistake, Mistake> {
        let before = self.so_far();
        let (sign, step) = if self.take("<") {
            ("<=", -1)
        } else {
            self.take(">");
            (">=", 1)
        };
        let face = self.number()?.ok_or_else(|| self.not_dice())?;
        let next = face.saturating_add(step).max(0);
        let after = self.rest;
        Ok(self.disputed(format!(
            "with the {face}, write `{before}{sign}{face}{after}`; without it, write \
             `{before}{sign}{next}{after}`"
        )))
    }

    fn keep(&mut self) -> Result<Keep, Mistake> {
        let before = self.so_far();
        let mut selections = Selection::EACH.into_iter();
        let selection = match selections.find(|selection| self.take(selection.letters())) {
            Some(selection) => selection,
            None if self.take("k") => Selection::KeepHighest,
            None if self.take("d") && self.rest.starts_with(|c: char| c.is_ascii_digit()) => {
                let after = self.rest;
                return Err(self.disputed(format!(
                    "to drop the lowest, write `{before}dl{after}`; to drop the highest, write \
                     `{before}dh{after}`"
                )));
            }
            None => return Err(self.not_dice()),
        };
        let count = self.number()?.unwrap_or(1);
        Ok(Keep { selection, count })
    }
}

/// Whether dice that are well spelt can be rolled.
fn check(group: &Group<'_>, written: &str) -> Result<(), Mistake> {
    let sides = group.faces.sides();
    if sides < 1 {
        return Err(Mistake::new(
            "a die needs at least one side",
            "for no dice at all, write `0`",
        ));
    }
    if group.explodes() && (sides == 1 || group.faces == Faces::Fudge) {
        return Err(Mistake::new(
            "these dice cannot explode",
            ONLY_NUMBERED_DICE_EXPLODE,
        ));
    }
    if let Some(Reroll::Repeatedly(_)) = group.reroll {
        if group.settled_faces().is_empty() {
            let message = format!("`{written}` would roll again for ever");
            return Err(Mistake::new(message, "leave at least one face that stands"));
        }
        if sides > MOST_SIDES_TO_REROLL {
            let message = format!("`rr` is for dice of at most {MOST_SIDES_TO_REROLL} sides");
            return Err(Mistake::new(message, "roll a smaller die, and add to it"));
        }
    }
    if let Some(keep) = group.keep.filter(|keep| keep.count > group.count) {
        let message = format!(
            "`{written}` picks out {} dice, and rolls only {}",
            keep.count, group.count
        );
        let help = "the number of dice comes first, as in `4d6kh3`: roll four, and keep three";
        return Err(Mistake::new(message, help));
    }
    Ok(())
}
