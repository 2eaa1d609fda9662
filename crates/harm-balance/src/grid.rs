//! Which settings and stats to vary, and over which values.

use std::{fmt, ops::RangeInclusive};

use harm_engine::{Named, Value, internals::fold};

const MOST_AXES: usize = 2;
const MOST_AXES_TO_TUNE: usize = 6;
const MOST_POINTS: usize = MOST_VALUES * MOST_VALUES;
const MOST_VALUES: usize = 200;

/// A setting or a stat, and the values to try for it.
///
/// A stat is set for every character, or for one character or one side if it is named as `ana.armor`
/// or `goblins.ac`. The name on a `characters` line stands for its count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    name: String,
    values: Vec<Value>,
}

impl Axis {
    /// An axis of 1 to 200 values.
    pub fn new(
        name: impl Into<String>,
        values: impl IntoIterator<Item = impl Into<Value>>,
    ) -> Result<Self, GridError> {
        let values = values.into_iter().map(Into::into);
        let values: Vec<Value> = values.take(MOST_VALUES + 1).collect();
        if values.is_empty() {
            return Err(GridError::MissingValue);
        }
        if values.len() > MOST_VALUES {
            return Err(GridError::TooManyValues);
        }
        Ok(Self {
            name: name.into(),
            values,
        })
    }

    /// An axis whose values are spelt as people type them: `1..4`, ends included, or `a,b,c`.
    pub fn parse(name: impl Into<String>, listed: &str) -> Result<Self, GridError> {
        let mut values = vec![];
        for item in listed.split(',').map(str::trim) {
            if item.is_empty() {
                return Err(GridError::MissingValue);
            }
            if item.contains("..") {
                let range = parse_range(item).ok_or_else(|| GridError::NotARange(item.into()))?;
                values.extend(range.take(MOST_VALUES + 1).map(Value::Number));
            } else {
                values.push(parse_value(item));
            }
            // One too many is enough for the error, and a long list of ranges stays small.
            values.truncate(MOST_VALUES + 1);
        }
        Self::new(name, values)
    }

    /// The setting or stat, as it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its values, in order.
    pub fn values(&self) -> &[Value] {
        &self.values
    }
}

fn parse_range(text: &str) -> Option<RangeInclusive<i64>> {
    let (low, high) = text.split_once("..")?;
    let low = low.trim().parse().ok()?;
    let high = high.trim_start_matches('=').trim().parse().ok()?;
    (low <= high).then_some(low..=high)
}

fn parse_value(text: &str) -> Value {
    if let Ok(number) = text.parse() {
        Value::Number(number)
    } else if let Ok(flag) = text.parse() {
        Value::Flag(flag)
    } else {
        Value::Text(text.into())
    }
}

/// Every combination of the values of some axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid {
    axes: Vec<Axis>,
}

impl Grid {
    /// A grid of one or two axes, each with a name of its own.
    pub fn new(axes: impl IntoIterator<Item = Axis>) -> Result<Self, GridError> {
        let axes: Vec<Axis> = axes.into_iter().collect();
        if !(1..=MOST_AXES).contains(&axes.len()) {
            return Err(GridError::AxisCount);
        }
        Self::of_distinct(axes)
    }

    /// A grid for [`tune`](crate::tune()), which may have up to six axes, and 40,000 points.
    pub fn to_tune(axes: impl IntoIterator<Item = Axis>) -> Result<Self, GridError> {
        let axes: Vec<Axis> = axes.into_iter().collect();
        if !(1..=MOST_AXES_TO_TUNE).contains(&axes.len()) {
            return Err(GridError::AxisCountToTune);
        }
        let points = axes.iter().map(|axis| axis.values.len() as u64).product();
        if points > MOST_POINTS as u64 {
            return Err(GridError::TooManyPoints(points));
        }
        Self::of_distinct(axes)
    }

    fn of_distinct(axes: Vec<Axis>) -> Result<Self, GridError> {
        for (index, axis) in axes.iter().enumerate() {
            let mut later = axes[index + 1..].iter();
            if later.any(|other| fold(&other.name) == fold(&axis.name)) {
                return Err(GridError::RepeatedName(axis.name.clone()));
            }
        }
        Ok(Self { axes })
    }

    /// Its axes, in order.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// Each combination. The last axis moves fastest.
    pub(crate) fn points(&self) -> Vec<Named> {
        let mut points = vec![vec![]];
        for axis in &self.axes {
            let mut longer_points = vec![];
            for point in &points {
                for value in &axis.values {
                    let mut longer = point.clone();
                    longer.push((axis.name.clone(), value.clone()));
                    longer_points.push(longer);
                }
            }
            points = longer_points;
        }
        points.into_iter().map(Named::from_iter).collect()
    }
}

/// Why an [`Axis`] or a [`Grid`] cannot be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GridError {
    /// An axis has no values, or its list has a gap.
    MissingValue,
    /// An axis has more values than the limit.
    TooManyValues,
    /// This text holds `..`, and is not two whole numbers in order.
    NotARange(String),
    /// There are no axes, or too many.
    AxisCount,
    /// Two axes have this name.
    RepeatedName(String),
    /// There are no axes to tune, or too many.
    AxisCountToTune,
    /// The axes make this many points, which is more than the limit.
    TooManyPoints(u64),
}

impl fmt::Display for GridError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::MissingValue => write!(
                f,
                "a value is missing: write a range such as `1..4`, or a list such as `a,b,c`"
            ),
            Self::TooManyValues => {
                write!(
                    f,
                    "the limit is {MOST_VALUES} values for each name: narrow the range, or list some, as in `10,20,50`"
                )
            }
            Self::NotARange(text) => write!(
                f,
                "`{text}` is not a range: write two whole numbers, the lower first, as in `1..4`"
            ),
            Self::AxisCount => write!(f, "a sweep varies one or two settings or stats"),
            Self::AxisCountToTune => write!(
                f,
                "tuning varies from one to {MOST_AXES_TO_TUNE} settings or stats"
            ),
            Self::TooManyPoints(points) => write!(
                f,
                "those values make {points} combinations, and the limit is {MOST_POINTS}: narrow a range, or vary fewer things"
            ),
            Self::RepeatedName(name) => {
                write!(f, "`{name}` is swept twice: give all its values at once")
            }
        }
    }
}

impl std::error::Error for GridError {}
