//! What scripts use beside the game: tallies, progress bars and the like.

use super::builtins::range;
use super::{Native, Owner, member, nothing};
use crate::model::python::code::Name;
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::stop::{Step, Stop};
use crate::model::python::value::{Doubt, Value};

const IRRATIONAL: &str = "pi e tau exp log log2 log10 sin cos tan";
const STATISTICS_WITHOUT_MEAN: &str = "std histogram stdev pstdev mode";
const FOR_SHOW: &str =
    "matplotlib seaborn plotly datetime logging warnings progressbar colorama os csv";
const ONLY_COMPUTING: &str = "pandas scipy tabulate prettytable";
/// numpy's functions that store into an array, or have a method that does.
const CHANGING_ARRAYS: &str = "put put_along_axis putmask place copyto fill_diagonal nan_to_num add subtract multiply divide negative nditer ndarray lib reshape ravel transpose squeeze";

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

pub const TQDM: &[Native] = &[
    ("tqdm", |_, a| Ok(a.positional.first().copied().unwrap_or(Value::Unknown(Doubt::Ignored)))),
    ("trange", |m, a| range(m, &a.positional[..].into())),
];

pub const PPRINT: &[Native] =
    &[("pprint", |m, a| m.print(&a.positional[..a.positional.len().min(1)].into()))];

pub const TIMEIT: &[Native] = &[
    ("default_timer", |_, _| Ok(Value::Unknown(Doubt::Ignored))),
    ("timeit", |m, a| {
        let [function, times] = m.bind(a, ["stmt", "number"], 2)?;
        Stop::delegate("_time", &[function, times, Value::Unknown(Doubt::Ignored)])
    }),
];

/// With options, each gives the decorator itself.
pub const NUMBA: &[Native] = &[("njit", compiled), ("jit", compiled), ("prange", range)];

fn compiled(_: &mut Machine, a: &Arguments) -> Step<Value> {
    let function = a.positional.first().copied().filter(|function| !function.is_text());
    Ok(function.or(member(Owner::Numba, "jit")).unwrap_or_default())
}

/// A file that is only written to shows nothing.
pub fn open(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [_, mode, ..] = m.bind(a, ["file", "mode", "encoding", "newline"], 1)?;
    match m.heap.text(&mode) {
        Some("w" | "a" | "wb" | "wt" | "w+" | "a+") if m.world.code.is_script => {
            Ok(Value::Unknown(Doubt::Ignored))
        }
        _ => Err(Stop::refuse(
            "reading a file is not supported: write its contents into the program",
        )),
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own == name)
}

/// Whether a script uses the module only for show.
pub fn is_ignored(module: &str) -> bool {
    is_among(FOR_SHOW, module.split('.').next().unwrap_or_default())
}

/// Whether the module changes nothing that it is given.
pub fn only_computes(module: &str) -> bool {
    is_among(ONLY_COMPUTING, module.split('.').next().unwrap_or_default())
}

/// A member that changes nothing, and so does no harm until a result depends on it.
pub fn unknown(module: Owner, text: &str, name: Name) -> Option<Value> {
    let doubt = match module {
        Owner::Math | Owner::Numpy if is_among(IRRATIONAL, text) => Doubt::Irrational,
        Owner::Statistics | Owner::Numpy if is_among(STATISTICS_WITHOUT_MEAN, text) => {
            Doubt::Statistic
        }
        Owner::Time => Doubt::Ignored,
        Owner::Numpy if !is_among(CHANGING_ARRAYS, text) => Doubt::Foreign(name),
        _ => return None,
    };
    Some(Value::Unknown(doubt))
}

fn itself(_: &mut Machine, a: &Arguments) -> Step<Value> {
    Ok(a.positional[0])
}
