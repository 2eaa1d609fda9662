//! A scenario, played once.

use harm_dsl::{Error, Part, Ruleset, Scenario};
use serde::Serialize;

use crate::{Game, Named, Sheet, Step, game::Manner, sitting::Sitting};

/// One playing of a scenario. As JSON, it is what `harm run --json` prints.
///
/// Rolls that the scenario does not answer are rolled from the seed, and choices that it does not
/// answer take their first option.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Playthrough {
    /// The game's name.
    pub ruleset: String,
    /// The seed of its dice.
    pub seed: u64,
    /// Every step, up to any error.
    pub steps: Vec<Step>,
    /// Each character at the end, or before the line or block that met an error.
    pub characters: Vec<Sheet>,
    /// Each measure at the end.
    pub measures: Named,
    /// What stopped it early: a check that failed, a refusal, or a line that could not be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip)]
    rules: Ruleset,
    #[serde(skip)]
    reached: Vec<bool>,
}

impl Playthrough {
    /// Plays a scenario, and explains each step.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self::play(scenario, seed, true)
    }

    /// Plays a scenario just the same, and keeps no steps.
    pub fn untraced(scenario: &Scenario, seed: u64) -> Self {
        Self::play(scenario, seed, false)
    }

    /// The parts of the ruleset that its steps reached.
    pub fn reached(&self) -> Vec<Part> {
        self.rules
            .parts_where(|part| self.reached.get(part) == Some(&true))
    }

    fn play(scenario: &Scenario, seed: u64, traces: bool) -> Self {
        let (rules, script) = (scenario.ruleset(), scenario.script());
        let (program, mut state) = (rules.program(), Game::new(rules, seed).state);
        let mut sitting = Sitting::new(
            program,
            Manner {
                traces,
                asks_rolls: false,
                asks_choices: false,
            },
            traces,
            &[],
        );
        let played = script
            .statements
            .iter()
            .try_for_each(|statement| sitting.statement(script, statement, &mut state).map(drop));
        let measure = |measure: &harm_dsl::ir::Measure| {
            let raw = sitting.statement(script, &measure.value, &mut state)?;
            let spell = |key| {
                state
                    .characters
                    .iter()
                    .find_map(|character| character.spellings.get(key))
                    .or_else(|| script.texts.get(&key).cloned())
            };
            Ok((
                measure.name.clone(),
                program.decode(measure.ty, raw, &spell),
            ))
        };
        let (measures, error) =
            match played.and_then(|()| script.measures.iter().map(measure).collect()) {
                Ok(measures) => (measures, None),
                Err(halt) => (Named::default(), Some(halt.into_error())),
            };
        let characters = state
            .scope
            .characters
            .iter()
            .zip(&state.characters)
            .map(|(name, character)| Sheet::of(program, name, character))
            .collect();
        let reached = std::mem::take(&mut sitting.recorder.reached);
        Self {
            ruleset: rules.name().into(),
            seed,
            steps: sitting.into_steps(),
            characters,
            measures,
            error,
            rules: rules.clone(),
            reached,
        }
    }
}
