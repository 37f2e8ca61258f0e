//! Each thing that the page asks about a model.

use exact_explorer::explain::{self, Lesson, Section, Subject};
use exact_explorer::render::{Document, Markup, Screen};
use exact_explorer::report::{self, Layout, Report};
use exact_explorer::solve::{self, Answer, Question, Value, cards};
use exact_explorer::{BigRational, Budget, Error, Rational, Result, audit};
use serde::Deserialize;

use crate::model::{Fields, Model};

const WORDS: Layout = Layout::Text(Screen { colour: false, shorten: false });
const MOST_GRAPHS: usize = 2;

#[derive(Deserialize)]
#[serde(tag = "job", rename_all = "lowercase")]
pub enum Job {
    Answer {
        model: Fields,
    },
    Pictures {
        model: Fields,
    },
    Derivation {
        model: Fields,
    },
    Audit {
        model: Fields,
    },
    /// The model at each of some values of a parameter.
    Graph {
        parameter: String,
        variants: Vec<(f64, Fields)>,
    },
    Handout {
        model: Fields,
    },
    Worksheet {
        model: Fields,
    },
    Key {
        model: Fields,
    },
    Json {
        model: Fields,
    },
}

impl Job {
    /// A file's text for the last four, and else a part of the page.
    pub fn run(&self, budget: &Budget) -> Result<String> {
        let lesson = |model: &Fields, sections| model.parse(budget)?.lesson(sections, budget);
        let part =
            |report: Report| report.document().cloned().unwrap_or_default().abridged().html_part();
        Ok(match self {
            Self::Answer { model } => part(model.parse(budget)?.report(WORDS, budget)?),
            Self::Pictures { model } => {
                let sections = [Section::Rules, Section::Diagram, Section::Distribution];
                lesson(model, &sections)?.handout.pictures().html_part()
            }
            Self::Derivation { model } => lesson(model, &[])?.handout.html_part(),
            Self::Audit { model } => part(model.parse(budget)?.audit(budget)?),
            Self::Graph { parameter, variants } => graphs(parameter, variants, budget),
            Self::Handout { model } => lesson(model, &[])?.handout.render(Markup::Html),
            Self::Worksheet { model } => lesson(model, &[])?.worksheet.render(Markup::Html),
            Self::Key { model } => lesson(model, &[])?.key.render(Markup::Html),
            Self::Json { model } => {
                let mut json = Vec::new();
                let report = model.parse(budget)?.report(Layout::Json, budget)?;
                report.write(&mut json).expect("a vector takes any bytes");
                String::from_utf8_lossy(&json).into_owned()
            }
        })
    }
}

/// A variant with no answer has no point, and the budget may end the line early.
fn graphs(parameter: &str, variants: &[(f64, Fields)], budget: &Budget) -> String {
    let solved: Vec<_> = variants
        .iter()
        .take_while(|_| budget.check().is_ok())
        .filter_map(|(x, model)| Some((*x, model.parse(budget).ok()?.means(budget).ok()?)))
        .collect();
    let count = solved.iter().map(|(_, means)| means.len()).max().unwrap_or(0);
    let graph = |index: usize| {
        let point = |(x, means): &(f64, Vec<Option<f64>>)| Some((*x, (*means.get(index)?)?));
        let name =
            if count == 1 { "the answer".to_owned() } else { format!("result {}", index + 1) };
        Document::graph(parameter, &name, solved.iter().filter_map(point).collect()).html_part()
    };
    (0..count.min(MOST_GRAPHS)).map(graph).collect()
}

impl Model {
    fn solve(&self, budget: &Budget) -> Result<Answer> {
        let question = &Question::default();
        match self {
            Self::Program(program) => solve::program(program, question, budget),
            Self::Chain(file) => solve::chain(file, question, budget),
            Self::Prism(model) => solve::prism(model, question, budget),
            Self::Dice(_) | Self::Cards(_) => unreachable!("they have answers of their own"),
        }
    }

    fn report(&self, layout: Layout, budget: &Budget) -> Result<Report> {
        match self {
            Self::Dice(game) => {
                let answers = solve::dice(&game.clone().into(), &Question::default(), budget)?;
                let textbook = audit::textbook_runs(&answers, budget)?;
                report::dice(answers, textbook, layout, budget)
            }
            Self::Cards(deck) => {
                let answers = cards::answers((*deck).into(), &Default::default(), budget)?;
                report::cards(answers, layout, budget)
            }
            _ => report::solve(vec![self.solve(budget)?], layout, budget),
        }
    }

    /// For cards, the first player's share of the deals.
    fn means(&self, budget: &Budget) -> Result<Vec<Option<f64>>> {
        let near = |mean: Option<&Value>| Some(Rational::from(mean?.fraction()?.clone()).to_f64());
        Ok(match self {
            Self::Dice(game) => solve::dice(&game.clone().into(), &Question::default(), budget)?
                .means()
                .map(near)
                .collect(),
            Self::Cards(deck) => {
                let answers = cards::answers((*deck).into(), &Default::default(), budget)?;
                let counts = answers.decks.into_iter().filter_map(|answer| answer.counts);
                let share = |counts: Box<cards::Counts>| {
                    let share = BigRational::new(counts.first.into(), counts.total.into());
                    Some(Rational::from(share).to_f64())
                };
                counts.map(share).collect()
            }
            _ => self.solve(budget)?.means().map(|(_, mean)| near(mean)).collect(),
        })
    }

    fn lesson(&self, sections: &[Section], budget: &Budget) -> Result<Lesson> {
        let question = Question::default();
        let subject = match self {
            Self::Dice(game) => Subject::Dice(game),
            Self::Cards(deck) => Subject::Cards(*deck),
            Self::Program(program) => Subject::Program(program),
            Self::Chain(file) => Subject::Chain(file, &question),
            Self::Prism(model) => Subject::Prism(model),
        };
        let options = explain::Options { title: None, sections: sections.to_vec() };
        explain::lesson(subject, &options, budget)
    }

    fn audit(&self, budget: &Budget) -> Result<Report> {
        let plain = Question::default();
        let model = match self {
            Self::Cards(_) => {
                return Err(Error::Conflict(
                    "card counts are whole numbers, so there is no float to audit",
                ));
            }
            Self::Dice(game) if !game.is_board() => {
                let question = audit::Question { narrowest: true, ..Default::default() };
                let findings = audit::findings(&game.clone().into(), &question, budget)?;
                return report::audit(findings, WORDS, budget);
            }
            Self::Dice(game) => audit::Model::Game(game),
            Self::Program(program) => audit::Model::Program(program),
            Self::Chain(file) => audit::Model::Chain(file, &plain),
            Self::Prism(model) => audit::Model::Prism(model),
        };
        let question = audit::ModelQuestion { narrowest: true, ..Default::default() };
        let results = audit::model(model, &question, budget)?;
        report::audited(results, &question.options.tolerance, WORDS, budget)
    }
}
