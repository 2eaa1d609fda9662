//! The step that tells of a choice.

use harm_dsl::{
    Owner, Value,
    ir::{Ask, OfferGroup, Type, fold},
};

use super::{
    points::written_value,
    step::{Fact, Step},
    words::{capitalised, sentence, spaced},
};
use crate::{machine::Speller, offers::offer_rows};

/// `numbers` is the position of the option that was taken, and then the cells of all the offers.
pub(super) fn chosen(ask: &Ask, owner: Owner, numbers: &[i64], speller: Speller) -> Option<Step> {
    let (&position, offers) = numbers.split_first()?;
    let position = position as usize;
    let offer = offer_rows(ask, offers).nth(position)?;
    let offered = speller.offers(ask, offers);
    let taken = offered[position].clone();

    let question = &speller.program.questions[ask.question];

    let chooses = match owner {
        Owner::Gm => "GM chooses",
        Owner::Chance => "lot falls on",
        _ => "player chooses",
    };
    let opening = match &question.about {
        Some(about) => format!("{} The", sentence(about)),
        None => "the".into(),
    };
    let mut text = format!(
        "{}: {opening} {chooses} {}.",
        capitalised(&question.name),
        option_in_words(&taken, offer.group)
    );
    if let Some(about) = offer.about(speller.program) {
        text.push(' ');
        text.push_str(&about);
    }

    let written = written_option(&offered, position, offer.group);
    let fact = Fact::Choice {
        name: question.name.clone(),
        owner,
        offered,
        taken,
    };
    Some(Step {
        answer: Some(format!("{}={written}", question.name)),
        ..Step::new(fact, text)
    })
}

fn option_in_words(option: &Value, group: &OfferGroup) -> String {
    match option {
        Value::List(items) if items.is_empty() => "none".into(),
        Value::List(items) => {
            let names: Vec<String> = items.iter().map(|item| spaced(&item.to_string())).collect();
            names.join(" and ")
        }
        _ if group.free_text || group.label == Type::Character => option.to_string(),
        _ => spaced(&option.spoken()),
    }
}

/// How a scenario would take the option at this position. A name takes the first option that has
/// it, so a later one goes by its number.
fn written_option(offered: &[Value], position: usize, group: &OfferGroup) -> String {
    let option = &offered[position];
    let name = fold(&option.to_string());
    let is_shadowed = offered[..position]
        .iter()
        .any(|earlier| fold(&earlier.to_string()) == name);

    if is_shadowed {
        format!("offer({})", position + 1)
    } else if group.free_text {
        option.literal()
    } else if group.label == Type::Character {
        written_value(group.label, option)
    } else {
        option.to_string()
    }
}
