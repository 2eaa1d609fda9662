//! The things in a scenario that can be moved by a step, and the changes that would move each.

use harm_dsl::internals::{CastLine, Variation};
use harm_engine::{
    Error, FieldOutline, Kind, SettingOutline, Value,
    internals::{fold, suggest},
};

use super::{
    starting_sheets::StartingSheets,
    steps::{Direction, has_steps, step, written},
};
use crate::Baseline;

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
        let mut finder = Finder {
            baseline,
            cast: baseline.cast.clone(),
            sheets: StartingSheets::of(baseline.scenario()),
            found: Self::default(),
        };
        if finder.cast.is_empty() {
            finder.cast.push(CastLine {
                name: String::new(),
                side: None,
                has_count: false,
                given: vec![],
            });
        }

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
}

struct Finder<'a> {
    baseline: &'a Baseline<'a>,
    /// With no line of its own, a scenario has one character all the same.
    cast: Vec<CastLine>,
    sheets: StartingSheets,
    found: Dials,
}

impl<'a> Finder<'a> {
    fn all_names(&self) -> Vec<String> {
        let outline = &self.baseline.outline;
        let mut names: Vec<String> = outline
            .settings
            .iter()
            .map(|setting| setting.name.clone())
            .collect();
        let stats = outline.fields.iter().filter(|field| field.is_stat);
        names.extend(
            stats
                .clone()
                .filter(|stat| stat.shared)
                .map(|stat| stat.name.clone()),
        );
        for owner in self.owners() {
            let own = stats.clone().filter(|stat| !stat.shared);
            names.extend(own.map(|stat| format!("{owner}{}", stat.name)));
        }
        let counted = self
            .cast
            .iter()
            .filter(|line| self.baseline.is_count(&line.name));
        names.extend(counted.map(|line| line.name.clone()));
        names
    }

    /// What goes before a stat's name, for each line and each side. A side that is all one line is
    /// listed once: as the side if the line makes several characters, and else as its character.
    fn owners(&self) -> Vec<String> {
        if let [only] = &self.cast[..]
            && !only.has_count
        {
            return vec![String::new()];
        }
        let mut owners = vec![];
        for lines in self.cast.chunk_by(|a, b| a.side == b.side) {
            match (lines, &lines[0].side) {
                ([only], Some(side)) if only.has_count => owners.push(side),
                ([_, _, ..], Some(side)) => owners.extend(
                    [side]
                        .into_iter()
                        .chain(lines.iter().map(|line| &line.name)),
                ),
                _ => owners.extend(lines.iter().map(|line| &line.name)),
            }
        }
        owners
            .into_iter()
            .map(|owner| format!("{owner}."))
            .collect()
    }

    /// Gives whether anything has this name.
    fn add(&mut self, name: &str) -> bool {
        let outline = &self.baseline.outline;
        let is_named = |own: &str| fold(own) == fold(name);
        let dial = if let Some(setting) = outline.settings.iter().find(|own| is_named(&own.name)) {
            dial_of_setting(setting)
        } else if let Some(line) = self
            .cast
            .iter()
            .find(|line| is_named(&line.name) && self.baseline.is_count(name))
        {
            Some(self.dial_of_count(line))
        } else if let Some((lines, stat)) = self.lines_and_stat(name) {
            self.dial_of_stat(name, &lines, stat)
        } else {
            return false;
        };
        match dial {
            Some(dial) => self.found.dials.push(dial),
            None => self.found.left_out.push(name.into()),
        }
        true
    }

    fn dial_of_count(&self, line: &CastLine) -> Dial {
        let count = self.sheets.count(line) as i64;
        Dial::new(line.name.clone(), Some(count.into()), |direction| {
            let count = Some(count + direction.sign()).filter(|count| *count >= 1)?;
            let change = Variation::Count {
                name: line.name.clone(),
                value: count.to_string(),
            };
            Some(Turn {
                value: Some(count.into()),
                variations: vec![change],
            })
        })
    }

    fn lines_and_stat(&self, name: &str) -> Option<(Vec<&CastLine>, &'a FieldOutline)> {
        let (owner, stat) = match name.rsplit_once('.') {
            Some((owner, stat)) => (Some(fold(owner)), stat),
            None => (None, name),
        };
        let stat = self
            .baseline
            .outline
            .fields
            .iter()
            .find(|field| fold(&field.name) == fold(stat))?;
        let is_meant = |line: &&CastLine| {
            let mut names = [&line.name].into_iter().chain(&line.side);
            owner
                .as_ref()
                .is_none_or(|owner| names.any(|own| fold(own) == *owner))
        };
        let lines: Vec<&CastLine> = self.cast.iter().filter(is_meant).collect();
        (!lines.is_empty()).then_some((lines, stat))
    }

    /// Each line moves one step from its own value. A line that is at an end stays there.
    fn dial_of_stat(&self, name: &str, lines: &[&CastLine], stat: &FieldOutline) -> Option<Dial> {
        if stat.shared || !has_steps(&stat.kind) {
            return None;
        }
        let starts: Vec<Start> = lines
            .iter()
            .map(|line| self.start_of(line, stat))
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
            for (line, start) in lines.iter().zip(&starts) {
                if let Some(value) = start.moved(&stat.kind, direction) {
                    let owner = if line.name.is_empty() {
                        String::new()
                    } else {
                        format!("{}.", line.name)
                    };
                    variations.push(Variation::Stat {
                        name: owner + &stat.name,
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

    fn start_of(&self, line: &CastLine, stat: &FieldOutline) -> Option<Start> {
        let given_as = |name: &str| line.given.iter().find(|(own, _)| fold(own) == fold(name));
        let given = given_as(&stat.name).or_else(|| given_as(stat.family.as_ref()?));
        match (&self.sheets.values(line, &stat.name)[..], given) {
            ([value], _) => Some(Start::Fixed(value.clone())),
            ([Value::Number(_), ..], Some((_, words))) => Some(Start::Rolled(words.clone())),
            _ => None,
        }
    }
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
    Rolled(String),
}

impl Start {
    /// The words for one step on. `None` past an end.
    fn moved(&self, kind: &Kind, direction: Direction) -> Option<String> {
        match self {
            Self::Fixed(value) => Some(written(&step(value, kind, direction)?)),
            Self::Rolled(words) => Some(format!("({words}) + {}", direction.sign())),
        }
    }
}
