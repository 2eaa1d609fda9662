//! Every release opens the saves of every earlier format. See `tests/saves/README.md`.

use std::fs;

use harm_engine::{Game, Ruleset, Save, Source};

use crate::{caravan, done};

#[test]
fn each_kept_save_opens_and_plays_on() {
    let mut count = 0;
    for file in fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../tests/saves/format-1"
    ))
    .unwrap()
    {
        let path = file.unwrap().path();
        println!("{}", path.display());
        let save = Save::read(&Source::new(
            path.to_string_lossy(),
            fs::read_to_string(&path).unwrap(),
        ))
        .unwrap();
        let rules = save
            .note("bundled")
            .map_or_else(|| caravan(&[]), |name| Ruleset::bundled(name).unwrap());
        let (mut game, misfits) = Game::resume(&rules, &save).unwrap();
        assert!(misfits.is_empty(), "{misfits:?}");
        if let Some(answer) = save.note("answer") {
            done(game.answer(answer));
        }
        done(game.play(save.note("then").unwrap()));
        count += 1;
    }
    assert!(count > 0);
}
