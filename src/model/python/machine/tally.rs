//! Dicts of counts, such as `counts[roll] += 1`. Which keys have come up is no part of a state.
//!
//! Treatments outlive heaps, so a key that is no int or short string is *packed* into a number.

use super::Machine;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::library;
use crate::model::python::state::Encoder;
use crate::model::python::state::knowledge::{Lesson, Treatment, Watch};
use crate::model::python::stop::Step;
use crate::model::python::value::{Doubt, Ref, Value, Values};

fn is_packed(key: &Value) -> bool {
    matches!(key, Value::Unknown(Doubt::Packed(_)))
}

impl Machine<'_> {
    pub(super) fn counts_from_zero(&self, dict: Ref) -> bool {
        self.heap.kind(dict) == Kind::DefaultDict && library::is(self.heap.items(dict)[0], "int")
    }

    fn packed(&mut self, key: Value) -> Option<Value> {
        if matches!(key, Value::Int(_) | Value::Text(_)) {
            return Some(key);
        }
        (key.is_inline() || key.is_text() || self.flat_tuple(key).is_some()).then_some(())?;
        let mut encoder = Encoder::default();
        encoder.ending(self, key).ok()?;
        Some(Value::Unknown(Doubt::Packed(self.world.knowledge.shape_number(encoder.bytes()))))
    }

    fn unpacked(&mut self, key: Value) -> Value {
        let Value::Unknown(Doubt::Packed(shape)) = key else { return key };
        self.load_result(&self.world.knowledge.shape(shape))
    }

    /// Whether no two of these are equal, as `1` and `True` are, unless they are packed alike.
    fn are_apart(&mut self, keys: &[Value]) -> Step<bool> {
        if !keys.iter().any(is_packed) {
            return Ok(true);
        }
        let keys: Values = keys.iter().map(|&key| self.unpacked(key)).collect();
        let set = self.new_set(Kind::Set, Order::Known, &keys)?;
        Ok(self.length(set) == Some(keys.len()))
    }

    /// Makes a dict one in place.
    pub fn begin_tally(&mut self, dict: Ref, treatment: u32) -> Step<()> {
        let (Treatment::Tally(keys), kind) =
            (self.world.knowledge.treatment(treatment).1, self.heap.kind(dict))
        else {
            return Ok(());
        };
        let otherwise = Lesson::Inspected(treatment);
        if (kind == Kind::DefaultDict && !self.counts_from_zero(dict)) || !self.are_apart(keys)? {
            return Err(otherwise.into());
        }
        let mut items = Values::from_slice(&[Value::Bool(kind != Kind::Dict), Value::None]);
        items.extend(keys.iter().flat_map(|&key| [key, Value::Int(0)]));
        for [key, count] in self.pairs(dict) {
            let key = self.packed(key).filter(|_| count.is_number() || count.is_counter());
            let key = key.ok_or(otherwise)?;
            let place = keys
                .binary_search(&key)
                .map_err(|_| Lesson::Watch(treatment, Watch::Count(key)))?;
            items[3 + 2 * place] = count;
        }
        self.heap.replace(dict, &items);
        let header = self.heap.header_mut(dict);
        (header.kind, header.order) = (Kind::Tally, Order::Forgotten(treatment));
        Ok(())
    }

    fn pairs(&self, dict: Ref) -> Vec<[Value; 2]> {
        self.entries(dict).map(|entry| [entry[0], entry[1]]).collect()
    }

    /// Where a key's count is if it has come up in any play, or else the key as it would be kept.
    fn count_place(&mut self, tally: Ref, key: Value) -> Step<Result<usize, Value>> {
        let packed =
            self.packed(key).ok_or_else(|| self.reject(&[key, Value::Object(tally)], "a key"))?;
        if let Some(entry) = self.entries(tally).position(|entry| entry[0] == packed) {
            return Ok(Ok(3 + 2 * entry));
        }
        let keys: Values = self.entries(tally).map(|entry| entry[0]).chain([packed]).collect();
        if self.are_apart(&keys)? {
            Ok(Err(packed))
        } else {
            Err(self.reject(&[Value::Object(tally)], "a key"))
        }
    }

    pub fn tallied(&mut self, tally: Ref, key: Value) -> Step<Value> {
        Ok(self
            .count_place(tally, key)?
            .map_or(Value::Int(0), |place| self.heap.items(tally)[place]))
    }

    pub(super) fn set_tallied(&mut self, tally: Ref, key: Value, count: Value) -> Step<()> {
        match (self.count_place(tally, key)?, self.heap.header(tally).order) {
            (Ok(place), _) => self.heap.items_mut(tally)[place] = count,
            (Err(key), Order::Forgotten(treatment)) => {
                return Err(Lesson::Watch(treatment, Watch::Count(key)).into());
            }
            _ => unreachable!("a tally has a treatment"),
        }
        Ok(())
    }

    /// A dict that was made from the listing of `source`. Of a tally, its keys are no surer.
    pub fn relisted(&mut self, source: Value, dict: Value) -> Step<Value> {
        let Some((Kind::Tally, tally)) = self.heap.kind_of(source) else { return Ok(dict) };
        let mut items = Values::from_slice(&[Value::Bool(false), Value::None]);
        for [key, _] in self.pairs(tally) {
            let listed = self.unpacked(key);
            items.extend([key, self.lookup(dict.reference(), listed)?.unwrap_or(Value::Int(0))]);
        }
        Ok(self.heap.alloc_in(self.heap.header(tally).order, Kind::Tally, items))
    }

    /// Gives a tally the counts of its listing, which a loop has changed.
    pub fn take_listing(&mut self, source: Value, listing: Value) -> Step<()> {
        if source != listing {
            let changed = self.relisted(source, listing)?;
            let counts = Values::from_slice(&self.heap.items(changed.reference())[2..]);
            self.heap.items_mut(source.reference())[2..].copy_from_slice(&counts);
        }
        Ok(())
    }

    /// For a loop that only prints or adds up: a tally as a dict of the keys that can have come up.
    pub fn listing(&mut self, value: Value) -> Value {
        let Some((Kind::Tally, tally)) = self.heap.kind_of(value) else { return value };
        let mut entries = self.pairs(tally);
        entries.retain(|entry| entry[1] != Value::Int(0));
        entries.iter_mut().for_each(|entry| entry[0] = self.unpacked(entry[0]));
        entries.sort_by(|a, b| self.standard_order(a[0], b[0]));
        self.heap.alloc(Kind::Dict, entries.into_iter().flatten())
    }
}
