//! A rule of thumb, for a choice among characters that no short list of rules describes in full.
//!
//! It is the one pick that is most often right, with each situation counted as often as best play
//! meets it. But a rare option, such as healing, can hold most of what best play gains. So a few
//! exceptions go before it, each of which is never wrong where it applies.

use super::{picks::Pick, rules::Rule, situation::Situation};

const MOST_EXCEPTIONS: usize = 3;
/// An exception must put right this share of what is still wrong.
const LEAST_SHARE_MENDED: f64 = 0.1;

pub(super) struct RuleOfThumb {
    pub exceptions: Vec<Rule>,
    pub pick: Pick,
    /// Of the times that the choice matters, the share in which all this is as good as any.
    pub share: f64,
}

impl RuleOfThumb {
    pub fn for_all(situations: &[Situation]) -> Option<Self> {
        let mut left: Vec<&Situation> = situations.iter().filter(|own| own.matters()).collect();
        let all_visits = visits(&left, |_| true);
        let mut picks = Pick::candidates(&left);
        picks.retain(|pick| !pick.names_one_of_several());

        let by_visits = picks
            .iter()
            .map(|pick| (visits(&left, |own| pick.is_right_in(own)), pick));
        let pick = greatest(by_visits)?.clone();
        let mut exceptions = vec![];
        while exceptions.len() < MOST_EXCEPTIONS
            && let Some(exception) = best_exception(&pick, &picks, &left)
        {
            left.retain(|situation| exception.option_in(situation).is_none());
            exceptions.push(exception);
        }

        let wrong_visits = visits(&left, |own| !pick.is_right_in(own));
        Some(Self {
            exceptions,
            pick,
            share: 1.0 - wrong_visits / all_visits,
        })
    }
}

fn best_exception(usual: &Pick, picks: &[Pick], situations: &[&Situation]) -> Option<Rule> {
    let is_wrong = |situation: &Situation| !usual.is_right_in(situation);
    let least_mended = LEAST_SHARE_MENDED * visits(situations, is_wrong);
    let rules = picks.iter().filter_map(|pick| {
        // Where both are right, it is no matter whether the exception applies.
        let mut telling = situations.to_vec();
        telling.retain(|own| is_wrong(own) || !pick.is_right_in(own));
        let rule = Rule::grow(pick.clone(), &telling)?;
        let mended = visits(situations, |own| {
            is_wrong(own) && rule.option_in(own).is_some()
        });
        (mended >= least_mended).then_some((mended, rule))
    });
    greatest(rules)
}

fn visits(situations: &[&Situation], is_counted: impl Fn(&Situation) -> bool) -> f64 {
    let counted = situations.iter().filter(|situation| is_counted(situation));
    counted.map(|situation| situation.visits).sum()
}

/// The first with the greatest score, if any score is above 0.
fn greatest<T>(scored: impl Iterator<Item = (f64, T)>) -> Option<T> {
    let scored = scored.filter(|(score, _)| *score > 0.0);
    let (_, best) = scored.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
    Some(best)
}
