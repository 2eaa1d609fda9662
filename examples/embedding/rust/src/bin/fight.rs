//! Plays a few events, saves while a question is waiting, and answers it after resuming.

use harm_engine::{Asking, Call, Error, Game, Outcome, Ruleset, Save, Source};

fn main() -> Result<(), Error> {
    let rules = Ruleset::bundled("keepers")?;
    let mut game = Game::new(&rules, 7);
    game.set_tracing(true);
    let ada = game.add_character("Ada", &[("stress", 2.into())])?;

    let deep_cut = Call::new(&rules, "harm")?
        .with("level", "standard")?
        .with("name", "Deep cut")?
        .with("area", "body")?;
    show(game.apply(ada, &deep_cut)?);

    let tend = Call::new(&rules, "tend")?.with("name", "Deep cut")?;
    show(game.apply(ada, &tend)?);

    let impaled = Call::new(&rules, "harm")?
        .with("level", "extreme")?
        .with("name", "Impaled")?
        .with("area", "body")?;
    show(game.apply(ada, &impaled)?);

    // This text is all that another process would need, tomorrow.
    let text = game.save().to_string();

    let save = Save::read(&Source::new("fight.json", text))?;
    let (mut game, misfits) = Game::resume(&rules, &save)?;
    for misfit in misfits {
        eprintln!("{misfit}");
    }
    show(game.answer("resist")?);

    let ada = game.character("Ada")?;
    println!("harms: {}", game.value(ada, "count(harms)")?);
    Ok(())
}

fn show(outcome: Outcome<'_>) {
    match outcome {
        Outcome::Done(report) => {
            for step in report.trace() {
                println!("{}", step.text);
            }
        }
        Outcome::Refused(reason) => println!("refused: {reason}"),
        Outcome::Asked(question) => {
            println!("asked: {}", question.name);
            if let Asking::Choice { options, .. } = &question.asking {
                for option in options {
                    println!("- {}", option.value);
                }
            }
        }
    }
}
