//! Taking back work on several sheets, and saying what it changed.

use harm_engine::{
    Game,
    internals::{self, Undo, name_of, undoable},
};

use super::{after, id};
use crate::{done, saves::reopened};

#[track_caller]
fn played(game: &mut Game, lines: &str) -> Undo {
    undoable(game, |game| _ = done(game.play(lines))).1
}

#[test]
fn work_says_whom_it_changed_and_who_left() {
    let mut game = after("");
    let mut changes = |lines| {
        let work = played(&mut game, lines);
        let changed = work.changed_characters(&game).into_iter();
        let changed = Vec::from_iter(changed.map(|who| name_of(&game, who)));
        let left = Vec::from_iter(
            work.removed_characters(&game)
                .map(|who| name_of(&game, who)),
        );
        format!("{changed:?} {left:?} {}", work.has_changed_table(&game))
    };
    assert_eq!(changes("Ana: drain rat2 1"), r#"["rat2"] [] false"#);
    assert_eq!(changes("Ana: blast 2"), r#"["rat1", "rat2"] [] true"#);
    assert_eq!(
        changes("leave Ana; character Cy"),
        r#"["Bo", "Cy"] ["Ana"] false"#
    );
    assert_eq!(changes("character Di; leave Di"), "[] [] false");
}

#[test]
fn one_who_left_comes_back_with_their_id_and_all_that_held_them() {
    let mut game = after("Ana: rally; let hero = Ana");
    let ana = id(&game, "Ana");
    let before = game.save();
    let work = played(&mut game, "leave Ana; side bats { character Ana }");
    internals::undo(&mut game, &work);
    assert_eq!(game.save(), before);
    assert_eq!(id(&game, "Ana"), ana);
}

#[test]
fn the_id_of_one_whose_joining_is_undone_can_be_used_up() {
    let mut game = after("");
    let first = played(&mut game, "character Cy");
    let second = played(&mut game, "character Di");
    let undone = ["Cy", "Di"].map(|name| id(&game, name));
    internals::undo_keeping_ids(&mut game, &second);
    internals::undo_keeping_ids(&mut game, &first);

    for mut game in [reopened(&game), game] {
        let newcomer = game.add_character("Cy", &[("hp", 2.into())]).unwrap();
        assert!(undone.iter().all(|who| game.sheet(*who).is_err()));
        done(game.play("Cy: mend 3; reset Cy"));
        assert_eq!(game.value(newcomer, "hp").unwrap(), 2.into());
    }
}
