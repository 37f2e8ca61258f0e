//! The first-step equation of one square, in symbols and in the solver's numbers.

use std::collections::BTreeMap;

use num_bigint::BigUint;
use num_rational::BigRational;

use super::numbers::{brief, is_short, relation, result};
use crate::Game;
use crate::number::Fraction;
use crate::render::Document;
use crate::solve::{Number, Step};

/// A longer sum shows its first terms and its last.
const MAX_TERMS: usize = 11;

/// f(square) = 1 + Σ chance·f(target), with the terms of each target gathered.
pub(super) struct FirstStep {
    square: u64,
    /// Without the goal, where f is 0.
    terms: Vec<(u64, BigRational)>,
}

impl FirstStep {
    pub fn new(game: &Game, square: u64) -> Self {
        let odds = game.odds();
        let mut targets = BTreeMap::from([(0, odds.reset.clone())]);
        odds.moves.iter().for_each(|(sum, ways)| {
            *targets.entry(game.advance(square, *sum)).or_default() += ways
        });
        targets.retain(|&target, ways| target != game.goal() && *ways != BigUint::ZERO);
        Self {
            square,
            terms: targets
                .into_iter()
                .map(|(target, ways)| (target, odds.chance(&ways).reduced()))
                .collect(),
        }
    }

    pub fn targets(&self) -> Vec<u64> {
        self.terms.iter().map(|&(target, _)| target).collect()
    }

    pub fn in_symbols(&self) -> String {
        let sum = sum(
            "1",
            self.terms.iter().map(|(target, chance)| times(chance, &format!("f({target})"))),
        );
        format!(
            "f({}) {} {sum}",
            self.square,
            relation(self.terms.iter().map(|(_, chance)| chance))
        )
    }

    /// Puts the solver's values into the right side, and adds it up afresh.
    pub fn check(&self, document: &mut Document, steps: &[Step]) {
        let f =
            |square| steps.iter().find(|step| step.i == square).and_then(|step| step.f.as_ref());
        let terms: Vec<_> =
            self.terms.iter().filter_map(|(target, chance)| Some((chance, f(*target)?))).collect();
        let mut total = BigRational::from_integer(1.into());
        terms.iter().for_each(|(chance, value)| total.add_product(chance, value));
        let agrees = f(self.square).is_some_and(|value| Fraction::from(value) == (&total).into());
        assert!(agrees, "the solver's table satisfies the first-step equation");

        let shown = sum("1", terms.iter().map(|(chance, value)| times(chance, &brief(value))));
        let exactly = terms.iter().all(|(chance, value)| is_short(chance) && is_short(value));
        document.say(format!(
            "As a check, put the values back into the right side of the equation for $f({})$:",
            self.square
        ));
        if exactly {
            document.equation(format!("{shown} = {}", result(&total)));
            document.say(format!("That is $f({})$ again.", self.square));
        } else {
            document.equation(format!("{shown} ≈ {}", brief(&total)));
            document.say(format!("These terms are rounded for display. Added up as exact fractions, they give $f({})$ to the last digit.", self.square));
        }
    }
}

pub(super) fn times(chance: &BigRational, value: &str) -> String {
    match brief(chance) {
        one if one == "1" => value.to_owned(),
        chance => format!("{chance}·{value}"),
    }
}

pub(super) fn sum(first: &str, terms: impl Iterator<Item = String>) -> String {
    let mut terms: Vec<_> = terms.collect();
    if terms.len() > MAX_TERMS {
        terms.splice(3..terms.len() - 1, ["⋯".to_owned()]);
    }
    terms.insert(0, first.to_owned());
    terms.join(" + ")
}
