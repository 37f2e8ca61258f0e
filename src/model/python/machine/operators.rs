//! Truth, and the arithmetic operators on every type.

use std::cmp::Ordering;

use super::Machine;
use crate::chain::counters::Form;
use crate::model::python::code::{Binary, Comparison, Unary};
use crate::model::python::heap::{Kind, Order};
use crate::model::python::number::{self, Number};
use crate::model::python::state::knowledge::Lesson;
use crate::model::python::stop::{Step, lazily};
use crate::model::python::value::{Doubt, NumberKind, Value, Values};
use crate::number::Scalar;
use crate::number::narrow;

/// Trials may take so many turns, as with `if game % 2`.
const LONGEST_PERIOD: i64 = 8;

impl Machine<'_> {
    #[inline]
    pub fn truth(&self, value: Value) -> Step<bool> {
        match value {
            Value::Bool(truth) => Ok(truth),
            Value::Int(number) => Ok(number != 0),
            Value::Ratio { numer, .. } if self.tape.is_none() => Ok(numer != 0),
            Value::None => Ok(false),
            _ => self.truth_of_other(value),
        }
    }

    fn truth_of_other(&self, value: Value) -> Step<bool> {
        match (value, self.heap.kind_of(value)) {
            (Value::Text(text), _) => Ok(!text.as_bytes().is_empty()),
            _ if self.tape.is_some() && (value.is_number() || self.is_float(value)) => {
                self.compare(Comparison::NotEqual, value, Value::Int(0))
            }
            (Value::Big(_) | Value::Counter { .. } | Value::Form(_), _) => {
                Ok(self.ordering(value, Value::Int(0))? != Ordering::Equal)
            }
            (Value::Unknown(_) | Value::Card { .. }, _) => Err(self.reject(&[value], "truth")),
            (_, Some((kind, _))) if kind.is_stand_in() => Err(self.reject(&[value], "truth")),
            (_, Some((Kind::History | Kind::TextHistory, history))) => {
                self.has_recent(history, 1).map(|()| true)
            }
            (_, Some((Kind::Instance, _))) => {
                self.refuse_special(value, &["__bool__", "__len__"]).map(|()| true)
            }
            _ => Ok(self.length(value) != Some(0)),
        }
    }

    pub fn unary(&mut self, op: Unary, value: Value) -> Step<Value> {
        match (op, value) {
            (Unary::Not, _) => Ok(Value::Bool(!self.truth(value)?)),
            (Unary::Negate | Unary::Plus, _) if self.tape.is_some() && self.is_float(value) => {
                self.signed(value, op == Unary::Negate)
            }
            (Unary::Negate, Value::Infinity { negative }) => {
                Ok(Value::Infinity { negative: !negative })
            }
            (Unary::Negate, Value::Ratio { kind, denom, numer }) if numer > i64::MIN => {
                Ok(Value::Ratio { kind, denom, numer: -numer })
            }
            (Unary::Negate, _) => self.binary(Binary::Subtract, Value::Int(0), value),
            (Unary::Plus, _) => self.binary(Binary::Add, Value::Int(0), value),
            (Unary::Invert, Value::Bool(_)) if self.has_numpy() => {
                self.check_truths().map(|()| value)
            }
            (Unary::Invert, _) => self.binary(Binary::Xor, Value::Int(-1), value),
        }
    }

    pub fn binary(&mut self, op: Binary, left: Value, right: Value) -> Step<Value> {
        if let (Binary::Add | Binary::Subtract, Value::Bool(_), Value::Bool(_)) = (op, left, right)
        {
            self.check_truths()?;
        }
        if let (Some(a), Some(b)) = (left.small_int(), right.small_int())
            && let Some(result) = number::on_words(op, a, b)
        {
            let is_logic = matches!(
                (op, left, right),
                (Binary::Or | Binary::Xor | Binary::And, Value::Bool(_), Value::Bool(_))
            );
            return Ok(if is_logic { Value::Bool(result != 0) } else { Value::Int(result) });
        }
        if self.tape.is_some() && self.gives_float(op, left, right) {
            return self.audited(op, left, right);
        }
        self.unrounded(op, left, right)
    }

    pub(super) fn unrounded(&mut self, op: Binary, left: Value, right: Value) -> Step<Value> {
        if left.is_number() && right.is_number() {
            return self.arithmetic(op, left, right);
        }
        let kinds = [left, right].map(|value| self.heap.kind_of(value).map(|(kind, _)| kind));
        let is_numeric = |value: Value| value.is_number() || value.is_counter();
        match (op, left, right, kinds) {
            (Binary::Modulo, ..) if left.is_text() => lazily(self.interpolate(left, right)),
            (Binary::Add, .., [Some(Kind::Phrase), _] | [_, Some(Kind::Phrase)]) => {
                self.join_phrases(left, right)
            }
            (_, Value::Unknown(Doubt::Irrational), other, _)
            | (_, other, Value::Unknown(Doubt::Irrational), _)
                if other.is_counter() || matches!(other, Value::Unknown(_)) =>
            {
                Err(self.reject(&[other], "this operator"))
            }
            (
                Binary::Modulo,
                Value::Unknown(Doubt::Trial { at, remainder }),
                Value::Int(modulus @ 1..=LONGEST_PERIOD),
                _,
            ) => match self.world.knowledge.period(at) {
                period if period % modulus == 0 => Ok(Value::Int(i64::from(remainder) % modulus)),
                1 => Err(Lesson::Period(at, modulus).into()),
                _ => Ok(Value::Unknown(Doubt::TrialNumber(at))),
            },
            (_, Value::Unknown(doubt), ..) | (_, _, Value::Unknown(doubt), _) => {
                Ok(Value::Unknown(doubt.passed_on()))
            }
            _ if is_numeric(left) && is_numeric(right) => self.linear(op, left, right),
            (.., [Some(Kind::Uniform), _] | [_, Some(Kind::Uniform)]) => {
                self.on_uniform(op, left, right)
            }
            (Binary::Add | Binary::Subtract, Value::Infinity { .. }, ..) if is_numeric(right) => {
                Ok(left)
            }
            (Binary::Add, _, Value::Infinity { .. }, _) if is_numeric(left) => Ok(right),
            (Binary::Add, ..) => self.concatenate(left, right),
            (Binary::Multiply, Value::Int(_) | Value::Bool(_), ..) => self.repeat(right, left),
            (Binary::Multiply, ..) => self.repeat(left, right),
            (
                Binary::Or | Binary::And | Binary::Xor | Binary::Subtract,
                _,
                _,
                [Some(a), Some(b)],
            ) if a.is_set() && b.is_set() => self.combine_sets(op, left, right),
            (Binary::Or, _, _, [Some(Kind::Dict), Some(Kind::Dict)]) => {
                let merged = self.copy(left.reference());
                self.merge(merged, right).map(|()| merged)
            }
            _ => Err(self.reject(&[left, right], "this operator")),
        }
    }

    /// `left op= right`, which changes a container in place.
    pub fn update(&mut self, op: Binary, left: Value, right: Value) -> Step<Value> {
        let result = match (op, self.heap.kind_of(left)) {
            (Binary::Add, Some((Kind::List | Kind::History | Kind::Sink, _))) => {
                self.extend(left, right).map(|()| left)
            }
            (Binary::Or, Some((Kind::Dict, _))) => self.merge(left, right).map(|()| left),
            (_, Some((Kind::List | Kind::Set, object))) => {
                let result = self.binary(op, left, right)?;
                let Value::Object(result) = result else {
                    return Err(self.reject(&[result], "this operator"));
                };
                self.overwrite(object, result).map(|()| left)
            }
            (_, Some((kind, _)))
                if kind.is_dict() || matches!(kind, Kind::History | Kind::Instance) =>
            {
                Err(self.reject(&[left, right], "this operator"))
            }
            _ => self.binary(op, left, right),
        }?;
        self.exhaust_spent();
        Ok(result)
    }

    fn arithmetic(&mut self, op: Binary, left: Value, right: Value) -> Step<Value> {
        let [a, b] = [left, right].map(|value| self.heap.number(value).expect("both are numbers"));
        let result = a.combine(op, &b)?;
        let words = (a.value.bits() + result.value.bits()) / 64;
        self.spend(32 + words * words.clamp(4, 200));
        if matches!(op, Binary::FloorDivide | Binary::Modulo) && (a.is_rounded() || b.is_rounded())
        {
            let quotient = &a.value / &b.value;
            if quotient.number().is_some_and(|whole| whole.denom.is_one() && !whole.is_zero()) {
                self.note_tie();
            }
        }
        Ok(self.heap.new_number(result))
    }

    /// Where at least one is a counter.
    fn linear(&mut self, op: Binary, left: Value, right: Value) -> Step<Value> {
        let [a, b] = [left, right].map(|value| self.heap.form(value).expect("both are numeric"));
        let form = match op {
            _ if self.is_blanked => return Err(self.reject(&[right, left], "this operator")),
            Binary::Add => a.plus(&Scalar::ONE, &b),
            Binary::Subtract => a.plus(&(-1).into(), &b),
            Binary::Multiply if left.is_number() => Form::default().plus(&a.constant, &b),
            Binary::Multiply if right.is_number() => Form::default().plus(&b.constant, &a),
            Binary::Divide if right.is_number() && !b.constant.is_zero() => {
                Form::default().plus(&(&Scalar::ONE / &b.constant), &a)
            }
            Binary::Modulo | Binary::FloorDivide if let Value::Int(divisor @ 1..) = right => {
                self.check_multiple(left, &a, divisor)?;
                let constant = self.form_value(Form::constant(a.constant.clone()));
                let rest = self.binary(op, constant, right)?;
                let Some(rest) = self.heap.form(rest).filter(|_| op == Binary::FloorDivide) else {
                    return Ok(rest);
                };
                rest.plus(&(&Scalar::ONE / &b.constant), &Form { constant: Scalar::ZERO, ..a })
            }
            _ => return Err(self.reject(&[right, left], "this operator")),
        };
        self.spend(64 * (1 + form.terms.len()));
        number::check_bits(form.constant.bits() as f64)?;
        form.terms.iter().try_for_each(|(_, factor)| number::check_bits(factor.bits() as f64))?;
        let is_sum =
            matches!(op, Binary::Add | Binary::Subtract) && left.is_counter() && right.is_counter();
        Ok(self.form_value(if is_sum { self.world.trials.settle(form) } else { form }))
    }

    /// Each term of the `form` of `value` must be an int that `divisor` divides.
    fn check_multiple(&self, value: Value, form: &Form, divisor: i64) -> Step<()> {
        let unknown = || self.reject(&[value], "this operator");
        for (counter, factor) in &form.terms {
            let origin = self
                .origins
                .get(*counter as usize)
                .filter(|origin| origin.treatment != self.treatment_of_totals());
            let origin = *origin.ok_or_else(unknown)?;
            let share = factor / &divisor.into();
            let stride = share
                .number()
                .and_then(|share| i64::try_from(&share.denom).ok())
                .ok_or_else(unknown)?;
            if !origin.has_floor || self.stride_of(origin) % stride != 0 {
                return Err(Lesson::Stride(origin.treatment, stride).into());
            }
        }
        Ok(())
    }

    /// A form has no type. Where its counters cancel, a whole number is taken for an int.
    pub fn form_value(&mut self, form: Form) -> Value {
        if !form.terms.is_empty() {
            return self.heap.new_form(form);
        }
        let is_whole = form.constant.number().is_some_and(|number| number.denom.is_one());
        let kind = if is_whole { NumberKind::Int } else { NumberKind::Drifted };
        self.heap.new_number(Number { value: form.constant, kind })
    }

    fn concatenate(&mut self, left: Value, right: Value) -> Step<Value> {
        if let (Some(a), Some(b)) = (self.heap.text(&left), self.heap.text(&right)) {
            self.reserve((a.len() + b.len()) as f64 / 16.0)?;
            return Ok(self.heap.new_text([a, b].concat()));
        }
        match (self.heap.kind_of(left), self.heap.kind_of(right)) {
            (Some((kind @ (Kind::List | Kind::Tuple), a)), Some((other, b))) if kind == other => {
                let mut items = Values::from_slice(self.heap.items(a));
                self.reserve((items.len() + self.heap.items(b).len()) as f64)?;
                items.extend_from_slice(self.heap.items(b));
                Ok(self.heap.alloc_in(self.order_of(left).and(self.order_of(right)), kind, items))
            }
            (Some((Kind::History, history)), Some((Kind::List, _))) => {
                let longer = self.copy(history);
                self.extend(longer, right).map(|()| longer)
            }
            (Some((Kind::TextHistory, history)), None) if right.is_text() => {
                self.continue_text(history, right)
            }
            _ => Err(self.reject(&[left, right], "`+`")),
        }
    }

    fn repeat(&mut self, sequence: Value, times: Value) -> Step<Value> {
        let (kind, text) = (self.heap.kind_of(sequence), self.heap.text(&sequence));
        if text.is_none() && !matches!(kind, Some((Kind::List | Kind::Tuple, _))) {
            return Err(self.reject(&[sequence, times], "`*`"));
        }
        let times = narrow(self.integer(times)?.max(0));
        if let Some(text) = text {
            self.reserve(text.len() as f64 * times as f64 / 16.0)?;
            return Ok(self.heap.new_text(text.repeat(times)));
        }
        let (kind, items) = (
            self.heap.kind(sequence.reference()),
            Values::from_slice(self.heap.items(sequence.reference())),
        );
        self.reserve(items.len() as f64 * times as f64)?;
        let order = if times == 0 { Order::Known } else { self.order_of(sequence) };
        Ok(self.heap.alloc_in(order, kind, items.iter().copied().cycle().take(items.len() * times)))
    }
}
