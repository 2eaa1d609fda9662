//! Characters that some programs take for line ends, in names and at the ends of lines.

use harm_engine::{Game, LoadOptions, Save, Scenario, Source};

use crate::{caravan, open};

const SEPARATORS: [char; 3] = ['\u{2028}', '\u{2029}', '\u{85}'];

fn game_with(name: &str) -> Game {
    let mut game = Game::new(&caravan(&[]), 7);
    game.add_character(name, &[]).unwrap();
    game
}

#[test]
fn a_name_comes_back_from_a_save_whatever_it_holds() {
    for odd in SEPARATORS
        .into_iter()
        .chain(['\r', '\n', '\u{b}', '\u{c}', '\0', '\u{feff}', '\u{fffd}'])
    {
        let name = format!("Ada{odd}Lane");
        let text = game_with(&name).save().to_string();
        assert!(!text.contains(SEPARATORS), "{odd:?}");
        let (game, misfits) = open(&caravan(&[]), &text).unwrap();
        assert_eq!(
            game.characters().map(|(_, name)| name).collect::<Vec<_>>(),
            [&name]
        );
        assert!(misfits.is_empty(), "{misfits:?}");
    }
}

/// Release 1 wrote them bare, as serde_json does.
#[test]
fn a_save_that_holds_them_bare_opens() {
    let save = game_with("a\u{2028}b\u{2029}c\u{85}d")
        .save()
        .with_note("by", "\u{2029}\u{2028}");
    let bare = serde_json::to_string_pretty(&save).unwrap();
    assert!(bare.contains("a\u{2028}b\u{2029}c\u{85}d"));
    for text in [bare.clone(), bare.replace('\n', "\r\n")] {
        assert_eq!(Save::read(&Source::new("game.json", text)).unwrap(), save);
    }
}

#[test]
fn a_save_whose_lines_end_with_them_opens() {
    let save = game_with("Ada").save();
    let text = save.to_string().replace('\n', "\u{2028}");
    assert_eq!(Save::read(&Source::new("game.json", text)).unwrap(), save);
}

#[test]
fn damage_after_one_is_placed_as_an_editor_counts() {
    let text = "{\"format\": 1,\n\"ruleset\": \"a\u{2028}b\" ?}";
    let error = Save::read(&Source::new("game.json", text)).unwrap_err();
    assert_eq!(
        error.problems()[0].at.as_ref().unwrap().to_string(),
        "game.json:2:18"
    );
}

#[test]
fn one_ends_a_line_of_a_scenario_and_is_placed_as_a_character() {
    for separator in ['\u{2028}', '\u{2029}'] {
        let text = format!("use fortuna # rules{separator}harm clok\nharm amout");
        let error = Scenario::load(Source::new("s", text), &LoadOptions::new()).unwrap_err();
        let places = error
            .problems()
            .iter()
            .map(|problem| problem.at.as_ref().unwrap().to_string());
        assert_eq!(places.collect::<Vec<_>>(), ["s:1:26", "s:2:6"]);
    }
}
