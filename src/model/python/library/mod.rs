//! The builtins, the methods and the modules that a simulation may use.
//!
//! A function that calls back into the user's code is written in Python, in `prelude.py`, so that
//! it can stop at a draw like any other.

mod arguments;
mod builtins;
mod collections;
mod format;
mod internal;
mod iterables;
mod itertools;
mod lists;
mod math;
mod numpy;
mod numpy_random;
mod random;
mod reading;
mod reductions;
mod scripts;
mod statistics;
mod strings;

use smallvec::SmallVec;

pub use scripts::{is_ignored, only_computes, unknown};

use super::machine::{Arguments, Machine};
use super::stop::Step;
use super::value::{ShortText, Value};

pub const PRELUDE: &str = include_str!("prelude.py");
/// Only a program that mentions numpy pays for compiling its part.
pub const PRELUDE_WITH_NUMPY: &str =
    concat!(include_str!("prelude.py"), include_str!("numpy_prelude.py"));

/// A name, and what it does. A method's first argument is its receiver. It changes nothing before
/// the last point at which it may need a draw.
pub type Native = (&'static str, fn(&mut Machine, &Arguments) -> Step<Value>);

macro_rules! owners {
    ($($owner:ident $name:literal $table:expr,)*) => {
        /// A module, or a type that has methods.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Owner { $($owner),* }

        impl Owner {
            pub const ALL: &[Self] = &[$(Self::$owner),*];
            /// Empty for what cannot be imported.
            const NAMES: &[&str] = &[$($name),*];
        }

        static TABLES: &[&[Native]] = &[$($table),*];
    };
}

owners! {
    Builtins "builtins" builtins::BUILTINS,
    Iterables "" iterables::BUILTINS,
    Internal "" internal::INTERNAL,
    List "" lists::LIST,
    Tuple "" lists::TUPLE,
    Dict "" collections::DICT,
    Counter "" collections::COUNTER,
    Set "" collections::SET,
    Text "" strings::TEXT,
    Number "" math::NUMBER,
    Random "random" random::RANDOM,
    ExactExplorer "exact_explorer" reading::EXACT_EXPLORER,
    Math "math" math::MATH,
    Fractions "fractions" math::FRACTIONS,
    Collections "collections" collections::COLLECTIONS,
    Itertools "itertools" itertools::ITERTOOLS,
    Copy "copy" collections::COPY,
    Time "time" builtins::TIME,
    Sys "sys" builtins::SYS,
    Stdout "sys.stdout" scripts::STDOUT,
    Argparse "argparse" arguments::ARGPARSE,
    Parser "" arguments::PARSER,
    Tally "" scripts::TALLY,
    Phrase "" scripts::PHRASE,
    Statistics "statistics" statistics::STATISTICS,
    Numpy "numpy" numpy::NUMPY,
    Array "" numpy::ARRAY,
    NumpyRandom "numpy.random" numpy_random::RANDOM,
    Tqdm "tqdm" scripts::TQDM,
    Pprint "pprint" scripts::PPRINT,
    Timeit "timeit" scripts::TIMEIT,
    Numba "numba" scripts::NUMBA,
    Functools "functools" itertools::FUNCTOOLS,
}

impl Owner {
    pub fn module(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|owner| owner.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// All that `import *` binds.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let constants = (self == Self::Math).then_some("inf");
        TABLES[self as usize].iter().map(|(name, _)| *name).chain(constants)
    }
}

#[inline]
pub fn native(index: u16) -> &'static Native {
    &TABLES[usize::from(index >> 8)][usize::from(index & 0xff)]
}

pub fn owner(index: u16) -> Owner {
    Owner::ALL[usize::from(index >> 8)]
}

pub fn member(owner: Owner, name: &str) -> Option<Value> {
    match (owner, TABLES[owner as usize].iter().position(|(own, _)| *own == name)) {
        (_, Some(place)) => Some(Value::Native((owner as u16) << 8 | place as u16)),
        (Owner::Builtins, None) => member(Owner::Iterables, name),
        (Owner::Sys, None) if name == "stdout" => Some(Value::Module(Owner::Stdout)),
        (Owner::Numpy, None) if name == "random" => Some(Value::Module(Owner::NumpyRandom)),
        (Owner::Math | Owner::Numpy, None) if name == "inf" => {
            Some(Value::Infinity { negative: false })
        }
        _ => None,
    }
}

/// Calls a builtin that draws nothing itself.
pub fn call(machine: &mut Machine, name: &str, arguments: &[Value]) -> Step<Value> {
    let Some(Value::Native(index)) = member(Owner::Builtins, name) else {
        unreachable!("{name} is a builtin")
    };
    native(index).1(machine, &arguments.into())
}

/// Whether `value` is the library's function of this name.
pub fn is(value: Value, name: &str) -> bool {
    matches!(value, Value::Native(index) if native(index).0 == name)
}

pub fn not_supported(owner: Owner, name: &str) -> String {
    let advice = match (owner, name) {
        (
            Owner::Math,
            "pi" | "e" | "tau" | "exp" | "log" | "log2" | "log10" | "sin" | "cos" | "tan",
        ) => ": its values are irrational",
        (Owner::Random, _) => {
            ": draw from finitely many values, or compare `random()` with numbers"
        }
        _ => "",
    };
    format!("`{}.{name}` is not supported{advice}", owner.name())
}

/// All that the library has under one name.
#[derive(Clone, Debug, Default)]
pub struct Members(SmallVec<[(Owner, Value); 1]>);

impl Members {
    pub fn named(name: &str) -> Self {
        Self(Owner::ALL.iter().filter_map(|&owner| Some((owner, member(owner, name)?))).collect())
    }

    #[inline]
    pub fn of(&self, owner: Owner) -> Option<Value> {
        self.0.iter().find(|(own, _)| *own == owner).map(|&(_, value)| value)
    }
}

pub fn character(symbol: char) -> Value {
    Value::Text(
        ShortText::new(symbol.encode_utf8(&mut [0; 4]).as_bytes()).expect("a character is short"),
    )
}

/// An argument that may be left out.
fn given(argument: Value) -> Option<Value> {
    Some(argument).filter(|&argument| !matches!(argument, Value::Unbound))
}

/// One that may also be `None`.
fn some(argument: Value) -> Option<Value> {
    given(argument).filter(|&argument| !matches!(argument, Value::None))
}

fn nothing(_: &mut Machine, _: &Arguments) -> Step<Value> {
    Ok(Value::None)
}

impl Machine<'_> {
    /// The arguments of a function that takes just so many, by position.
    #[inline]
    fn exactly<const N: usize>(&self, arguments: &Arguments) -> Step<[Value; N]> {
        self.bind(arguments, [""; N], N)
    }

    /// Those of a function that takes any number by position, and these by name.
    fn keywords<const N: usize>(
        &self,
        arguments: &Arguments,
        names: [&str; N],
    ) -> Step<[Value; N]> {
        self.bind(&Arguments { named: arguments.named.clone(), ..Arguments::default() }, names, 0)
    }

    fn flag(&self, argument: Value) -> Step<bool> {
        given(argument).map_or(Ok(false), |argument| self.truth(argument))
    }
}
