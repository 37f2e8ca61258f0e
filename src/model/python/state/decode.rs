//! A state as a machine.

use smallvec::SmallVec;

use super::bytes::{Reader, SMALL_BIAS, Tag};
use super::encode::Encoder;
use super::knowledge::Place;
use crate::chain::counters::Form;
use crate::model::python::code::Pc;
use crate::model::python::heap::{Kind, Order};
use crate::model::python::library::Owner;
use crate::model::python::machine::{Awaits, Frame, Machine, Origin};
use crate::model::python::number::Number;
use crate::model::python::stop::Step;
use crate::model::python::value::{NumberKind, Ref, Value, Values};
use crate::number::Scalar;

const KINDS: [NumberKind; 4] =
    [NumberKind::Int, NumberKind::Fraction, NumberKind::Float, NumberKind::Drifted];

struct Decoder<'a> {
    reader: Reader<'a>,
    queue: SmallVec<[(Ref, Place); 8]>,
    /// What the counters are. With none, they are the machine's new counters.
    forms: Option<&'a mut dyn Iterator<Item = Form>>,
    /// Whether objects learn their places.
    is_state: bool,
    /// The first score of each level, with the level's leader.
    levels: Vec<(u32, Value)>,
}

impl Machine<'_> {
    /// Becomes the state. Of an ending, it gives the result.
    #[inline]
    pub fn load(&mut self, state: &[u8]) -> Option<Value> {
        self.origins.clear();
        self.replace_with(Decoder::new(state, None, true))
    }

    /// The same, where the state's counters are these forms in the machine's.
    pub fn load_with(
        &mut self,
        state: &[u8],
        mut forms: impl Iterator<Item = Form>,
    ) -> Option<Value> {
        let (forms, is_state) = (Some(&mut forms as _), self.is_exploring);
        self.replace_with(Decoder::new(state, forms, is_state))
    }

    /// Leaves its garbage behind.
    pub fn collect(&mut self, encoder: &mut Encoder) -> Step<()> {
        encoder.whole(self)?;
        self.load_with(encoder.bytes(), Reader(encoder.effect()).forms().into_iter());
        Ok(())
    }

    /// The result of an ending that has no counters, as a new value of this machine.
    #[inline]
    pub fn load_result(&mut self, ending: &[u8]) -> Value {
        Decoder::new(&ending[1..], None, false).result(self)
    }

    /// The same, where the ending's counters are these forms.
    pub fn load_result_with(
        &mut self,
        ending: &[u8],
        mut forms: impl Iterator<Item = Form>,
    ) -> Value {
        Decoder::new(&ending[1..], Some(&mut forms), false).result(self)
    }

    #[inline]
    fn replace_with(&mut self, mut decoder: Decoder) -> Option<Value> {
        self.callers.clear();
        self.registers.clear();
        self.globals.clear();
        self.heap.clear();
        self.refresh();
        let (world, mut user_pc) = (self.world, 0);
        for _ in 0..decoder.reader.count() {
            let (both, base) = (decoder.reader.unsigned(), self.registers.len());
            let awaits = [Awaits::Result, Awaits::Return, Awaits::Retry][both as usize & 3];
            let frame = Frame { pc: (both >> 2) as Pc, base: base as u32, awaits };
            user_pc = if world.code.is_prelude(frame.pc) { user_pc } else { frame.pc };
            self.registers
                .resize(base + world.code.function_at(frame.pc).registers, Value::Unbound);
            for register in world.live(frame) {
                self.registers[base + register] = decoder.small_int().unwrap_or_else(|| {
                    decoder.other(self, self.register_place(frame.pc, register, user_pc))
                });
            }
            self.callers.push(frame);
        }
        let Some(running) = self.callers.pop() else { return Some(decoder.result(self)) };
        (self.pc, self.base) = (running.pc, running.base as usize);
        for slot in 0..decoder.reader.count() {
            let value = decoder.value(self, Place::of(self.global_name(slot)));
            self.globals.push(value);
        }
        decoder.items(self);
        None
    }
}

impl<'a> Decoder<'a> {
    #[inline]
    fn new(
        bytes: &'a [u8],
        forms: Option<&'a mut dyn Iterator<Item = Form>>,
        is_state: bool,
    ) -> Self {
        Self { reader: Reader(bytes), queue: SmallVec::new(), forms, is_state, levels: Vec::new() }
    }

    #[inline]
    fn result(&mut self, machine: &mut Machine) -> Value {
        let result = self.value(machine, Place::of(0));
        self.items(machine);
        result
    }

    #[inline]
    fn items(&mut self, machine: &mut Machine) {
        let mut done = 0;
        while let Some(&(object, place)) = self.queue.get(done) {
            for index in 0..machine.heap.items(object).len() {
                machine.heap.items_mut(object)[index] = match self.small_int() {
                    Some(int) => int,
                    None => self.other(machine, machine.item_position(object, place, index).place),
                };
            }
            done += 1;
        }
    }

    #[inline]
    fn small_int(&mut self) -> Option<Value> {
        (self.reader.0[0] < Tag::FIRST)
            .then(|| Value::Int(i64::from(self.reader.byte()) - SMALL_BIAS))
    }

    #[inline]
    fn value(&mut self, machine: &mut Machine, place: Place) -> Value {
        self.small_int().unwrap_or_else(|| self.other(machine, place))
    }

    fn other(&mut self, machine: &mut Machine, place: Place) -> Value {
        let reader = &mut self.reader;
        match Tag::ALL[usize::from(reader.byte() - Tag::FIRST)] {
            Tag::Unbound => Value::Unbound,
            Tag::None => Value::None,
            Tag::False => Value::Bool(false),
            Tag::True => Value::Bool(true),
            Tag::Int => Value::Int(reader.signed()),
            Tag::Ratio => Value::Ratio {
                kind: KINDS[reader.count()],
                denom: reader.index(),
                numer: reader.signed(),
            },
            Tag::Infinity => Value::Infinity { negative: reader.byte() == 1 },
            Tag::Big => machine
                .heap
                .new_number(Number { kind: KINDS[reader.count()], value: reader.scalar() }),
            Tag::Text => {
                machine.heap.new_text(str::from_utf8(reader.slice()).expect("a string was written"))
            }
            Tag::FrozenBig => Value::Big(reader.index()),
            Tag::FrozenText => Value::LongText(reader.index()),
            Tag::Frozen => Value::Object(reader.index()),
            Tag::Seen => Value::Object(self.queue[reader.count()].0),
            Tag::New => {
                let (kind, order) = (Kind::ALL[reader.count()], reader.index());
                let order = [Order::Known, Order::OfSet]
                    .get(order as usize)
                    .copied()
                    .unwrap_or_else(|| Order::Forgotten(order - 2));
                let object = machine.heap.alloc_in(
                    order,
                    kind,
                    std::iter::repeat_n(Value::Unbound, reader.count()),
                );
                machine.heap.header_mut(object.reference()).place =
                    Some(place).filter(|_| self.is_state);
                self.queue.push((object.reference(), place));
                object
            }
            Tag::Tuple => {
                let items: Values =
                    (0..reader.count()).map(|_| self.value(machine, place)).collect();
                machine.heap.alloc(Kind::Tuple, items)
            }
            Tag::Function => Value::Function(reader.index()),
            Tag::Native => Value::Native(reader.index() as u16),
            Tag::Module => Value::Module(Owner::ALL[reader.count()]),
            Tag::Counter => {
                let both = reader.index();
                let origin = Origin { treatment: both >> 1, has_floor: both & 1 == 1 };
                let rest = if machine.stride_of(origin) > 1 { reader.signed() } else { 0 };
                let floor = machine.floor_of(origin) + rest;
                let value = match self.forms.as_mut().and_then(Iterator::next) {
                    Some(form) => machine.form_value(Form {
                        constant: &form.constant + &Scalar::from(floor),
                        ..form
                    }),
                    None => {
                        machine.origins.push(origin);
                        Value::Counter { counter: machine.origins.len() as u32 - 1, offset: floor }
                    }
                };
                self.levels.extend(machine.is_level(origin).then_some((origin.treatment, value)));
                value
            }
            Tag::Level => {
                let (leader, gap) = (reader.index(), Value::Int(reader.signed()));
                let (_, first) =
                    self.levels.iter().find(|(own, _)| *own == leader).expect("it came first");
                let [first, gap] =
                    [*first, gap].map(|each| machine.heap.form(each).expect("it is numeric"));
                machine.form_value(first.plus(&Scalar::ONE, &gap))
            }
            Tag::Card => Value::Card {
                identity: reader.index(),
                pile: self.other(machine, place).reference(),
            },
            Tag::Unknown => Value::Unknown(reader.doubt()),
        }
    }
}
