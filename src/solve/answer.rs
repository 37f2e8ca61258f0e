//! What `exact solve` finds, for any kind of model.

use super::first_steps::outcome_name;
use super::question::Summary;
use super::{Question, Value};
use crate::number::Scalar;

/// The results for a model; see [`report::solve`](crate::report::solve).
#[derive(Clone, Debug)]
pub struct Answer {
    pub(crate) question: Question,
    pub(crate) settings: Vec<(String, String)>,
    pub(crate) symbol: Option<String>,
    pub(crate) states: usize,
    pub(crate) model: Model,
    pub(crate) finish_probability: Option<Value>,
    /// Whether that needs saying.
    pub(crate) may_never_end: bool,
    pub(crate) results: Vec<Finding>,
    /// The names of the states that `--steps` lists.
    pub(crate) listed: Vec<String>,
    pub(crate) strategy: Option<Strategy>,
    pub(crate) notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Model {
    Chain {
        moves: usize,
        start: String,
    },
    Program,
    Prism,
    /// The lines that it prints.
    Script(Vec<Vec<Wording>>),
}

#[derive(Clone, Debug)]
pub(crate) enum Wording {
    Text(String),
    /// The result with this index.
    Result(usize),
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub name: String,
    pub content: Content,
}

/// `from_each` is by listed state.
#[derive(Clone, Debug)]
pub(crate) enum Content {
    Number { summary: Box<Summary>, from_each: Option<Vec<Option<Value>>> },
    Truth { holds: bool, from_each: Option<Vec<bool>> },
    Outcomes { names: Vec<String>, chances: Vec<Value>, from_each: Option<Vec<Vec<Value>>> },
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Strategy {
    /// The choices that may be the first.
    pub first: Vec<Decision>,
    /// Variables that are enough to tell a best option.
    pub depends_on: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Decision>>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Decision {
    pub line: usize,
    pub state: String,
    pub option: String,
}

impl Answer {
    /// The number of states in its chain.
    pub fn states(&self) -> usize {
        self.states
    }

    /// The probability that play ever ends. A PRISM model has no endings.
    pub fn finish_probability(&self) -> Option<&Value> {
        self.finish_probability.as_ref()
    }

    /// The results that are numbers, each with its name and its mean if it has one.
    pub fn means(&self) -> impl Iterator<Item = (&str, Option<&Value>)> {
        self.results.iter().filter_map(|Finding { name, content }| match content {
            Content::Number { summary, .. } => Some((&**name, summary.mean.as_ref())),
            _ => None,
        })
    }

    /// The properties that are true or false, each with its name.
    pub fn truths(&self) -> impl Iterator<Item = (&str, bool)> {
        self.results.iter().filter_map(|Finding { name, content }| match content {
            Content::Truth { holds, .. } => Some((&**name, *holds)),
            _ => None,
        })
    }

    /// For the other results: the result's name, an outcome, and its probability.
    pub fn outcomes(&self) -> impl Iterator<Item = (&str, &str, &Value)> {
        self.results.iter().flat_map(|Finding { name, content }| {
            let listed = if let Content::Outcomes { names, chances, .. } = content {
                Some(names.iter().zip(chances))
            } else {
                None
            };
            listed.into_iter().flatten().map(move |(outcome, chance)| (&**name, &**outcome, chance))
        })
    }

    /// The result or the outcome of this name, if it is known exactly.
    pub(crate) fn exact(&self, name: &str) -> Option<Scalar> {
        let mean = self.means().find(|(own, _)| *own == name).and_then(|(_, mean)| mean);
        let chance =
            || self.outcomes().find(|(result, outcome, _)| outcome_name(result, outcome) == name);
        mean.or_else(|| chance().map(|(.., chance)| chance))?.scalar()
    }

    /// What was assumed, and where Python's own floats may give another answer.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}
