//! The step that tells of a roll.

use harm_dsl::ir::{DiceResult, Program, RollNumbers};

use super::{
    step::{Fact, Step},
    words::capitalised,
};
use crate::machine::{Code, FallenDie, Throw};

/// A throw as it fell. There are no faces or dice if only a total was given.
struct Fallen<'a> {
    throw: Throw<'a>,
    faces: &'a [i64],
    dice: Vec<FallenDie>,
    total: i64,
}

/// `numbers` is the total, the roll's own numbers, and then the faces.
pub(super) fn rolled(program: &Program, code: &Code, roll: u32, numbers: &[i64]) -> Option<Step> {
    let (&total, numbers) = numbers.split_first()?;
    let (&own, faces) = numbers.split_first_chunk()?;
    let roll = &code.rolls[roll as usize];
    let throw = Throw::new(&roll.roll, RollNumbers::from_array(own), roll.result);
    let mut dice = vec![];
    if !faces.is_empty() {
        throw.read(faces, &mut dice)?;
    }
    let fallen = Fallen {
        throw,
        faces,
        dice,
        total,
    };

    let name = roll.roll.question.map(|id| &program.questions[id].name);
    let text = match name {
        Some(name) => format!("{}, {}", capitalised(name), fallen.in_words()),
        None => fallen.in_words(),
    };
    let fact = Fact::Roll {
        name: name.cloned(),
        dice: throw.notation(),
        faces: faces.into(),
        total,
        rerolled: fallen.rerolled(),
        dropped: fallen.dropped().flat_map(|die| die.faces.clone()).collect(),
    };
    Some(Step {
        answer: name.map(|name| fallen.written_answer(name)),
        ..Step::new(fact, text)
    })
}

impl Fallen<'_> {
    fn dropped(&self) -> impl Iterator<Item = &FallenDie> {
        self.dice.iter().filter(|die| die.worth.is_none())
    }

    /// The places of the faces that lie between the dice.
    fn rerolled(&self) -> Vec<usize> {
        let mut places = vec![];
        let mut next = 0;
        for die in &self.dice {
            places.extend(next..die.faces.start);
            next = die.faces.end;
        }
        places
    }

    /// "4d6rr1kh3: 5 + 4 + 3 = 12 (rolled again: 1; dropped: 2)"
    fn in_words(&self) -> String {
        // "4 dice of [-1, 0, 1]" is no way to say it.
        let notation = self.throw.notation();
        let dice = notation.replace(" of [", " with faces ").replace(']', "");
        let result = self.result_in_words();
        let asides = self.asides();
        let fixed = self.throw.fixed();
        let with_fixed = self.total.saturating_add(fixed);
        match fixed {
            _ if self.throw.is_only_fixed() => format!("{dice}: {fixed}"),
            0 => format!("{dice}: {result}{asides}"),
            1.. => format!("{dice}{fixed:+}: {result}{asides}, plus {fixed} is {with_fixed}"),
            _ => format!(
                "{dice}{fixed:+}: {result}{asides}, less {} is {with_fixed}",
                -fixed
            ),
        }
    }

    fn result_in_words(&self) -> String {
        let kept = self.dice.iter().filter(|die| die.worth.is_some());
        let kept: Vec<String> = kept.map(|die| self.die_in_words(die)).collect();
        let total = self.total;
        let counts_successes = self.throw.successes().is_some();
        match (&kept[..], self.throw.result) {
            ([], _) if counts_successes => successes(total),
            (_, _) if counts_successes => format!("{}, for {}", kept.join(", "), successes(total)),
            ([_, ..], DiceResult::Faces(_)) => kept.join(", "),
            ([], _) => total.to_string(),
            ([only], _) if !only.starts_with('(') => total.to_string(),
            ([only], _) => format!("{} = {total}", only.trim_matches(['(', ')'])),
            _ => format!("{} = {total}", kept.join(" + ").replace("+ -", "− ")),
        }
    }

    fn die_in_words(&self, die: &FallenDie) -> String {
        match &self.faces[die.faces.clone()] {
            [_] => die.value.to_string(),
            faces => format!("({})", joined(faces.iter().map(i64::to_string), " + ")),
        }
    }

    fn asides(&self) -> String {
        let rerolled = self
            .rerolled()
            .into_iter()
            .map(|place| self.faces[place].to_string());
        let dropped = self.dropped().map(|die| self.die_in_words(die));
        let lists = [
            ("rolled again", joined(rerolled, ", ")),
            ("dropped", joined(dropped, ", ")),
        ];
        let told = lists.iter().filter(|(_, list)| !list.is_empty());
        match joined(told.map(|(what, list)| format!("{what}: {list}")), "; ") {
            asides if asides.is_empty() => asides,
            asides => format!(" ({asides})"),
        }
    }

    /// The `name=value` with which a scenario would make the dice fall this way.
    fn written_answer(&self, name: &str) -> String {
        if matches!(self.throw.result, DiceResult::Faces(_)) || self.faces.len() > 1 {
            format!("{name}={:?}", self.faces)
        } else {
            format!("{name}={}", self.total)
        }
    }
}

fn successes(count: i64) -> String {
    match count {
        1 => "1 success".into(),
        _ => format!("{count} successes"),
    }
}

fn joined(words: impl Iterator<Item = String>, between: &str) -> String {
    words.collect::<Vec<_>>().join(between)
}
