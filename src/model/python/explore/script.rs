//! What a script has printed, over all its endings.

use super::Explored;
use crate::chain::counters::Form;
use crate::error::join;
use crate::model::python::code::Pc;
use crate::model::python::machine::Machine;
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::value::Value;
use crate::{Error, Result};

pub(crate) enum Piece {
    Text(String),
    /// At each ending, and the instruction that prints it.
    Number(Vec<Form>, Pc),
}

/// Its instruction, and its numbers with the text before each and after the last.
struct Line {
    site: Pc,
    texts: Vec<String>,
    numbers: Vec<Form>,
    has_irrational: bool,
}

fn lines(machine: &Machine, mut output: Value) -> Vec<Line> {
    let (mut lines, is_irrational) =
        (Vec::new(), |piece: &Value| matches!(piece, Value::Unknown(_)));
    while let Value::Object(line) = output {
        let [site, pieces @ .., before] = machine.heap.items(line) else {
            unreachable!("a line has both")
        };
        let (mut texts, mut numbers) = (vec![String::new()], Vec::new());
        for piece in pieces {
            texts.last_mut().into_iter().for_each(|text| {
                *text += machine.heap.text(piece).unwrap_or(if is_irrational(piece) {
                    "…"
                } else {
                    ""
                })
            });
            texts.extend(
                machine
                    .heap
                    .form(*piece)
                    .map(|number| numbers.push(number))
                    .map(|()| String::new()),
            );
        }
        lines.push(Line {
            site: site.index() as Pc,
            texts,
            numbers,
            has_irrational: pieces.iter().any(is_irrational),
        });
        output = *before;
    }
    lines.reverse();
    lines
}

impl Explored<'_> {
    /// The lines that have numbers. Text that differs by chance is left out.
    pub fn printed(&self) -> Result<Vec<Vec<Piece>>> {
        let (code, mut machine) = (&self.program.code, self.machine());
        let output = |&ending: &u32| {
            machine
                .load(self.states.get(ending as usize))
                .map(|output| lines(&machine, output))
                .unwrap_or_default()
        };
        let all: Vec<_> = self.chain.graph.endings.iter().map(output).collect();
        // With no branch outside the trials, such a number is a constant.
        let branches = self.chain.graph.moves.len() >= self.chain.graph.len();
        if let Some(line) =
            all.iter().flatten().find(|line| line.has_irrational && branches && !code.is_partial)
        {
            return Err(code
                .sources
                .diagnostic(code.span(line.site), super::trace::IRRATIONAL)
                .into());
        }
        let Some(longest) = all.iter().max_by_key(|lines| lines.len()) else {
            return Ok(Vec::new());
        };
        let merge = |(index, line): (usize, &Line)| {
            let same: Option<Vec<_>> = all
                .iter()
                .map(|lines| {
                    lines.get(index).filter(|other| {
                        (other.site, other.numbers.len()) == (line.site, line.numbers.len())
                    })
                })
                .collect();
            let message = "whether this prints its numbers depends on chance, so they have no mean: print them in every case, or ask a question such as 'play()'";
            let same =
                same.ok_or_else(|| code.sources.diagnostic(code.span(line.site), message))?;
            let mut pieces = Vec::new();
            for (place, text) in line.texts.iter().enumerate() {
                pieces.push(Piece::Text(if same.iter().all(|other| other.texts[place] == *text) {
                    text.clone()
                } else {
                    " … ".to_owned()
                }));
                pieces.extend((place < line.numbers.len()).then(|| {
                    Piece::Number(
                        same.iter().map(|other| other.numbers[place].clone()).collect(),
                        line.site,
                    )
                }));
            }
            Ok(pieces)
        };
        longest.iter().enumerate().map(merge).collect()
    }

    /// The refusal of a number that this instruction prints, or none if the script may go without it.
    pub fn refusal(&self, site: Pc, cause: &str) -> Option<Error> {
        let code = &self.program.code;
        let diagnostic = code.sources.diagnostic(code.span(site), cause);
        (!code.is_partial).then(|| diagnostic.note(super::trace::PARTIAL).into())
    }

    /// For each trial loop whose passes are not alike.
    pub fn carried_over(&self) -> Vec<String> {
        let (code, carried) = (
            &self.program.code,
            self.carried.lock().map(|carried| carried.clone()).unwrap_or_default(),
        );
        let note = |(index, names): (u32, std::collections::BTreeSet<String>)| {
            let (line, names) = (
                code.sources.line(code.loops[index as usize].span),
                join(names.iter().map(|name| format!("`{name}`")), ", "),
            );
            format!(
                "In the loop on line {line}, this carries over from one pass to the next: {names}. If the passes are meant to be separate trials, that is a bug. The means are those of the script as it is written."
            )
        };
        let matters = |(index, _): &(u32, _)| self.knowledge.knows(Lesson::Linked(*index));
        carried.into_iter().filter(matters).map(note).collect()
    }
}
