//! Numbers on their way to being printed.
//!
//! Formatting a number gives a *phrase*, which still has the number, and rounding one gives the number
//! with a mark. If anything but `print` needs the real result, that instruction gives it from then on.

use super::{Arguments, Machine};
use crate::model::python::code::{Code, Pc};
use crate::model::python::heap::Kind;
use crate::model::python::library::{self};
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::stop::Step;
use crate::model::python::value::{Doubt, Value, Values};

impl Machine<'_> {
    /// Where it stands, unless what it makes there must be the real thing.
    fn may_put_off(&self) -> Option<Value> {
        let pc: Pc = self.user_pc();
        (self.world.code.is_script && !self.world.knowledge.knows(Lesson::Spell(pc)))
            .then_some(Value::Int(pc.into()))
    }

    pub fn rounded(&mut self, number: Value) -> Option<Value> {
        let site = self.may_put_off().filter(|_| number.is_number() || number.is_counter())?;
        Some(self.heap.alloc(Kind::Rounded, [site, number]))
    }

    /// `value` as a phrase, unless it has no number in it.
    pub fn phrase(&mut self, value: Value) -> Step<Option<Value>> {
        let Some(site) = self.may_put_off().filter(|_| !value.is_text()) else { return Ok(None) };
        let mut pieces = Values::from_slice(&[site]);
        self.add_pieces(value, 0, &mut pieces)?;
        Ok((!pieces[1..].iter().all(|piece| piece.is_text()))
            .then(|| self.heap.alloc(Kind::Phrase, pieces)))
    }

    fn add_pieces(&mut self, value: Value, depth: usize, pieces: &mut Values) -> Step<()> {
        let (open, close, object) = match self.heap.kind_of(value) {
            Some((Kind::Phrase | Kind::Rounded, object)) => {
                pieces.extend_from_slice(&self.heap.items(object)[1..]);
                return Ok(());
            }
            Some((Kind::Tally, _)) => ("{", "}", self.listing(value).reference()),
            Some((Kind::Array, _)) => return self.add_pieces(self.list_in(value), depth, pieces),
            Some((Kind::History, list)) if let Some(mean) = self.each_result(list)? => {
                pieces.extend([self.heap.new_text("["), mean, self.heap.new_text(", …]")]);
                return Ok(());
            }
            Some((Kind::List, list)) if depth < 4 => ("[", "]", list),
            Some((Kind::Tuple, tuple)) if depth < 4 => ("(", ")", tuple),
            Some((kind, dict)) if kind.is_dict() && depth < 4 => ("{", "}", dict),
            _ if value.is_number() || value.is_counter() || matches!(value, Value::Unknown(_)) => {
                pieces.push(value);
                return Ok(());
            }
            _ => {
                let text = if depth > 0 { self.repr(value) } else { self.str(value) };
                pieces.push(crate::model::python::stop::lazily(
                    text.map(|text| self.heap.new_text(text)),
                )?);
                return Ok(());
            }
        };
        let width = self.heap.kind(object).layout().1;
        let items: Values = if width == 1 {
            self.in_order(object)?.into()
        } else {
            self.entries(object).flatten().copied().collect()
        };
        pieces.push(self.heap.new_text(open));
        for (index, item) in items.into_iter().enumerate() {
            pieces.extend(
                (index > 0)
                    .then(|| self.heap.new_text(if index % width == 0 { ", " } else { ": " })),
            );
            self.add_pieces(item, depth + 1, pieces)?;
        }
        pieces.push(self.heap.new_text(close));
        Ok(())
    }

    /// Where at least one is a phrase.
    pub(super) fn join_phrases(&mut self, left: Value, right: Value) -> Step<Value> {
        let mut pieces = Values::from_slice(&[Value::None]);
        for part in [right, left] {
            match self.heap.kind_of(part) {
                Some((Kind::Phrase, phrase)) => {
                    pieces[0] = self.heap.items(phrase)[0];
                    pieces.insert_from_slice(1, &self.heap.items(phrase)[1..]);
                }
                None if part.is_text() || matches!(part, Value::Unknown(_)) => {
                    pieces.insert(1, part)
                }
                _ => return Err(self.reject(&[left, right], "`+`")),
            }
        }
        self.reserve(pieces.len() as f64)?;
        Ok(self.heap.alloc(Kind::Phrase, pieces))
    }

    /// The output is a list of lines, each linked to the one before. A line with no number is left out.
    pub fn print(&mut self, arguments: &Arguments) -> Step<Value> {
        if !self.world.code.is_script || self.is_narrating() {
            return Ok(Value::None);
        }
        let separator = arguments
            .named
            .iter()
            .find(|&&(name, value)| self.world.code.name(name) == "sep" && value.is_text());
        let (separator, mut pieces) =
            (separator.map_or(library::character(' '), |&(_, value)| value), Values::new());
        for (index, &value) in arguments.positional.iter().enumerate() {
            pieces.extend((index > 0).then_some(separator));
            self.add_pieces(value, 0, &mut pieces)?;
        }
        for piece in &mut pieces {
            *piece = match *piece {
                Value::Unknown(Doubt::Ignored | Doubt::Wording) => library::character('…'),
                Value::Unknown(
                    Doubt::Nonlinear(_)
                    | Doubt::Statistic
                    | Doubt::Foreign(_)
                    | Doubt::Unsupported(_),
                ) if self.world.code.is_partial => library::character('?'),
                // It may be the same in every play.
                Value::Unknown(Doubt::Irrational) => *piece,
                Value::Unknown(doubt) => return Err(doubt.into()),
                other => other.small_int().map_or(other, Value::Int),
            };
        }
        if !pieces.iter().all(|piece| piece.is_text()) {
            let (before, site) = (self.global(Code::OUTPUT)?, Value::Int(self.user_pc().into()));
            let line =
                self.heap.alloc(Kind::Printed, [site].into_iter().chain(pieces).chain([before]));
            self.set_global(Code::OUTPUT, line)?;
        }
        Ok(Value::None)
    }
}
