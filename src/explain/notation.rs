//! States, unknowns and sums, as formulas.

use std::collections::BTreeMap;

use num_rational::BigRational;

use super::numbers::{self, brief, fits, is_short, short_of_one};
use crate::number::decimal::Decimal;
use crate::number::{Polynomial, Scalar};
use crate::render::chart::raised;
use crate::render::document::Prose;
use crate::render::math::Math;
use crate::solve::study::{Linear, Outline};

/// With a longer name, states are numbered.
const LONGEST_NAME: usize = 22;
/// An equation has room for a fraction with parts of so many bits, and for a formula with parts so wide.
const EQUATION_BITS: u64 = 27;
const FORMULA_WIDTH: usize = 30;

/// A formula, and whether no number in it is rounded.
#[derive(Clone)]
pub(super) struct Shown {
    pub math: Math,
    pub is_exact: bool,
}

impl Shown {
    pub fn exactly(math: impl Into<Math>) -> Self {
        Self { math: math.into(), is_exact: true }
    }

    /// With `between` for a formula of our own.
    pub fn then(self, between: &str, other: Self) -> Self {
        Self { math: self.math + between + other.math, is_exact: self.is_exact && other.is_exact }
    }

    pub fn bracketed(self) -> Self {
        Self { math: Math::from("(") + self.math + ")", ..self }
    }

    /// The sum of no terms is 0.
    pub fn sum(terms: impl IntoIterator<Item = Self>) -> Self {
        terms.into_iter().reduce(|sum, term| sum.then(" + ", term)).unwrap_or(Self::exactly("0"))
    }
}

/// Several ways to write one number. Each that repeats the one before is left out.
pub(super) fn equalities(sides: impl IntoIterator<Item = Shown>) -> Math {
    let mut sides: Vec<_> = sides.into_iter().collect();
    sides.dedup_by(|next, last| next.math.text() == last.math.text());
    let then = |math: Math, pair: &[Shown]| {
        math + if pair[0].is_exact && pair[1].is_exact { " = " } else { " ≈ " }
            + pair[1].math.clone()
    };
    sides.windows(2).fold(sides[0].math.clone(), then)
}

pub(super) struct Notation<'a> {
    pub outline: &'a Outline,
    pub symbol: Option<&'a str>,
    pub is_numbered: bool,
    /// What a state and a step are called.
    pub state_word: &'static str,
    pub step_word: &'static str,
}

impl<'a> Notation<'a> {
    pub fn new(outline: &'a Outline, symbol: Option<&'a str>) -> Self {
        let names = || outline.states.iter().map(|state| &state.name);
        let are_distinct = names().collect::<foldhash::HashSet<_>>().len() == outline.states.len();
        let is_numbered = !are_distinct || names().any(|name| name.chars().count() > LONGEST_NAME);
        Self { outline, symbol, is_numbered, state_word: "state", step_word: "step" }
    }

    pub fn label(&self, state: usize) -> String {
        if self.is_numbered {
            (state + 1).to_string()
        } else {
            self.outline.states[state].name.clone()
        }
    }

    pub fn state(&self, state: usize) -> Prose {
        Prose::math(Math::name(&self.label(state)))
    }

    /// `a, b and c`.
    pub fn states(&self, states: &[usize], conjunction: &str) -> Prose {
        listed(states.iter().map(|&state| self.state(state)).collect(), conjunction)
    }

    pub fn unknown(&self, letter: &str, state: usize) -> Shown {
        Shown::exactly(Math::from(letter) + "(" + Math::name(&self.label(state)) + ")")
    }

    pub fn number(&self, scalar: &Scalar) -> Shown {
        let value: BigRational = match scalar {
            Scalar::Number(number) => number.clone().into(),
            Scalar::Formula(parts) => return Shown::exactly(self.formula(parts)),
        };
        let is_exact = is_short(&value) || fits(&value, EQUATION_BITS);
        let source = match () {
            () if is_short(&value) => brief(&value),
            () if is_exact => numbers::exact(&value),
            () => short_of_one(&value, 6).unwrap_or_else(|| brief(&value)),
        };
        Shown { math: source.into(), is_exact }
    }

    /// A wide quotient is written with a stroke, so that lines can break in it.
    fn formula(&self, parts: &[Polynomial; 2]) -> Math {
        let is_letter = self.symbol.is_some_and(|symbol| symbol.len() == 1);
        let [top, bottom] = parts
            .each_ref()
            .map(|part| part.text('x').replace('*', if is_letter { "" } else { "·" }));
        let width = |text: &str| text.chars().filter(|symbol| !" ^".contains(*symbol)).count();
        let source = match &*bottom {
            "1" => top,
            _ if width(&top).max(width(&bottom)) <= FORMULA_WIDTH => {
                format!(r"\frac{{{top}}}{{{bottom}}}")
            }
            _ => format!("({top})/({bottom})"),
        };
        Math::from(source).with('x', &self.symbol())
    }

    pub fn symbol(&self) -> Math {
        match self.symbol.unwrap_or_default().as_bytes() {
            &[letter] if letter.is_ascii_alphabetic() => Math::Letter(letter.into()),
            _ => Math::name(self.symbol.unwrap_or_default()),
        }
    }

    /// In brackets, if it has a sign or is a sum.
    pub fn factor(&self, scalar: &Scalar) -> Shown {
        let shown = self.number(scalar);
        if shown.math.is_sum() { shown.bracketed() } else { shown }
    }

    pub fn times(&self, factor: &Scalar, value: Shown) -> Shown {
        if *factor == Scalar::ONE { value } else { self.factor(factor).then("·", value) }
    }

    /// With some sums `put_in` for their unknowns.
    pub fn side_with(
        &self,
        letter: &str,
        side: &Linear,
        put_in: &BTreeMap<usize, Linear>,
    ) -> Shown {
        let is_one_factor =
            |own: &Linear| own.constant.is_zero() && own.terms.values().eq([&Scalar::ONE]);
        let value = |state: &usize| match put_in.get(state) {
            Some(own) if own.terms.is_empty() => self.factor(&own.constant),
            Some(own) if is_one_factor(own) => self.side(letter, own),
            Some(own) => self.side(letter, own).bracketed(),
            None => self.unknown(letter, *state),
        };
        let constant = (!side.constant.is_zero()).then(|| self.number(&side.constant));
        let mut terms: Vec<_> = constant
            .into_iter()
            .chain(side.terms.iter().map(|(state, factor)| self.times(factor, value(state))))
            .collect();
        if !self.outline.is_whole() {
            numbers::elide(&mut terms, Shown::exactly("⋯"));
        }
        Shown::sum(terms)
    }

    pub fn side(&self, letter: &str, side: &Linear) -> Shown {
        self.side_with(letter, side, &BTreeMap::new())
    }

    pub fn equation(&self, letter: &str, state: usize, side: &Linear) -> Math {
        equalities([self.unknown(letter, state), self.side(letter, side)])
    }

    pub fn cell(&self, scalar: &Scalar) -> Prose {
        scalar.number().map_or_else(
            || Prose::math(self.number(scalar).math),
            |number| numbers::cell(&number.clone().into()),
        )
    }

    /// A result: all of its fraction, and its decimal.
    pub fn result(&self, scalar: &Scalar) -> Math {
        scalar.number().map_or_else(
            || self.number(scalar).math,
            |number| numbers::result(&number.clone().into()).into(),
        )
    }

    /// For a picture.
    pub fn plain(&self, scalar: &Scalar) -> String {
        let Some(number) = scalar.number() else {
            return scalar.text(self.symbol.unwrap_or_default()).replace(' ', "");
        };
        let (value, decimal) =
            (number.clone().into(), |digits| Decimal::nearest(&number.into(), digits));
        match () {
            () if fits(&value, 13) => number.to_string(),
            () if decimal(6).value() == number.into() => raised(&decimal(6).to_string()),
            () => format!("≈{}", raised(&decimal(3).to_string())),
        }
    }
}

/// `a, b and c`; of many, the first ones and how many more.
pub(super) fn listed(mut items: Vec<Prose>, conjunction: &str) -> Prose {
    const MOST: usize = 10;
    if items.len() > MOST {
        let more = items.split_off(MOST - 1).len();
        items.push(format!("{more} more").into());
    }
    let last = items.pop().unwrap_or_default();
    match items.into_iter().reduce(|all, next| all + ", " + next) {
        Some(others) => others + &*format!(" {conjunction} ") + last,
        None => last,
    }
}
