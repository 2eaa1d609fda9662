//! Makes a failing case as short as it can be while it still fails in the same way.
//!
//! It works on the derivation and not on the text, so every candidate is a valid case. Each symbol
//! in turn is written in its simplest way, or replaced by a smaller use of the same symbol from
//! inside itself. That is repeated until nothing more helps.

use crate::case::{Case, Derivation};

/// The shortest case found for which `fails` still holds.
pub fn shrink(mut case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    loop {
        let before = case.length();
        let mut place = 0;
        while let Some(replacements) =
            nth(&mut case.derivations, &mut place.clone()).map(|own| simpler(own))
        {
            let candidates = replacements
                .into_iter()
                .map(|replacement| replaced(&case, place, replacement));
            match candidates
                .filter(|candidate| candidate.length() < case.length())
                .find(&fails)
            {
                Some(shorter) => case = shorter,
                None => place += 1,
            }
        }
        if case.length() == before {
            return case;
        }
    }
}

fn replaced(case: &Case, mut place: usize, replacement: Derivation) -> Case {
    let mut derivations = case.derivations.clone();
    if let Some(own) = nth(&mut derivations, &mut place) {
        *own = replacement;
    }
    Case::derived(case.seed, &derivations)
}

/// The derivation that is `left` places on, counting each before its parts.
fn nth<'a>(derivations: &'a mut [Derivation], left: &mut usize) -> Option<&'a mut Derivation> {
    for derivation in derivations {
        if *left == 0 {
            return Some(derivation);
        }
        *left -= 1;
        if let Some(found) = nth(&mut derivation.parts, left) {
            return Some(found);
        }
    }
    None
}

fn simpler(derivation: &Derivation) -> Vec<Derivation> {
    let symbol = derivation.symbol;
    let mut simpler = vec![Derivation {
        symbol,
        way: 0,
        parts: vec![],
    }];
    // The first way often has one symbol, which any one of this way's may fill.
    for part in &derivation.parts {
        simpler.push(Derivation {
            symbol,
            way: 0,
            parts: vec![part.clone()],
        });
    }
    let mut inside: Vec<&Derivation> = derivation.parts.iter().collect();
    while let Some(part) = inside.pop() {
        if part.symbol == symbol {
            simpler.push(part.clone());
        } else {
            inside.extend(&part.parts);
        }
    }
    simpler
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_shrinks_to_what_makes_it_fail() {
        let fails = |case: &Case| case.to_string().contains("remainder(");
        let case = (0..)
            .map(Case::generate)
            .find(|case| fails(case) && case.length() > 3_000)
            .unwrap();
        let shrunk = shrink(case, fails);
        assert!(
            shrunk.to_string().contains("remainder(1, 2)") && shrunk.length() < 1_000,
            "{shrunk}"
        );
        assert!(shrunk.load().is_ok());
    }
}
