//! Plays a few events, saves while a question is waiting, and answers it after resuming.

use harm_engine::{Asking, Call, Error, Game, Outcome, Ruleset, Save, Source};

fn main() -> Result<(), Error> {
    let rules = Ruleset::bundled("keepers")?;
    let mut game = Game::new(&rules, 7);
    game.set_tracing(true);
    let ada = game.add_character("Ada", &[("stress", 2.into())])?;

    let harm = Call::new(&rules, "harm")?.with("area", "body")?;
    show(
        game.apply(
            ada,
            &harm
                .clone()
                .with("level", "standard")?
                .with("name", "Deep cut")?,
        )?,
    );
    show(game.apply(ada, &Call::new(&rules, "tend")?.with("name", "Deep cut")?)?);
    show(game.apply(
        ada,
        &harm.with("level", "extreme")?.with("name", "Impaled")?,
    )?);

    // This text is all that another process would need, tomorrow.
    let text = game.save().to_string();

    let (mut game, misfits) = Game::resume(&rules, &Save::read(&Source::new("fight.json", text))?)?;
    misfits.iter().for_each(|misfit| eprintln!("{misfit}"));
    show(game.answer("resist")?);
    println!(
        "harms: {}",
        game.value(game.character("Ada")?, "count(harms)")?
    );
    Ok(())
}

fn show(outcome: Outcome<'_>) {
    match outcome {
        Outcome::Done(report) => report
            .trace()
            .iter()
            .for_each(|step| println!("{}", step.text)),
        Outcome::Refused(reason) => println!("refused: {reason}"),
        Outcome::Asked(question) => {
            println!("asked: {}", question.name);
            if let Asking::Choice { options, .. } = &question.asking {
                options
                    .iter()
                    .for_each(|option| println!("- {}", option.value));
            }
        }
    }
}
