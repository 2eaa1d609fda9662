//! A scenario, played once.

use harm_dsl::{
    Error, Part, Ruleset, Scenario,
    ir::{ABSENT, Script},
};
use serde::Serialize;

use crate::{
    action::ScriptPlayer,
    character::Holder,
    driver::{Driver, Guide, Unfinished},
    machine::Generator,
    named::Named,
    options::PlayOptions,
    sheet::Sheet,
    state::{Sheets, State},
    trace::{ReachedParts, Step},
};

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
    /// The shared things at that same moment, if the ruleset has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<Sheet>,
    /// Each measure at the end, but for those whose `given` does not hold.
    pub measures: Named,
    /// What stopped it early: a check that failed, a refusal, or a line that could not be played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip)]
    rules: Ruleset,
    #[serde(skip)]
    reached: ReachedParts,
}

impl Playthrough {
    /// Plays a scenario, and explains each step.
    pub fn new(scenario: &Scenario, seed: u64) -> Self {
        Self::play(scenario, seed, PlayOptions::SILENT.traced(), None)
    }

    /// Plays a scenario just the same, and keeps no steps.
    pub fn untraced(scenario: &Scenario, seed: u64) -> Self {
        Self::play(scenario, seed, PlayOptions::SILENT, None)
    }

    /// The parts of the ruleset that its steps reached.
    pub fn reached(&self) -> Vec<Part> {
        self.rules.parts_where(|part| self.reached.contains(part))
    }

    fn play(
        scenario: &Scenario,
        seed: u64,
        options: PlayOptions,
        guide: Option<Guide<'_>>,
    ) -> Self {
        let rules = scenario.ruleset();
        let program = rules.program();
        let mut state = State::new(program, Generator::new(seed));
        let mut driver = Driver::new(program, options, &[]);
        driver.guide = guide;

        let (measures, error) = match play_and_measure(scenario.script(), &mut driver, &mut state) {
            Ok(measures) => (measures, None),
            Err(unfinished) => (Named::default(), Some(unfinished.into_error())),
        };
        let sheet = |holder| Sheet::of(program, Sheets::of(&state), holder);
        let characters = state
            .character_ids()
            .map(Holder::Character)
            .map(sheet)
            .collect();
        let reached = driver.reached().clone();

        Self {
            ruleset: rules.name().into(),
            seed,
            steps: driver.into_trace(),
            characters,
            shared: program.table.as_ref().map(|_| sheet(Holder::Table)),
            measures,
            error,
            rules: rules.clone(),
            reached,
        }
    }
}

/// Plays a scenario with the result of each roll, pick and choice given, and explains each step.
pub fn play_along(scenario: &Scenario, results: &[Vec<i64>]) -> Playthrough {
    Playthrough::play(
        scenario,
        0,
        PlayOptions::SILENT.traced(),
        Some(Guide::new(results)),
    )
}

/// Plays a script to its end, and then reads its measures.
fn play_and_measure(
    script: &Script,
    driver: &mut Driver,
    state: &mut State,
) -> Result<Named, Unfinished> {
    let mut player = ScriptPlayer::new(script);
    player.play_all(driver, state)?;

    let mut measures = vec![];
    for measure in &script.measures {
        let raw = player.play(&measure.value, driver, state)?;
        if measure.is_conditional() && raw == ABSENT {
            continue;
        }
        let spell = |key| {
            let mut sheets = state.characters.iter().chain([&state.table]);
            let on_a_sheet = sheets.find_map(|sheet| sheet.spellings.get(key));
            on_a_sheet
                .or_else(|| script.texts.get(&key).cloned())
                .or_else(|| state.spelling(key))
        };
        let value = driver.program.decode(measure.ty, raw, &spell);
        measures.push((measure.name.clone(), value));
    }
    Ok(Named::from_iter(measures))
}
