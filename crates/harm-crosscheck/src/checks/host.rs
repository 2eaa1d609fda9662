//! A host's calls, traced and untraced.
//!
//! An untraced event runs code that is optimised and then kept for the next call. No scenario does
//! that, so it has a check of its own. A call that is not done must also leave every sheet as it
//! was.

use harm_engine::{Error, Game, Outcome, PlayedBy, Sheet, machine::Generator};

use super::{
    host_actions::{Action, random_action},
    ranges,
    subject::Subject,
    verdict::{Checked, Unmet, ran_out_of_steps, same},
};

/// How many actions each case is given.
const ACTIONS: usize = 8;
/// The sides, and the characters with the side of each. A case has as many as its scenario does.
const SIDES: [(&str, PlayedBy); 2] = [("party", PlayedBy::Players), ("foes", PlayedBy::Gm)];
const CAST: [(&str, &str); 4] = [
    ("ana", "party"),
    ("bo", "foes"),
    ("cy", "party"),
    ("di", "foes"),
];

/// How an action came out.
#[derive(Debug, PartialEq)]
enum Ending {
    /// With these results.
    Done(String),
    /// For this reason.
    Undone(String),
}

pub(super) fn check(subject: &Subject<'_>) -> Checked {
    // A bound or a watching rule may meet an error on a new sheet, which `Play` compares.
    let Ok(mut untraced) = new_game(subject) else {
        return Ok(());
    };
    let mut traced = untraced.clone();
    traced.set_tracing(true);

    let outline = subject.scenario.ruleset().outline();
    let mut dice = Generator::new(subject.seed);
    let mut sheets_before = sheets(&traced)?;
    for _ in 0..ACTIONS {
        let action = random_action(&traced, &outline.events, &mut dice)?;
        let wanted = perform(&mut traced, &action);
        // Tracing takes steps of its own, so it meets their limit first.
        if matches!(&wanted, Ending::Undone(why) if ran_out_of_steps(why)) {
            return Err(Unmet::TooLarge);
        }
        let found = perform(&mut untraced, &action);
        same("the untraced outcome", &found, &wanted)?;

        let sheets_after = sheets(&traced)?;
        same("the untraced sheets", &sheets(&untraced)?, &sheets_after)?;
        if let Ending::Undone(why) = wanted {
            let what = format!("after `{why}`, each sheet");
            same(&what, &sheets_after, &sheets_before)?;
        }
        sheets_after.iter().try_for_each(ranges::check)?;
        sheets_before = sheets_after;
    }
    Ok(())
}

fn new_game(subject: &Subject<'_>) -> Result<Game, Error> {
    let mut game = Game::new(subject.scenario.ruleset(), subject.seed);
    game.set_asking_choices(false);
    for (side, played_by) in SIDES {
        game.add_side(side, played_by)?;
    }
    let count = subject.scenario.script().roster.count();
    for (name, side) in CAST.into_iter().take(count) {
        game.add_character_to(side, name, &[])?;
    }
    Ok(game)
}

/// Every character's, and then the table's.
fn sheets(game: &Game) -> Result<Vec<Sheet>, Error> {
    let characters = game.characters().map(|(who, _)| game.sheet(who));
    characters.chain(game.shared().map(Ok)).collect()
}

fn perform(game: &mut Game, action: &Action) -> Ending {
    let edited = |()| Ending::Done(String::new());
    let ending = match action {
        Action::Event(who, call) => game.apply(*who, call).map(ending_of),
        Action::Wait(length) => game.wait(*length).map(ending_of),
        Action::Set(who, name, value) => game.set(*who, &[(name, value.clone())]).map(edited),
        Action::SetShared(name, value) => game.set_shared(&[(name, value.clone())]).map(edited),
        Action::Reset(who) => game.reset(*who).map(edited),
        Action::Remove(who) => game.remove_character(*who).map(edited),
        Action::Add(name) => game.add_character(name, &[]).map(drop).map(edited),
    };
    ending.unwrap_or_else(|error| Ending::Undone(format!("an error: {error}")))
}

fn ending_of(outcome: Outcome<'_>) -> Ending {
    match outcome {
        Outcome::Done(report) => Ending::Done(format!("{:?}", report.results())),
        Outcome::Refused(reason) => Ending::Undone(format!("refused: {reason}")),
        Outcome::Asked(question) => Ending::Undone(format!("asked {}", question.name)),
    }
}
