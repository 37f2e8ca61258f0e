//! Which commands a state enables, without trying each guard.
//!
//! Most of a guard is tests of one variable each. For each value of a variable, a table has the set of
//! commands whose tests of that variable it passes. Only those in all of a state's sets are tried further.

use crate::model::prism::modules::Modules;
use crate::model::prism::syntax::Operation;
use crate::model::prism::term::{Checked, Field, Term};
use crate::number::narrow;

/// The table of one variable has at most so many words, and takes at most so many tests to fill.
const MOST_WORDS: u64 = 1 << 20;
const MOST_TESTS: u64 = 1 << 23;

pub struct Guards {
    /// A set of commands has so many words.
    words: usize,
    /// Those whose guards are not plainly false.
    possible: Vec<u64>,
    tables: Vec<(Field, Vec<u64>)>,
    /// By command, the tests that no table has.
    rest: Vec<Vec<Term>>,
}

impl Guards {
    pub fn new(modules: &Modules) -> Self {
        let (words, parts): (_, Vec<_>) = (
            modules.commands.len().div_ceil(64),
            modules.commands.iter().map(|command| command.guard.parts(Operation::And)).collect(),
        );
        let (mut possible, mut tests) = (vec![0; words], vec![Vec::new(); modules.variables.len()]);
        let mut is_settled: Vec<_> = parts.iter().map(|parts| vec![false; parts.len()]).collect();
        for (command, parts) in parts.iter().enumerate() {
            possible[command / 64] |= 1 << (command % 64);
            for (place, part) in parts.iter().enumerate() {
                match &part.reads {
                    Some(reads) if reads.start() == reads.end() => {
                        tests[*reads.start()].push((command, place))
                    }
                    None if let Ok(holds) = part.holds([][..].into()) => {
                        possible[command / 64] &= !(u64::from(!holds) << (command % 64));
                        is_settled[command][place] = true;
                    }
                    _ => {}
                }
            }
        }
        let (mut tables, mut state) = (Vec::new(), vec![0; modules.width]);
        for (field, tests) in modules.variables.iter().map(|variable| variable.field).zip(tests) {
            let values = field.high.abs_diff(field.low).saturating_add(1);
            if tests.is_empty()
                || values
                    > (MOST_WORDS / words as u64).min(MOST_TESTS / tests.len() as u64).min(1 << 16)
            {
                continue;
            }
            let mut table = vec![u64::MAX; narrow(values) * words];
            tests.iter().for_each(|&(command, place)| is_settled[command][place] = true);
            for (value, set) in (field.low..=field.high).zip(table.chunks_mut(words)) {
                field.write(&mut state, value);
                for &(command, place) in &tests {
                    match parts[command][place].holds(state[..].into()) {
                        Ok(holds) => set[command / 64] &= !(u64::from(!holds) << (command % 64)),
                        // It is a fault only if play comes to it.
                        Err(_) => is_settled[command][place] = false,
                    }
                }
            }
            tables.push((field, table));
        }
        let unsettled = |(parts, is_settled): (Vec<&Term>, Vec<bool>)| {
            parts
                .into_iter()
                .zip(is_settled)
                .filter(|(_, is_settled)| !is_settled)
                .map(|(part, _)| part.clone())
                .collect()
        };
        Self {
            words,
            possible,
            tables,
            rest: parts.into_iter().zip(is_settled).map(unsettled).collect(),
        }
    }

    /// Ascending.
    #[inline]
    pub fn enabled(
        &self,
        state: &[u64],
        candidates: &mut Vec<u64>,
        enabled: &mut Vec<usize>,
    ) -> Checked<()> {
        candidates.clone_from(&self.possible);
        for (field, table) in &self.tables {
            let set = &table[field.offset(state) as usize * self.words..][..self.words];
            candidates.iter_mut().zip(set).for_each(|(word, passing)| *word &= passing);
        }
        enabled.clear();
        for (index, mut word) in candidates.iter().copied().enumerate() {
            'commands: while word != 0 {
                let command = 64 * index + word.trailing_zeros() as usize;
                word &= word - 1;
                for test in &self.rest[command] {
                    if !test.holds(state.into())? {
                        continue 'commands;
                    }
                }
                enabled.push(command);
            }
        }
        Ok(())
    }
}
