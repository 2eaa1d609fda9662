//! An ordinary event for each of the four games, through handles. The benchmark times them, and a
//! test counts their allocations.

use harm_engine::{Call, CharacterId, Error, Game, Outcome, Ruleset, Value};

/// An event and its arguments.
type Event = (&'static str, Vec<(&'static str, Value)>);

pub struct Workload {
    pub system: &'static str,
    pub rules: Ruleset,
    pub blow: Call,
    /// What undoes the blow, so that play can go on for ever. With none, a night's rest does.
    remedy: Option<Call>,
    /// Leaves a character as hurt as one is likely to be while still in play.
    wounds: Vec<Call>,
}

pub fn all() -> Result<Vec<Workload>, Error> {
    let harm = |level: &str, name: &str| {
        (
            "harm",
            vec![
                ("level", level.into()),
                ("name", name.into()),
                ("area", "body".into()),
            ],
        )
    };
    let afflict = |name: &str| {
        (
            "afflict",
            vec![("name", name.into()), ("stat", "might".into())],
        )
    };
    let blow = |amount: i32| ("harm", vec![("amount", amount.into())]);
    let opposed = || {
        (
            "opposed",
            vec![("track", "bleeding".into()), ("margin", 1.into())],
        )
    };
    let omen = (
        "load_omen",
        vec![("face", 3.into()), ("track", "fever".into())],
    );
    let suffer = || {
        (
            "suffer",
            vec![("amount", 1.into()), ("lethal", false.into())],
        )
    };
    Ok(vec![
        Workload::new(
            "keepers",
            harm("lesser", "Bruised"),
            Some(("tend", vec![("name", "Bruised".into())])),
            vec![
                harm("lesser", "Winded"),
                harm("standard", "Deep cut"),
                harm("great", "Broken leg"),
            ],
        )?,
        Workload::new(
            "fortuna",
            blow(1),
            None,
            vec![blow(3), afflict("Nausea"), afflict("Limp")],
        )?,
        Workload::new(
            "kodranni",
            opposed(),
            Some(("short_rest", vec![("track", "bleeding".into())])),
            vec![opposed(), omen],
        )?,
        Workload::new(
            "malandros",
            suffer(),
            Some(("heal", vec![("amount", 4.into())])),
            vec![suffer()],
        )?,
    ])
}

impl Workload {
    fn new(
        system: &'static str,
        blow: Event,
        remedy: Option<Event>,
        wounds: Vec<Event>,
    ) -> Result<Self, Error> {
        let rules = Ruleset::bundled(system)?;
        let call = |(event, arguments): Event| {
            arguments
                .into_iter()
                .try_fold(Call::new(&rules, event)?, |call, (name, value)| {
                    call.with(name, value)
                })
        };
        let (blow, remedy) = (call(blow)?, remedy.map(call).transpose()?);
        let wounds = wounds.into_iter().map(call).collect::<Result<_, _>>()?;
        Ok(Self {
            system,
            rules,
            blow,
            remedy,
            wounds,
        })
    }

    pub fn recover(&self, game: &mut Game, everyone: &[CharacterId]) {
        match &self.remedy {
            Some(remedy) => apply(game, everyone, remedy),
            None => assert!(matches!(game.wait("8h"), Ok(Outcome::Done(_)))),
        }
    }

    /// A game that never stops to ask.
    pub fn crowd(&self, size: usize) -> Result<Game, Error> {
        let mut game = Game::new(&self.rules, 1);
        game.set_asking_choices(false);
        (0..size).try_for_each(|at| game.add_character(&format!("Extra {at}"), &[]).map(drop))?;
        Ok(game)
    }

    pub fn wounded_crowd(&self, size: usize) -> Result<Game, Error> {
        let mut game = self.crowd(size)?;
        let everyone = everyone(&game);
        self.wounds
            .iter()
            .for_each(|call| apply(&mut game, &everyone, call));
        Ok(game)
    }
}

pub fn everyone(game: &Game) -> Vec<CharacterId> {
    game.characters().map(|(who, _)| who).collect()
}

/// A refusal would be quicker than real work, so each must be done.
pub fn apply(game: &mut Game, everyone: &[CharacterId], call: &Call) {
    for who in everyone {
        let outcome = game.apply(*who, call);
        assert!(matches!(outcome, Ok(Outcome::Done(_))), "{outcome:?}");
    }
}
