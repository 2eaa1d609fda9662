//! The things in a scenario that can be moved by a step, and the changes that would move each.

use std::collections::HashSet;

use harm_dsl::internals::{CastLine, Variation};
use harm_engine::{
    Error, FieldOutline, Kind, SettingOutline, Value,
    internals::{fold, suggest},
};

use super::{
    starting_sheets::{Made, made_by},
    steps::{Direction, has_steps, step, written},
};
use crate::{Baseline, baseline::without_owner};

/// A setting, a count, or a stat of some characters.
pub(super) struct Dial {
    pub name: String,
    pub value: Option<Value>,
    pub down: Option<Turn>,
    pub up: Option<Turn>,
}

/// One step of a dial.
pub(super) struct Turn {
    pub value: Option<Value>,
    pub variations: Vec<Variation>,
}

impl Dial {
    fn new(name: String, value: Option<Value>, turn: impl Fn(Direction) -> Option<Turn>) -> Self {
        Self {
            name,
            value,
            down: turn(Direction::Down),
            up: turn(Direction::Up),
        }
    }

    /// Down and then up, where each is possible.
    pub fn turns(&self) -> impl Iterator<Item = &Turn> {
        self.down.iter().chain(&self.up)
    }
}

#[derive(Default)]
pub(super) struct Dials {
    pub dials: Vec<Dial>,
    /// The names of those that have no steps.
    pub left_out: Vec<String>,
}

impl Dials {
    /// Those that are named, or with no names, all that there are.
    pub fn of(baseline: &Baseline<'_>, names: &[&str]) -> Result<Self, Error> {
        baseline.check_names(names)?;
        let mut finder = Finder {
            baseline,
            made: made_by(baseline.scenario(), &baseline.cast),
            found: Self::default(),
        };
        let all = finder.all_names();
        if names.is_empty() {
            for name in &all {
                finder.add(name);
            }
        }
        for name in names {
            if !finder.add(name) {
                let message = format!("no setting, stat or count is called `{name}`");
                return Err(Error::plain(message, Some(suggest(name, &all))));
            }
        }
        Ok(finder.found)
    }

    fn add(&mut self, name: &str, dial: Option<Dial>) {
        match dial {
            Some(dial) => self.dials.push(dial),
            None => self.left_out.push(name.into()),
        }
    }
}

struct Finder<'a> {
    baseline: &'a Baseline<'a>,
    /// By line.
    made: Vec<Made>,
    found: Dials,
}

impl Finder<'_> {
    fn all_names(&self) -> Vec<String> {
        let Baseline { outline, cast, .. } = self.baseline;
        let mut names: Vec<String> = outline
            .settings
            .iter()
            .map(|setting| setting.name.clone())
            .collect();
        for owner in owners(cast) {
            let stats = outline
                .fields
                .iter()
                .filter(|field| field.is_stat && !field.shared);
            names.extend(stats.map(|stat| format!("{owner}{}", stat.name)));
        }
        let counted = cast
            .iter()
            .filter(|line| self.baseline.is_count(&line.name));
        names.extend(counted.map(|line| line.name.clone()));

        // A name is free again once its character has left.
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(fold(name)));
        names
    }

    /// Gives whether anything has this name.
    fn add(&mut self, name: &str) -> bool {
        let baseline = self.baseline;
        if let Some(setting) = baseline
            .outline
            .settings
            .iter()
            .find(|own| fold(&own.name) == fold(name))
        {
            self.found.add(name, dial_of_setting(setting));
            return true;
        }
        if baseline.is_count(name) {
            self.found.add(name, Some(self.dial_of_count(name)));
            return true;
        }

        let stat = without_owner(name);
        let owner = &name[..name.len() - stat.len()];
        let lines = if baseline.cast.is_empty() && owner.is_empty() {
            vec![0]
        } else {
            baseline.lines_meant(name)
        };
        // A family's name stands for each of its members.
        let is_meant = |field: &&FieldOutline| {
            [&field.name]
                .into_iter()
                .chain(&field.family)
                .any(|own| fold(own) == fold(stat))
        };
        let stats: Vec<&FieldOutline> = baseline.outline.fields.iter().filter(is_meant).collect();
        for stat in &stats {
            let name = format!("{owner}{}", stat.name);
            let mut lines = lines.clone();
            lines.retain(|line| {
                self.made[*line].sheet.is_none() || self.value_on(*line, stat).is_some()
            });
            if !lines.is_empty() {
                self.found
                    .add(&name, self.dial_of_stat(&name, &lines, stat));
            }
        }
        !lines.is_empty() && !stats.is_empty()
    }

    fn dial_of_count(&self, name: &str) -> Dial {
        let lines = self.baseline.lines_counted(name);
        let counts: Vec<i64> = lines
            .iter()
            .map(|line| self.made[*line].count as i64)
            .collect();
        let count = counts
            .iter()
            .all(|count| *count == counts[0])
            .then_some(counts[0]);
        Dial::new(name.into(), count.map(Value::from), |direction| {
            let mut variations = vec![];
            for (&line, own) in lines.iter().zip(&counts) {
                if let moved @ 1.. = own + direction.sign() {
                    variations.push(Variation::Count {
                        line,
                        value: moved.to_string(),
                    });
                }
            }
            let value = count.map(|count| (count + direction.sign()).into());
            (!variations.is_empty()).then_some(Turn { value, variations })
        })
    }

    /// Each line moves one step from its own value. A line that is at an end stays there.
    fn dial_of_stat(&self, name: &str, lines: &[usize], stat: &FieldOutline) -> Option<Dial> {
        if !has_steps(&stat.kind) {
            return None;
        }
        let starts: Vec<Start> = lines
            .iter()
            .map(|line| self.start_of(*line, stat))
            .collect::<Option<_>>()?;
        let value = match &starts[..] {
            [Start::Fixed(first), others @ ..]
                if others.iter().all(|other| *other == starts[0]) =>
            {
                Some(first.clone())
            }
            _ => None,
        };

        Some(Dial::new(name.into(), value.clone(), |direction| {
            let mut variations = vec![];
            for (&line, start) in lines.iter().zip(&starts) {
                if let Some(value) = start.moved(&stat.kind, direction) {
                    variations.push(Variation::StatOfLine {
                        line,
                        name: stat.name.clone(),
                        value,
                    });
                }
            }
            let value = value
                .as_ref()
                .and_then(|value| step(value, &stat.kind, direction));
            (!variations.is_empty()).then_some(Turn { value, variations })
        }))
    }

    /// `None` if the line's characters lack the stat.
    fn value_on(&self, line: usize, stat: &FieldOutline) -> Option<&Value> {
        let fields = &self.made[line].sheet.as_ref()?.fields;
        Some(&fields.iter().find(|field| field.name == stat.name)?.value)
    }

    /// `None` if it may differ from play to play, and there are no words for a number to add to.
    fn start_of(&self, line: usize, stat: &FieldOutline) -> Option<Start> {
        let value = self.value_on(line, stat)?;
        let given = self
            .baseline
            .cast
            .get(line)
            .map_or(&[][..], |line| &line.given);
        let given_as = |name: &String| given.iter().find(|(own, _)| fold(own) == fold(name));
        let words = given_as(&stat.name)
            .or_else(|| given_as(stat.family.as_ref()?))
            .map(|(_, words)| words);

        let declared = stat.family.as_ref().unwrap_or(&stat.name);
        let is_fixed = match words {
            Some(words) => fold(words.trim_matches(['"', '\''])) == fold(&value.to_string()),
            None => !self.baseline.variants.has_derived_default(declared),
        };
        match (value, words) {
            _ if is_fixed => Some(Start::Fixed(value.clone())),
            // Even with no dice, the words may read each character's own sheet, or another's.
            _ if !self.made[line].follows_dice
                && (self.made[line].count == 1 || words.is_none()) =>
            {
                Some(Start::Fixed(value.clone()))
            }
            (Value::Number(_), Some(words)) => Some(Start::WorkedOut(words.clone())),
            _ => None,
        }
    }
}

/// What goes before a stat's name, for each line and each side. A side that is all one line is
/// listed once: as the side if the line makes several characters, and else as its character.
fn owners(cast: &[CastLine]) -> Vec<String> {
    if let []
    | [
        CastLine {
            has_count: false, ..
        },
    ] = cast
    {
        return vec![String::new()];
    }
    let mut owners = vec![];
    for lines in cast.chunk_by(|a, b| a.side == b.side) {
        let names = lines.iter().map(|line| &line.name);
        match (lines, &lines[0].side) {
            ([only], Some(side)) if only.has_count => owners.push(side),
            ([_, _, ..], Some(side)) => owners.extend([side].into_iter().chain(names)),
            _ => owners.extend(names),
        }
    }
    owners
        .into_iter()
        .map(|owner| format!("{owner}."))
        .collect()
}

fn dial_of_setting(setting: &SettingOutline) -> Option<Dial> {
    let name = &setting.name;
    let turn = |direction| {
        let value = step(&setting.value, &setting.kind, direction)?;
        let change = Variation::Setting {
            name: name.clone(),
            value: written(&value),
        };
        Some(Turn {
            value: Some(value),
            variations: vec![change],
        })
    };
    has_steps(&setting.kind).then(|| Dial::new(name.clone(), Some(setting.value.clone()), turn))
}

/// What a line makes a stat.
#[derive(PartialEq)]
enum Start {
    Fixed(Value),
    /// A number, by these words.
    WorkedOut(String),
}

impl Start {
    /// The words for one step on. `None` past an end.
    fn moved(&self, kind: &Kind, direction: Direction) -> Option<String> {
        match self {
            Self::Fixed(value) => Some(written(&step(value, kind, direction)?)),
            Self::WorkedOut(words) => Some(format!("({words}) + {}", direction.sign())),
        }
    }
}
