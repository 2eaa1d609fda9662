//! An ordinary event for each of the four games, through handles. The benchmark times them, and a
//! test counts their allocations.

use harm_engine::{Call, CharacterId, Error, Game, Outcome, Ruleset};

/// What is played in one game.
pub struct Workload {
    /// The name of its bundled ruleset.
    pub system: &'static str,
    pub rules: Ruleset,
    /// The event that is measured.
    pub blow: Call,
    /// What undoes the blow, so that play can go on for ever. With none, a night's rest does.
    remedy: Option<Call>,
    /// Leaves a character as hurt as one is likely to be while still in play.
    wounds: Vec<Call>,
}

pub fn all() -> Result<Vec<Workload>, Error> {
    Ok(vec![keepers()?, fortuna()?, kodranni()?, malandros()?])
}

fn keepers() -> Result<Workload, Error> {
    let system = "keepers";
    let rules = Ruleset::bundled(system)?;
    let harm = |level: &str, name: &str| {
        Call::new(&rules, "harm")?
            .with("level", level)?
            .with("name", name)?
            .with("area", "body")
    };
    Ok(Workload {
        system,
        blow: harm("lesser", "Bruised")?,
        remedy: Some(Call::new(&rules, "tend")?.with("name", "Bruised")?),
        wounds: vec![
            harm("lesser", "Winded")?,
            harm("standard", "Deep cut")?,
            harm("great", "Broken leg")?,
        ],
        rules,
    })
}

fn fortuna() -> Result<Workload, Error> {
    let system = "fortuna";
    let rules = Ruleset::bundled(system)?;
    let harm = |amount: i32| Call::new(&rules, "harm")?.with("amount", amount);
    let afflict = |name: &str| {
        Call::new(&rules, "afflict")?
            .with("name", name)?
            .with("stat", "might")
    };
    Ok(Workload {
        system,
        blow: harm(1)?,
        remedy: None,
        wounds: vec![harm(3)?, afflict("Nausea")?, afflict("Limp")?],
        rules,
    })
}

fn kodranni() -> Result<Workload, Error> {
    let system = "kodranni";
    let rules = Ruleset::bundled(system)?;
    let opposed = Call::new(&rules, "opposed")?
        .with("track", "bleeding")?
        .with("margin", 1)?;
    let omen = Call::new(&rules, "load_omen")?
        .with("face", 3)?
        .with("track", "fever")?;
    Ok(Workload {
        system,
        blow: opposed.clone(),
        remedy: Some(Call::new(&rules, "short_rest")?.with("track", "bleeding")?),
        wounds: vec![opposed, omen],
        rules,
    })
}

fn malandros() -> Result<Workload, Error> {
    let system = "malandros";
    let rules = Ruleset::bundled(system)?;
    let suffer = Call::new(&rules, "suffer")?
        .with("amount", 1)?
        .with("lethal", false)?;
    Ok(Workload {
        system,
        blow: suffer.clone(),
        remedy: Some(Call::new(&rules, "heal")?.with("amount", 4)?),
        wounds: vec![suffer],
        rules,
    })
}

impl Workload {
    /// Undoes one blow to everyone.
    pub fn recover(&self, game: &mut Game, everyone: &[CharacterId]) {
        match &self.remedy {
            Some(remedy) => apply(game, everyone, remedy),
            None => assert!(matches!(game.wait("8h"), Ok(Outcome::Done(_)))),
        }
    }

    /// A game of this many characters, which never stops to ask.
    pub fn crowd(&self, size: usize) -> Result<Game, Error> {
        let mut game = Game::new(&self.rules, 1);
        game.set_asking_choices(false);
        for number in 0..size {
            game.add_character(&format!("Extra {number}"), &[])?;
        }
        Ok(game)
    }

    pub fn wounded_crowd(&self, size: usize) -> Result<Game, Error> {
        let mut game = self.crowd(size)?;
        let everyone = everyone(&game);
        for wound in &self.wounds {
            apply(&mut game, &everyone, wound);
        }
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
