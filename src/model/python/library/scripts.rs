//! What scripts use beside the game: tallies, progress bars and the like.

use super::builtins::range;
use super::{Native, Owner, nothing};
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Value};

const IRRATIONAL: &str = "pi e tau exp log log2 log10 sin cos tan";
const STATISTICS_WITHOUT_MEAN: &str = "std histogram stdev pstdev mode";

pub const TALLY: &[Native] = &[("get", |m, a| match m.exactly(a) {
    Ok([tally, key, Value::Int(0)]) => m.tallied(tally.reference(), key),
    _ => Err(m.reject(&a.positional[..1], "`get`")),
})];

pub const STDOUT: &[Native] = &[("write", |m, a| m.print(a)), ("flush", nothing)];

/// These change only how it looks.
pub const PHRASE: &[Native] = &[
    ("ljust", itself),
    ("rjust", itself),
    ("center", itself),
    ("strip", itself),
    ("rstrip", itself),
    ("zfill", itself),
    ("replace", itself),
];

pub const TQDM: &[Native] =
    &[("tqdm", itself), ("trange", |m, a| range(m, &a.positional[..].into()))];

/// A member that changes nothing, and so does no harm until a result depends on it.
pub fn unknown(module: Owner, name: &str) -> Option<Value> {
    let is_among = |names: &str| names.split(' ').any(|own| own == name);
    match module {
        Owner::Math | Owner::Numpy if is_among(IRRATIONAL) => {
            Some(Value::Unknown(Doubt::Irrational))
        }
        Owner::Statistics | Owner::Numpy if is_among(STATISTICS_WITHOUT_MEAN) => {
            Some(Value::Unknown(Doubt::Statistic))
        }
        _ => None,
    }
}

fn itself(_: &mut Machine, a: &Arguments) -> Step<Value> {
    a.positional
        .first()
        .copied()
        .ok_or_else(|| Stop::refuse("this is supported only around the items of a loop"))
}
