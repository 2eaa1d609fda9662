//! Makes a failing case as short as it can be while it still fails in the same way.
//!
//! It works on the derivation and not on the text, so every candidate is a valid case. Each symbol
//! in turn is written in its simplest way, or replaced by a smaller use of the same symbol from
//! inside itself. A change is kept if the case is shorter and still fails. One change can make room
//! for another, so the passes go on until one changes nothing. This is greedy: it finds a case that
//! no one change shortens, which need not be the shortest of all.

use crate::{case::Case, generator::Derivation};

/// The shortest case found for which `fails` still holds.
pub fn shrink(mut case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    loop {
        let length_before = case.length();
        case = one_pass(case, &fails);
        if case.length() == length_before {
            return case;
        }
    }
}

/// Shrinks each symbol as far as it will go, the outermost first.
fn one_pass(mut case: Case, fails: impl Fn(&Case) -> bool) -> Case {
    let mut place = 0;
    while let Some(derivation) = at_place(&mut case.derivations, place) {
        let shorter = replacements(derivation)
            .into_iter()
            .map(|replacement| replaced(&case, place, replacement))
            .find(|candidate| candidate.length() < case.length() && fails(candidate));
        match shorter {
            Some(shorter) => case = shorter,
            None => place += 1,
        }
    }
    case
}

fn replaced(case: &Case, place: usize, replacement: Derivation) -> Case {
    let mut derivations = case.derivations.clone();
    if let Some(derivation) = at_place(&mut derivations, place) {
        *derivation = replacement;
    }
    Case::derived(case.seed, &derivations)
}

/// The derivation at this place in the order written, where each comes before its parts.
fn at_place(roots: &mut [Derivation], place: usize) -> Option<&mut Derivation> {
    let mut waiting: Vec<&mut Derivation> = roots.iter_mut().rev().collect();
    for _ in 0..place {
        let passed = waiting.pop()?;
        waiting.extend(passed.parts.iter_mut().rev());
    }
    waiting.pop()
}

/// What to try in a derivation's place, the simplest first.
fn replacements(derivation: &Derivation) -> Vec<Derivation> {
    let symbol = derivation.symbol;
    let mut replacements = vec![Derivation::first_way(symbol, vec![])];

    // The first way often has one symbol, which any one of this way's may fill.
    for part in &derivation.parts {
        replacements.push(Derivation::first_way(symbol, vec![part.clone()]));
    }

    // The nearest uses of the same symbol inside it.
    let mut inside: Vec<&Derivation> = derivation.parts.iter().collect();
    while let Some(part) = inside.pop() {
        if part.symbol == symbol {
            replacements.push(part.clone());
        } else {
            inside.extend(&part.parts);
        }
    }
    replacements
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
