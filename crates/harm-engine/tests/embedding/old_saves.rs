//! Every release opens the saves of every earlier format. See `tests/saves/README.md`.

use std::fs;

use harm_engine::{Game, Ruleset, Save, Source};

use crate::{caravan, done};

#[test]
fn each_kept_save_opens_and_plays_on() {
    let mut count = 0;
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/saves/format-1");
    for file in fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        println!("{}", path.display());
        let text = fs::read_to_string(&path).unwrap();
        let save = Save::read(&Source::new(path.to_string_lossy(), text)).unwrap();
        let rules = match save.note("bundled") {
            Some(name) => Ruleset::bundled(name).unwrap(),
            None => caravan(&[]),
        };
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
