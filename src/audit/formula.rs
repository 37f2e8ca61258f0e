//! The two ways to compute f(0) in floats.

use std::fmt;

use num_traits::ToPrimitive;

use crate::budget::Pace;
use crate::number::narrow;
use crate::number::{Float, Format, Fraction, Real, in_format};
use crate::solve::walk::Walk;
use crate::solve::{Number, Sweep};
use crate::{Budget, Game, Result};

/// The most rolls that a program would visit one by one.
const MAX_TALLIED_ROLLS: u32 = 1_000_000;

/// A way to get f(0) from the recurrence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula {
    /// B(0)/(1 − A(0)), as published solutions have it.
    Textbook,
    /// B(0)/S(0), where S = 1 − A has a recurrence of its own and nothing is subtracted.
    Stable,
}

impl Formula {
    pub(crate) const BOTH: [Self; 2] = [Self::Textbook, Self::Stable];
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Textbook => "textbook",
            Self::Stable => "stable",
        })
    }
}

/// A formula and the arithmetic to run it in. It displays as `f64 textbook`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// The format in which every value is stored.
    pub format: Format,
    /// The formula.
    pub formula: Formula,
    /// Whether each multiply-add rounds once instead of twice.
    pub fused: bool,
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.format, self.formula)
    }
}

/// What a run holds at one distance from the goal.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    /// A in the textbook formula, and S in the stable one.
    pub chance: Float,
    pub rounds: Float,
    /// f(0), were this square the start.
    pub result: Float,
}

/// Whether the textbook formula builds this game's probabilities by adding up 1/D for each roll.
pub(crate) fn tallies(game: &Game) -> bool {
    let rules = game.rules();
    rules.pool.is_plain()
        && rules.reset_totals.is_empty()
        && game.odds().rolls <= MAX_TALLIED_ROLLS.into()
}

impl Recipe {
    /// What a typical contest solution runs.
    pub(crate) const USUAL: Self =
        Self { format: Format::F64, formula: Formula::Textbook, fused: false };

    pub(super) fn is_in_software(self) -> bool {
        self.format.is_in_software()
    }

    /// The state for each goal from `first_goal` to the game's own.
    pub(super) fn run(
        self,
        game: &Game,
        walk: &Walk,
        first_goal: u64,
        budget: &Budget,
    ) -> Result<Vec<State>> {
        in_format!(self.format, |F| self.run_in::<F>(game, walk, tallies(game), first_goal, budget))
    }

    /// The state for the game's own goal, where each probability is rounded only once.
    pub(super) fn run_untallied(self, game: &Game, walk: &Walk, budget: &Budget) -> Result<State> {
        in_format!(self.format, |F| self.run_in::<F>(game, walk, false, game.goal(), budget))
            .map(|states| states[0])
    }

    fn run_in<F: Real>(
        self,
        game: &Game,
        walk: &Walk,
        is_tallied: bool,
        first_goal: u64,
        budget: &Budget,
    ) -> Result<Vec<State>> {
        let [zero, one] = [0, 1].map(|value| self.round::<F>(&Fraction::integer(value)));
        let (moves, reset) = match self.formula {
            Formula::Textbook if is_tallied => self.tally(game),
            _ => {
                let round = |ways| self.round(&walk.folded(ways));
                (walk.moves.iter().map(|(j, ways)| (*j, round(ways))).collect(), round(&walk.reset))
            }
        };
        let (start, beyond) = match self.formula {
            Formula::Textbook => (reset, zero),
            Formula::Stable => (zero, one),
        };
        let terms =
            moves.into_iter().map(|(j, value)| (j, Probability { value, fused: self.fused }));
        let constants = (Rounded(start), Rounded(self.round(&walk.folded(&walk.rolls))));
        let mut sweep =
            Sweep::forward(terms.collect(), constants, |_| (Rounded(beyond), Rounded(zero)));

        let float = |value: F| Float::from_bits(self.format, value.encoding());
        let state = |&(Rounded(chance), Rounded(rounds)): &(Rounded<F>, Rounded<F>)| {
            let finishing =
                if self.formula == Formula::Textbook { one.minus(chance) } else { chance };
            State {
                chance: float(chance),
                rounds: float(rounds),
                result: float(rounds.over(finishing)),
            }
        };
        let (mut pace, effort) =
            (budget.pace(), walk.moves.len() * if self.is_in_software() { 100 } else { 2 });
        skip(&mut sweep, first_goal - 1, &mut pace, effort)?;
        (first_goal..=game.goal())
            .map(|_| pace.spend(effort).map(|()| state(sweep.step())))
            .collect()
    }

    fn round<F: Real>(self, value: &Fraction) -> F {
        F::nearest(value, self.format)
    }

    /// Each pⱼ gains 1/D once per roll, and each reset roll then moves 1/D from its pⱼ to P.
    fn tally<F: Real>(self, game: &Game) -> (Vec<(usize, F)>, F) {
        let rules = game.rules();
        let (zero, unit) =
            (self.round::<F>(&Fraction::default()), self.round(&game.odds().chance(&1u8.into())));
        let add_up = |rolls| (0..rolls).fold(zero, |sum, _| sum.plus(unit));
        let mut moves: Vec<_> = rules
            .pool
            .sums()
            .into_iter()
            .map(|(sum, ways)| (sum, add_up(ways.to_usize().unwrap_or(0))))
            .collect();
        let least = moves[0].0;
        for roll in &rules.resets {
            let (_, probability) =
                &mut moves[(roll.iter().sum::<i64>() + rules.pool.constant() - least) as usize];
            *probability = probability.minus(unit);
        }
        let within_goal =
            |(sum, probability): (i64, F)| (narrow((sum as u64).min(game.goal())), probability);
        (moves.into_iter().map(within_goal).collect(), add_up(rules.resets.len()))
    }
}

/// Takes `steps` steps, or fewer once the values have settled: when every value that a step reads
/// is the same as its result, so is every later one.
fn skip<F: Real>(
    sweep: &mut Sweep<(Rounded<F>, Rounded<F>)>,
    steps: u64,
    pace: &mut Pace,
    effort: usize,
) -> Result<()> {
    let (window, mut repeats, mut previous) = (sweep.recent().len(), 0, None);
    for _ in 0..steps {
        let (Rounded(chance), Rounded(rounds)) = *sweep.step();
        let latest = Some((chance.encoding(), rounds.encoding()));
        repeats = if std::mem::replace(&mut previous, latest) == latest { repeats + 1 } else { 0 };
        if repeats >= window {
            break;
        }
        pace.spend(effort)?;
    }
    Ok(())
}

/// A float as the recurrence sees it.
#[derive(Clone, Copy)]
struct Rounded<F>(F);

struct Probability<F> {
    value: F,
    /// Whether its product joins the sum before being rounded.
    fused: bool,
}

impl<F: Real> Number for Rounded<F> {
    type Weight = Probability<F>;

    fn add_product(&mut self, weight: &Probability<F>, other: &Self) {
        self.0 = weight.value.times_plus(other.0, self.0, weight.fused);
    }
}
