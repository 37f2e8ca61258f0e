//! Python's values, each in two words that own nothing.

use crate::number::narrow;
use smallvec::SmallVec;

use super::code::Name;
use super::library::Owner;

pub type Values = SmallVec<[Value; 8]>;

/// The number of an object in the heap.
pub type Ref = u32;

/// Python's `==` is a method of the machine. This one asks for the same representation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    /// What a variable holds before it is assigned, and once it is dead.
    #[default]
    Unbound,
    None,
    Bool(bool),
    Int(i64),
    /// A float or a `Fraction`, in lowest terms.
    Ratio {
        kind: NumberKind,
        denom: u32,
        numer: i64,
    },
    Infinity {
        negative: bool,
    },
    /// A boxed number that fits neither of the above, or that mentions the symbol.
    Big(u32),
    /// A finite float of a float run, by its place among the heap's.
    Rounded(u32),
    Text(ShortText),
    LongText(u32),
    Object(Ref),
    /// One with no defaults and no cells.
    Function(u32),
    Native(u16),
    Module(Owner),

    /// One of the counters of the last state, plus a constant. Its value is not known.
    Counter {
        counter: u32,
        offset: i64,
    },
    /// Any other boxed form in those counters.
    Form(u32),
    /// An item of a shuffled list that nobody has looked at. It is never in a register.
    Card {
        pile: Ref,
        identity: u32,
    },
    /// It does no harm unless something depends on it.
    Unknown(Doubt),
}

/// Arithmetic on two kinds gives the later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum NumberKind {
    Int,
    Fraction,
    /// CPython has the nearest double.
    Float,
    /// A float that CPython has computed with rounding.
    Drifted,
}

/// Why something is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Doubt {
    /// States leave it out, by the treatment with this number.
    Treatment(u32),
    /// This name was taken to be dead at this loop.
    Forgotten { at: u32, name: Name },
    /// It is the least of some counters of this treatment, and so is not below their floor.
    Least(u32),
    /// It depends on the order of a set.
    SetOrder,
    /// The refusal with this number says why.
    Unsupported(u32),
    /// It is text that CPython may write otherwise.
    Wording,
    /// It is the variable of this trial loop, with this remainder by the loop's period.
    Trial { at: u32, remainder: u32 },
    /// It depends on that variable.
    TrialNumber(u32),
    /// It is no linear function of what this trial loop adds up.
    Nonlinear(u32),
    /// The same, for a loop that is short enough to be followed pass by pass.
    Followed(u32),
    /// In a tally, it stands for the key that has the shape with this number.
    Packed(u32),
    /// It comes from a plot or a clock.
    Ignored,
    /// It is the NaN of a float run.
    Nan,
    /// It is an irrational function of known numbers.
    Irrational,
    /// It comes from a statistic that has no exact mean.
    Statistic,
    /// It comes from the module or the function of this name, which is only known to change nothing.
    Foreign(Name),
}

impl Doubt {
    /// Whether such a value is a new one, so that nothing that is done to it can change any other.
    pub fn is_apart(self) -> bool {
        matches!(self, Self::Ignored | Self::Statistic | Self::Foreign(_))
    }

    /// That about a value which is computed from this one.
    #[must_use]
    pub fn passed_on(self) -> Self {
        match self {
            Self::Trial { at, .. } => Self::TrialNumber(at),
            Self::Least(treatment) => Self::Treatment(treatment),
            _ => self,
        }
    }
}

const SHORT_BYTES: usize = 14;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ShortText {
    /// Padded with zeros, so that the derived order is that of the text.
    bytes: [u8; SHORT_BYTES],
    length: u8,
}

impl ShortText {
    #[inline]
    pub fn new(text: &[u8]) -> Option<Self> {
        let mut bytes = [0; SHORT_BYTES];
        bytes.get_mut(..text.len())?.copy_from_slice(text);
        Some(Self { bytes, length: text.len() as u8 })
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length as usize]
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).expect("it was made from a whole string")
    }
}

impl Value {
    pub fn count(count: usize) -> Self {
        Self::Int(count as i64)
    }

    /// For a field that the machine itself wrote as an index.
    pub fn index(self) -> usize {
        let Self::Int(index) = self else { unreachable!("{self:?} is no index") };
        narrow(index)
    }

    /// For a field that the machine itself wrote as an object.
    pub fn reference(self) -> Ref {
        let Self::Object(object) = self else { unreachable!("{self:?} is no object") };
        object
    }

    /// An int or a bool that fits a word.
    #[inline]
    pub fn small_int(self) -> Option<i64> {
        match self {
            Self::Int(value) => Some(value),
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    /// Whether it is a finite number of known value.
    pub fn is_number(self) -> bool {
        matches!(
            self,
            Self::Bool(_) | Self::Int(_) | Self::Ratio { .. } | Self::Big(_) | Self::Rounded(_)
        )
    }

    pub fn is_counter(self) -> bool {
        matches!(self, Self::Counter { .. } | Self::Form(_))
    }

    pub fn is_text(self) -> bool {
        matches!(self, Self::Text(_) | Self::LongText(_))
    }

    /// Whether it means the same in any heap.
    pub fn is_inline(self) -> bool {
        matches!(
            self,
            Self::None | Self::Bool(_) | Self::Int(_) | Self::Ratio { .. } | Self::Text(_)
        )
    }
}
