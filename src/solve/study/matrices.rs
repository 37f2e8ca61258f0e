//! The matrices of an absorbing chain, as textbooks have them.

use super::outline::Outline;
use crate::linear::equations::{Equations, Row};
use crate::number::Scalar;
use crate::{Budget, Result};

const MOST_STATES: usize = 15;
/// Formulas are wide.
const MOST_WITH_SYMBOL: usize = 4;

type Matrix = Vec<Vec<Scalar>>;

/// Each has a row for each transient state.
pub(crate) struct Matrices {
    pub transient: Vec<usize>,
    pub endings: Vec<usize>,
    /// One step among the transient states, and from those to the endings.
    pub q: Matrix,
    pub r: Matrix,
    /// (I − Q)⁻¹, the sums of its rows, and its product with R.
    pub n: Matrix,
    pub t: Vec<Scalar>,
    pub b: Matrix,
}

impl Matrices {
    /// For a small chain that is sure to end.
    pub(super) fn new(outline: &Outline, budget: &Budget) -> Result<Option<Self>> {
        let (endings, transient): (Vec<_>, Vec<_>) =
            (0..outline.states.len()).partition(|&state| outline.states[state].is_ending);
        let has_symbol = transient
            .iter()
            .flat_map(|&state| outline.moves(state))
            .any(|(_, chance)| chance.number().is_none());
        let most = if has_symbol { MOST_WITH_SYMBOL } else { MOST_STATES };
        let is_absorbing = outline.is_whole()
            && !outline.has_choices()
            && !outline.leading_to(&endings).contains(&false);
        if !is_absorbing || !(2..=most).contains(&transient.len()) || endings.len() > MOST_STATES {
            return Ok(None);
        }
        let block = |columns: &[usize]| -> Matrix {
            let chance = |from, to| {
                outline
                    .moves(from)
                    .iter()
                    .find(|(target, _)| *target == to)
                    .map(|(_, chance)| chance.clone())
            };
            transient
                .iter()
                .map(|&from| {
                    columns.iter().map(|&to| chance(from, to).unwrap_or_default()).collect()
                })
                .collect()
        };
        let (q, r, mut n) = (block(&transient), block(&endings), vec![Vec::new(); transient.len()]);
        for column in 0..transient.len() {
            let row = |(index, chances): (usize, &Vec<Scalar>)| Row {
                constant: u8::from(index == column).into(),
                terms: (0..)
                    .zip(chances.iter().cloned())
                    .filter(|(_, chance)| !chance.is_zero())
                    .collect(),
            };
            let visits = Equations { rows: q.iter().enumerate().map(row).collect() }
                .eliminate(true, budget)?;
            n.iter_mut().zip(visits.unwrap_or_default()).for_each(|(row, visits)| row.push(visits));
        }
        let dot = |row: &[Scalar], factor: &dyn Fn(usize) -> Scalar| {
            row.iter()
                .enumerate()
                .fold(Scalar::ZERO, |sum, (index, each)| &sum + &(each * &factor(index)))
        };
        let t = n.iter().map(|row| dot(row, &|_| Scalar::ONE)).collect();
        let b = n
            .iter()
            .map(|row| {
                (0..endings.len())
                    .map(|ending| dot(row, &|state| r[state][ending].clone()))
                    .collect()
            })
            .collect();
        Ok(Some(Self { transient, endings, q, r, n, t, b }))
    }
}
