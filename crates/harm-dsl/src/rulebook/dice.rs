//! The notation for dice, in words.

use super::expr::{Phrase, Reach};
use crate::dice::{Comparison, FaceTest, Group, Keep, Reroll, Selection};

/// "4d6, rolling again once on 1, keeping the highest 3"
pub(super) fn dice_in_words(group: Group<'_>) -> Phrase {
    let mut clauses = vec![Group::plain(group.count, group.faces).to_string()];
    if group.is_plain() {
        return Reach::Word.of(clauses.concat());
    }

    clauses.extend(group.reroll.map(|reroll| match reroll {
        Reroll::Once(test) => format!("rolling again once on {}", faces_in_words(test)),
        Reroll::Repeatedly(test) => format!("rolling again on every {}", faces_in_words(test)),
    }));
    if group.explodes() {
        clauses.push("with a top face rolling again and adding to its die".into());
    }
    clauses.extend(group.keep.map(keep_in_words));
    if let Some(test) = group.successes {
        clauses.push(format!(
            "counting the dice that show {}",
            faces_in_words(test)
        ));
    }
    Reach::Clause.of(clauses.join(", "))
}

fn faces_in_words(FaceTest { comparison, face }: FaceTest) -> String {
    match comparison {
        Comparison::AtMost => format!("{face} or less"),
        Comparison::Equal => face.to_string(),
        Comparison::AtLeast => format!("{face} or more"),
    }
}

fn keep_in_words(Keep { selection, count }: Keep) -> String {
    let action = match selection {
        Selection::KeepHighest => "keeping the highest",
        Selection::KeepLowest => "keeping the lowest",
        Selection::DropHighest => "dropping the highest",
        Selection::DropLowest => "dropping the lowest",
    };
    match count {
        1 => action.into(),
        _ => format!("{action} {count}"),
    }
}
