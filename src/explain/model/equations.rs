//! What one result's unknowns mean, and their equations.

use std::collections::BTreeSet;

use crate::chain::counters::Chooser;
use crate::explain::notation::{Notation, Shown, equalities};
use crate::explain::sheet::{Section, Sheet, blank};
use crate::render::Document;
use crate::render::document::Prose;
use crate::render::math::Math;
use crate::solve::study::{Meaning, Problem, Row};

/// Of a large model so many equations are shown, of any so many known values, and of a state so many options.
const MOST_TELLING: usize = 4;
const MOST_KNOWN: usize = 16;
const MOST_OPTIONS: usize = 6;
/// These sections speak of the unknowns.
const WITH_UNKNOWNS: [Section; 4] =
    [Section::Equations, Section::Solution, Section::Choices, Section::Check];

/// One problem, and the letter for its unknowns.
pub(in crate::explain) struct Topic<'a> {
    pub problem: &'a Problem,
    pub letter: &'a str,
    pub notation: &'a Notation<'a>,
    /// A chain's results have our own names, and its outcomes are states.
    pub is_chain: bool,
    /// Whether the result says only how its number compares with a bound.
    pub is_compared: bool,
}

impl Topic<'_> {
    pub fn unknown(&self, state: usize) -> Shown {
        self.notation.unknown(self.letter, state)
    }

    /// The states that have equations, or a few of them.
    pub fn open(&self) -> Vec<usize> {
        let outline = self.notation.outline;
        let mut open: Vec<_> = (0..outline.states.len())
            .filter(|&state| self.problem.equation(state).is_some())
            .collect();
        if !outline.is_whole() {
            open.sort_by_key(|&state| outline.states[state].depth);
            let hidden = open.len().saturating_sub(MOST_TELLING);
            open.drain(open.len().saturating_sub(hidden + 1)..open.len().saturating_sub(1));
        }
        open
    }

    pub(super) fn title(&self) -> String {
        let (name, label) = (&self.problem.name, |state| self.notation.label(state));
        match (&self.problem.meaning, self.is_chain) {
            (Meaning::Finishing, _) => "The chance of finishing".to_owned(),
            (Meaning::Entering(state), _) => format!("The chance of coming to {}", label(*state)),
            (Meaning::Steps, true) => "The mean number of steps".to_owned(),
            (Meaning::Rest, true) => "The mean reward".to_owned(),
            (Meaning::Outcome(outcome), true) => format!("The chance of ending in {outcome}"),
            (Meaning::Outcome(outcome), false) => format!("The chance of {outcome}"),
            (Meaning::AnyEnding, _) => "The chance of each ending".to_owned(),
            (Meaning::Truth, _) => format!("The chance that {name} is true"),
            (Meaning::Property | Meaning::Within(_), _) => format!("The value of {name}"),
            _ => format!("The mean of {name}"),
        }
    }

    pub fn define(&self, sheet: &mut Sheet) {
        let (Notation { state_word: state, step_word: step, .. }, letter) =
            (self.notation, self.letter);
        let (name, own) = (Prose::name(&self.problem.name), |text: &str| {
            Prose::marked(format!("Let ${letter}(s)$ be {text}"))
        });
        let value_of =
            if self.is_compared { "the number behind the bound in " } else { "the value of " };
        let from = &*format!(", when play goes on from {state} $s$.");
        let text = match (&self.problem.meaning, self.is_chain) {
            (Meaning::Steps, true) => {
                own(&format!("the mean number of {step}s still to take from {state} $s$."))
            }
            (Meaning::Steps, false) => {
                let offset = &self.problem.offset;
                let shift = match offset.sign() {
                    Some(sign) if sign.is_lt() => {
                        Prose::from(" less ") + self.notation.number(&-offset).math
                    }
                    Some(sign) if sign.is_gt() => {
                        Prose::from(" plus ") + self.notation.number(offset).math
                    }
                    _ => Prose::default(),
                };
                Prose::from("In every play, ")
                    + name
                    + " is the number of steps"
                    + shift
                    + ". "
                    + own("the mean number of steps still to take from state $s$.")
            }
            (Meaning::Rest, true) => own("the mean reward still to be earned from state $s$."),
            (Meaning::Rest, false) => {
                own("the mean of what is still to be added to ") + name + from
            }
            (Meaning::Truth, _) => own("the probability that ") + name + " is true" + from,
            (Meaning::Outcome(outcome), true) => {
                own("the probability of ending in ") + Prose::name(outcome) + from
            }
            (Meaning::Outcome(outcome), false) => {
                own("the probability that the result is ") + Prose::name(outcome) + from
            }
            (Meaning::Finishing, _) => own("the probability of ever ending") + from,
            (Meaning::Entering(first), _) => {
                own("the probability of ever coming to ") + self.notation.state(*first) + from
            }
            (Meaning::AnyEnding, _) => {
                own("the probability of one chosen ending")
                    + from
                    + " It is 1 at that ending and 0 at the others. If we leave those values open, one solution serves for every choice."
            }
            (Meaning::Property, _) => own(value_of) + name + " in state $s$.",
            (Meaning::Within(steps), _) => {
                Prose::marked(format!("Let ${letter}_k(s)$ be {value_of}"))
                    + name
                    + &*format!(" in state $s$, with a bound of $k$ steps in place of {steps}.")
            }
            _ => own("the mean of ") + name + from,
        };
        let best = if self.notation.outline.has_choices() {
            " From there on, every choice is the best one."
        } else {
            ""
        };
        if WITH_UNKNOWNS.into_iter().any(|section| sheet.has(section)) {
            sheet.give(|document| document.plain(text + best));
        }
    }

    /// The letters for the left side of an equation, and for the right.
    fn letters(&self) -> [String; 2] {
        let indices =
            if let Meaning::Within(_) = self.problem.meaning { ["_k", "_{k-1}"] } else { [""; 2] };
        indices.map(|index| format!("{}{index}", self.letter))
    }

    pub fn equations(&self, sheet: &mut Sheet) {
        let (open, [left, _], word) = (self.open(), self.letters(), self.notation.state_word);
        if open.is_empty() {
            return sheet.remark(Section::Equations, |remark| {
                self.known(remark, &[self.notation.outline.start])
            });
        }
        let question = format!(
            "Where is ${left}$ known at once? For each {word} below, write an equation by following one {}.",
            self.notation.step_word
        );
        let blanks = |blanks: &mut Document| {
            blanks.room(1);
            open.iter().for_each(|&state| {
                blanks.equation(self.notation.unknown(&left, state).math + " = " + Math::Blank(32))
            });
        };
        sheet.ask(Section::Equations, Prose::marked(question), blanks, |answer| {
            self.write_equations(answer, &open)
        });
    }

    fn write_equations(&self, document: &mut Document, open: &[usize]) {
        let (Notation { state_word: word, step_word: step, outline, .. }, [left, right]) =
            (self.notation, self.letters());
        let options = |&state: &usize| {
            if let Row::Open { options, .. } = &self.problem.rows[state] {
                &options[..]
            } else {
                &[]
            }
        };
        let targets: BTreeSet<_> =
            open.iter().flat_map(options).flat_map(|side| side.terms.keys().copied()).collect();
        self.known(document, &Vec::from_iter(targets));
        let gain = match &self.problem.meaning {
            Meaning::Steps => format!("That {step} counts 1. To it we add"),
            _ if open.iter().flat_map(options).any(|side| !side.constant.is_zero()) => {
                "The equation starts with what that step adds on average. To it we add".to_owned()
            }
            _ => "So we add up".to_owned(),
        };
        let choice = if open.iter().any(|state| options(state).len() > 1) {
            " Where there is a choice, each option has such a sum, and the best one counts."
        } else {
            ""
        };
        let such_as = if outline.is_whole() { "" } else { " Here are a few of these equations." };
        document.say(format!("From any other {word}, play takes one {step} and goes on from where that leads. {gain} the value of each such {word}, times the probability of getting there.{choice}{such_as}"));
        for &state in open {
            let Row::Open { chooser, options, .. } = &self.problem.rows[state] else { continue };
            let mut sides: Vec<_> =
                options.iter().map(|side| self.notation.side(&right, side)).collect();
            if sides.len() > MOST_OPTIONS {
                sides.splice(2..sides.len() - 1, [Shown::exactly("⋯")]);
            }
            let all = sides
                .into_iter()
                .reduce(|all, next| all.then(", ", next))
                .expect("it has an option");
            let best = if *chooser == Some(Chooser::Minimizer) { "min" } else { "max" };
            let side = if options.len() > 1 {
                Shown::exactly(best).then("", all.bracketed())
            } else {
                all
            };
            document.equation(equalities([self.notation.unknown(&left, state), side]));
        }
    }

    fn where_known(&self, states: &[usize]) -> &'static str {
        let (rows, outline) = (&self.problem.rows, self.notation.outline);
        let in_play = states.iter().filter(|&&state| !outline.states[state].is_ending);
        let known = Vec::from_iter(in_play.filter_map(|&state| match &rows[state] {
            Row::Known(value) => Some(value),
            _ => None,
        }));
        match self.problem.meaning {
            _ if known.is_empty() => "Where play is over",
            Meaning::Entering(_) => "Where play is sure to come there, or no longer can",
            Meaning::Outcome(_) | Meaning::Finishing if known.iter().all(|own| own.is_zero()) => {
                "Where play is over, or where no moves lead to the ending that we ask for"
            }
            _ => "Where play is over, or where no way of going on can change it",
        }
    }

    /// Those among some states that need no equation.
    fn known(&self, document: &mut Document, states: &[usize]) {
        let [letter, _] = self.letters();
        let known = |&state: &usize| match &self.problem.rows[state] {
            Row::Known(value) => Some(equalities([
                self.notation.unknown(&letter, state),
                self.notation.number(value),
            ])),
            _ => None,
        };
        let mut known: Vec<_> = states.iter().filter_map(known).collect();
        if known.len() > MOST_KNOWN {
            known.splice(MOST_KNOWN / 2..known.len() - 1, ["⋯".into()]);
        }
        if let Some(all) = known.into_iter().reduce(|all, next| all + ", " + next) {
            document.say(format!("{}, the value is known at once:", self.where_known(states)));
            document.equation(all);
        }
        let endless: Vec<_> = states
            .iter()
            .copied()
            .filter(|&state| matches!(self.problem.rows[state], Row::Endless))
            .collect();
        if !endless.is_empty() {
            document.plain(Prose::from("From ") + self.notation.states(&endless, "and") + ", play may never come to its end, so an option that can lead there is ruled out.");
        }
    }

    pub(super) fn start_blank(&self, document: &mut Document) {
        let letter = if let Meaning::Within(steps) = self.problem.meaning {
            format!("{}_{{{steps}}}", self.letter)
        } else {
            self.letter.to_owned()
        };
        document.equation(
            self.notation.unknown(&letter, self.notation.outline.start).math + " = " + blank(),
        );
    }
}
