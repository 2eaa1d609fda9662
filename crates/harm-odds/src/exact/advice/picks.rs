//! The ways to say which option to take.
//!
//! Most options are just named. But a choice among characters is seldom about who they are: it is
//! about how they stand to one another, as in "the goblin with the lowest hp".

use harm_dsl::Value;

use super::situation::{Offer, Situation};

#[derive(Clone, PartialEq)]
pub(super) enum Pick {
    Named(Value),
    /// One character, in one group of offers. Another group may offer them for something else.
    Character {
        name: Value,
        group: usize,
    },
    Ranked(Ranking),
}

/// Of the characters in one group of offers, the first who has the least or the most of something.
#[derive(Clone, PartialEq)]
pub(super) struct Ranking {
    pub group: usize,
    pub by: String,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Lowest,
    Highest,
}

impl Pick {
    /// Every pick that may be right somewhere. Names come first, in the order met.
    pub fn candidates(situations: &[&Situation]) -> Vec<Self> {
        let offers = situations.iter().flat_map(|situation| &situation.offers);
        let best = offers.filter(|offer| offer.is_best());
        let named = best.clone().map(|offer| match offer.character {
            Some(_) => Self::Character {
                name: offer.option.clone(),
                group: offer.group,
            },
            None => Self::Named(offer.option.clone()),
        });
        let ranked = best.flat_map(rankings_of).map(Self::Ranked);

        let mut picks = vec![];
        for pick in named.chain(ranked) {
            if !picks.contains(&pick) {
                picks.push(pick);
            }
        }
        picks
    }

    /// Best play may mostly take `goblin2`, but only because it broke an earlier tie for `goblin1`.
    pub fn names_one_of_several(&self) -> bool {
        matches!(self, Self::Character { name: Value::Text(name), .. } if name.ends_with(char::is_numeric))
    }

    /// Which of the offers it is, if any.
    pub fn position_in(&self, situation: &Situation) -> Option<usize> {
        match self {
            Self::Named(option) => situation
                .offers
                .iter()
                .position(|offer| offer.option == *option),
            Self::Character { name, group } => situation
                .offers
                .iter()
                .position(|offer| offer.option == *name && offer.group == *group),
            Self::Ranked(ranking) => ranking.leaders(situation).first().copied(),
        }
    }

    /// Whether it is right here only because the first of several who tie is taken.
    pub fn rests_on_order(&self, situation: &Situation) -> bool {
        let Self::Ranked(ranking) = self else {
            return false;
        };
        let is_best = |position: &usize| situation.offers[*position].is_best();
        let leaders = ranking.leaders(situation);
        leaders.first().is_some_and(is_best) && !leaders.iter().all(is_best)
    }
}

fn rankings_of(offer: &Offer) -> impl Iterator<Item = Ranking> {
    offer.numbers.keys().flat_map(|by| {
        [End::Lowest, End::Highest].map(|end| Ranking {
            group: offer.group,
            by: by.clone(),
            end,
        })
    })
}

impl Ranking {
    /// The positions of the offers that tie for first place. There are none if the number is not
    /// known for all of the group.
    fn leaders(&self, situation: &Situation) -> Vec<usize> {
        let offers = situation.offers.iter().enumerate();
        let ranks: Option<Vec<(usize, i64)>> = offers
            .filter(|(_, offer)| offer.group == self.group)
            .map(|(position, offer)| Some((position, *offer.numbers.get(&self.by)?)))
            .collect();
        let ranks = ranks.unwrap_or_default();

        let numbers = ranks.iter().map(|(_, number)| *number);
        let first_place = match self.end {
            End::Lowest => numbers.min(),
            End::Highest => numbers.max(),
        };
        let leaders = ranks
            .iter()
            .filter(|(_, number)| Some(*number) == first_place);
        leaders.map(|(position, _)| *position).collect()
    }
}
