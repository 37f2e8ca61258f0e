//! The equations of one result, for each state of an outline.

use std::collections::BTreeMap;

use super::outline::{Alternative, Outline, State};
use super::substitution::{self, Step};
use crate::chain::counters::Chooser;
use crate::number::Scalar;
use crate::{Budget, Result};

/// A constant plus multiples of the unknowns of some states.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Linear {
    pub constant: Scalar,
    pub terms: BTreeMap<usize, Scalar>,
}

impl Linear {
    pub fn number(constant: Scalar) -> Self {
        Self { constant, terms: BTreeMap::new() }
    }

    pub fn add(&mut self, factor: &Scalar, other: &Self) {
        self.constant = &self.constant + &(factor * &other.constant);
        for (state, theirs) in &other.terms {
            let ours = self.terms.entry(*state).or_default();
            *ours = &*ours + &(factor * theirs);
        }
    }

    /// It has no value if one of its unknowns has none.
    pub fn at(&self, values: &[Option<Scalar>]) -> Option<Scalar> {
        let add = |sum: Scalar, (state, factor): (&usize, &Scalar)| {
            Some(&sum + &(factor * values[*state].as_ref()?))
        };
        self.terms.iter().try_fold(self.constant.clone(), add)
    }
}

/// What the unknown of a state is.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Meaning {
    /// The mean number of steps until an ending.
    Steps,
    /// The mean of the result, which depends only on the ending.
    Mean,
    /// The mean of what is still to be added to it.
    Rest,
    /// The probability that the result is true.
    Truth,
    /// That it is this.
    Outcome(String),
    /// That play ends at all.
    Finishing,
    /// That it enters the closed class of this state.
    Entering(usize),
    /// That it ends in a given way. Each ending keeps its own unknown.
    AnyEnding,
    /// The value of a property.
    Property,
    /// The same, within so many steps.
    Within(u64),
    /// The visits to it for each visit to this state.
    Visits(usize),
}

#[derive(Clone)]
pub(crate) enum Row {
    Known(Scalar),
    /// Play from it may never end.
    Endless,
    /// Its unknown stays, or its equation is not written out.
    Free,
    /// With the right side for each option.
    Open {
        chooser: Option<Chooser>,
        options: Vec<Linear>,
        chosen: usize,
    },
}

pub(crate) struct Problem {
    /// That of the result.
    pub name: String,
    pub meaning: Meaning,
    pub rows: Vec<Row>,
    /// What the result has beyond the value of the start.
    pub offset: Scalar,
    /// By state, as far as they are known.
    pub values: Vec<Option<Scalar>>,
    /// The way to those, unless it is too long to show.
    pub steps: Option<Vec<Step>>,
    /// With a bound on the steps, the values for each bound up to that.
    pub sweeps: Vec<Vec<Option<Scalar>>>,
}

impl Problem {
    pub fn new(
        outline: &Outline,
        name: &str,
        meaning: Meaning,
        settled: impl Fn(usize, &State) -> Option<Row>,
        reward: impl Fn(&State, &Alternative) -> Scalar,
    ) -> Self {
        let row = |(place, state): (usize, &State)| {
            let side = |option: &Alternative| Linear {
                constant: reward(state, option),
                terms: option.moves.iter().cloned().collect(),
            };
            settled(place, state).unwrap_or_else(|| {
                match state.options.iter().map(side).collect::<Vec<_>>() {
                    options if options.is_empty() => Row::Free,
                    options => Row::Open { chooser: None, options, chosen: 0 },
                }
            })
        };
        Self::of_rows(name, meaning, outline.states.iter().enumerate().map(row).collect())
    }

    fn of_rows(name: &str, meaning: Meaning, rows: Vec<Row>) -> Self {
        let known =
            |row: &Row| if let Row::Known(value) = row { Some(value.clone()) } else { None };
        let values = rows.iter().map(known).collect();
        Self {
            name: name.to_owned(),
            meaning,
            rows,
            offset: Scalar::ZERO,
            values,
            steps: None,
            sweeps: Vec::new(),
        }
    }

    /// A total until an ending, which play is sure to reach.
    pub fn total(
        outline: &Outline,
        name: &str,
        meaning: Meaning,
        reward: impl Fn(&Alternative) -> Scalar,
    ) -> Self {
        let settled = |_, state: &State| state.is_ending.then_some(Row::Known(Scalar::ZERO));
        Self::new(outline, name, meaning, settled, |_, option| reward(option))
    }

    /// The probability of coming to one of these states.
    pub fn reaching(outline: &Outline, name: &str, meaning: Meaning, targets: &[usize]) -> Self {
        let (hopeful, is_whole) = (outline.leading_to(targets), outline.is_whole());
        let settled = |place: usize, state: &State| match targets.contains(&place) {
            true if meaning == Meaning::AnyEnding => Some(Row::Free),
            true => Some(Row::Known(Scalar::ONE)),
            false => (state.is_ending || (is_whole && !hopeful[place]))
                .then_some(Row::Known(Scalar::ZERO)),
        };
        Self::new(outline, name, meaning.clone(), settled, |_, _| Scalar::ZERO)
    }

    /// Those of some outcomes, each with its endings. Of two, the second follows from the first.
    pub fn outcomes(outline: &Outline, name: &str, outcomes: &[(String, Vec<u32>)]) -> Self {
        let among = |endings: &[u32]| {
            Vec::from_iter(
                (0..outline.states.len())
                    .filter(|&state| endings.contains(&(outline.states[state].origin as u32))),
            )
        };
        match outcomes {
            [_, _, _, ..] if outline.is_whole() => {
                let endings =
                    Vec::from_iter(outcomes.iter().flat_map(|(_, endings)| among(endings)));
                Self::reaching(outline, name, Meaning::AnyEnding, &endings)
            }
            _ => {
                let (outcome, endings) = &outcomes[0];
                let name = crate::solve::first_steps::outcome_name(name, outcome);
                Self::reaching(outline, &name, Meaning::Outcome(outcome.clone()), &among(endings))
            }
        }
    }

    /// Takes the solver's `values` under best play, and picks best options with which play ends.
    pub fn choose(
        &mut self,
        values: Vec<Option<Scalar>>,
        chooser: impl Fn(usize) -> Option<Chooser>,
    ) {
        for (state, value) in values.into_iter().enumerate() {
            match (&mut self.rows[state], &value) {
                (Row::Known(_), _) => continue,
                (row, None) => *row = Row::Endless,
                (Row::Open { chooser: own, .. }, _) => *own = chooser(state),
                _ => {}
            }
            self.values[state] = value;
        }
        let mut is_settled: Vec<_> =
            self.rows.iter().map(|row| !matches!(row, Row::Open { .. })).collect();
        let advances = |state: usize, option: &Linear, is_settled: &[bool]| {
            option.at(&self.values) == self.values[state]
                && option.terms.keys().any(|&target| is_settled[target])
        };
        for state in (0..self.rows.len()).cycle().take(self.rows.len().min(100) * self.rows.len()) {
            if let (Row::Open { options, chosen, .. }, false) =
                (&mut self.rows[state], is_settled[state])
                && let Some(option) =
                    options.iter().position(|option| advances(state, option, &is_settled))
            {
                (*chosen, is_settled[state]) = (option, true);
            }
        }
        // Where it is best never to leave, nothing more is gained.
        for state in (0..self.rows.len()).filter(|&state| !is_settled[state]) {
            self.rows[state] = self.values[state].clone().map_or(Row::Endless, Row::Known);
        }
    }

    pub fn equation(&self, state: usize) -> Option<&Linear> {
        if let Row::Open { options, chosen, .. } = &self.rows[state] {
            Some(&options[*chosen])
        } else {
            None
        }
    }

    pub fn chosen(&self, state: usize) -> Option<usize> {
        if let Row::Open { chosen, .. } = self.rows[state] { Some(chosen) } else { None }
    }

    pub(super) fn solve(&mut self, outline: &Outline, budget: &Budget) -> Result<()> {
        if let Meaning::Within(steps) = self.meaning {
            let first = Vec::from_iter(
                self.values.iter().map(|known| known.clone().or(Some(Scalar::ZERO))),
            );
            let sweep = |before: &Vec<Option<Scalar>>| {
                Some(
                    (0..before.len())
                        .map(|state| {
                            self.equation(state)
                                .map_or(before[state].clone(), |side| side.at(before))
                        })
                        .collect(),
                )
            };
            if steps <= super::MOST_STEPS {
                self.sweeps =
                    std::iter::successors(Some(first), sweep).take(steps as usize + 1).collect();
                self.values = self.sweeps[steps as usize].clone();
            }
            return Ok(());
        }
        let steps = substitution::solve(self, |state| outline.states[state].depth, budget)?;
        for step in steps.iter().filter(|step| step.result().terms.is_empty()) {
            self.values[step.state] = Some(step.result().constant.clone());
        }
        self.steps = Some(steps).filter(|steps| substitution::is_short(steps));
        Ok(())
    }
}

/// The long run in one closed class.
pub(crate) struct Balance {
    /// For each member, what flows into it.
    pub inflows: BTreeMap<usize, Linear>,
    pub visits: Problem,
    /// The sum of the visits.
    pub total: Scalar,
    /// The probability of entering the class, and each member's share of the time.
    pub entering: Scalar,
    pub shares: Vec<Option<Scalar>>,
}

impl Balance {
    pub(super) fn new(
        outline: &Outline,
        class: &[usize],
        entering: &Scalar,
        budget: &Budget,
    ) -> Result<Self> {
        let mut inflows = BTreeMap::<_, Linear>::new();
        for &state in class {
            outline.moves(state).iter().for_each(|(target, chance)| {
                _ = inflows.entry(*target).or_default().terms.insert(state, chance.clone())
            });
        }
        let row = |state| match inflows.get(&state) {
            _ if state == class[0] => Row::Known(Scalar::ONE),
            Some(inflow) => Row::Open { chooser: None, options: vec![inflow.clone()], chosen: 0 },
            None => Row::Free,
        };
        let mut visits = Problem::of_rows(
            "",
            Meaning::Visits(class[0]),
            (0..outline.states.len()).map(row).collect(),
        );
        visits.solve(outline, budget)?;
        let total = visits.values.iter().flatten().fold(Scalar::ZERO, |sum, visits| &sum + visits);
        let shares = visits
            .values
            .iter()
            .map(|visits| Some(&(visits.as_ref()? / &total) * entering))
            .collect();
        Ok(Self { inflows, visits, total, entering: entering.clone(), shares })
    }
}
