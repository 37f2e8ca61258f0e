//! The builtins that are about single values, and the world outside the program.

use super::{Native, given, nothing, some};
use crate::Rational;
use crate::model::python::code::{Binary, Code, Unary};
use crate::model::python::heap::Kind;
use crate::model::python::machine::{Arguments, Machine};
use crate::model::python::number::{self, Number};
use crate::model::python::stop::{Step, Stop, lazily};
use crate::model::python::value::{Doubt, NumberKind, Value};
use crate::number::natural::Integer;
use crate::number::{Scalar, literal};

pub const BUILTINS: &[Native] = &[
    ("abs", |m, a| m.exactly(a).and_then(|[value]| absolute(m, value))),
    ("bool", |m, a| m.bind(a, [""], 0).and_then(|[value]| m.flag(value)).map(Value::Bool)),
    ("int", int),
    ("float", float),
    ("round", round),
    ("divmod", |m, a| {
        let [left, right] = m.exactly(a)?;
        let parts =
            [m.binary(Binary::FloorDivide, left, right)?, m.binary(Binary::Modulo, left, right)?];
        Ok(m.heap.alloc(Kind::Tuple, parts))
    }),
    ("pow", power),
    ("len", |m, a| m.exactly(a).and_then(|[value]| length(m, value))),
    ("isinstance", |m, a| {
        m.exactly(a).and_then(|[value, class]| is_instance(m, value, class)).map(Value::Bool)
    }),
    ("range", range),
    ("str", |m, a| match m.bind(a, [""], 0)? {
        [Value::Unbound] => Ok(m.heap.new_text("")),
        [value] => lazily(m.field(value, super::character('s'), Value::None)),
    }),
    ("repr", |m, a| {
        m.exactly(a).and_then(|[value]| lazily(m.field(value, super::character('r'), Value::None)))
    }),
    ("format", |m, a| {
        m.bind(a, [""; 2], 1).and_then(|[value, spec]| {
            lazily(m.field(value, Value::None, given(spec).unwrap_or(Value::None)))
        })
    }),
    ("bin", |m, a| m.exactly(a).and_then(|[value]| in_base(m, value, "#b"))),
    ("hex", |m, a| m.exactly(a).and_then(|[value]| in_base(m, value, "#x"))),
    ("ord", |m, a| match m.string(&m.exactly::<1>(a)?[0])?.chars().collect::<Vec<_>>()[..] {
        [symbol] => Ok(Value::Int(u32::from(symbol).into())),
        _ => Err(Stop::raise("TypeError", "ord() needs one character")),
    }),
    ("chr", |m, a| {
        let symbol = m.integer(m.exactly::<1>(a)?[0])?.try_into().ok().and_then(char::from_u32);
        symbol
            .map(super::character)
            .ok_or_else(|| Stop::raise("ValueError", "this is no character"))
    }),
    ("print", |m, a| m.print(a)),
    ("exit", exit),
    ("quit", exit),
    ("eval", evaluate),
    ("input", input),
    ("open", super::scripts::open),
    ("staticmethod", |m, a| decorate(m, a, "staticmethod")),
    ("classmethod", |m, a| decorate(m, a, "classmethod")),
    ("property", |m, a| decorate(m, a, "property")),
];

pub const TIME: &[Native] = &[
    ("sleep", nothing),
    ("time", clock),
    ("perf_counter", clock),
    ("process_time", clock),
    ("monotonic", clock),
];

pub const SYS: &[Native] = &[
    ("exit", exit),
    ("argv", |m, _| {
        let words: Vec<_> =
            m.world.code.command.iter().map(|word| m.heap.new_text(&**word)).collect();
        Ok(m.heap.alloc(Kind::List, words))
    }),
    ("setrecursionlimit", |m, a| {
        let limit = m.integer(m.exactly::<1>(a)?[0])?.max(0);
        m.set_global(Code::RECURSION_LIMIT, Value::Int(limit)).map(|()| Value::None)
    }),
];

fn clock(_: &mut Machine, _: &Arguments) -> Step<Value> {
    Ok(Value::Unknown(Doubt::Ignored))
}

fn exit(m: &mut Machine, _: &Arguments) -> Step<Value> {
    Err(if m.world.code.is_script {
        Box::new(Stop::Exit)
    } else {
        Stop::raise("SystemExit", "there is then no result")
    })
}

/// As older scripts read a number.
fn evaluate(m: &mut Machine, a: &Arguments) -> Step<Value> {
    match m.string(&m.exactly::<1>(a)?[0])?.trim() {
        text if literal::is_digits(text) => int(m, a),
        text if parse_decimal(text).is_some() && text.contains(['.', 'e']) => float(m, a),
        _ => Err(Stop::refuse("`eval` is supported only for a plain number")),
    }
}

pub fn absolute(m: &mut Machine, value: Value) -> Step<Value> {
    if let Some(distance) = value.is_counter().then(|| m.distance(value)).flatten() {
        return Ok(distance);
    }
    let is_negative = m.has_sign(value)?;
    match value {
        Value::Bool(_) => m.unary(Unary::Plus, value),
        _ if is_negative => m.unary(Unary::Negate, value),
        _ => Ok(value),
    }
}

pub fn length(m: &mut Machine, value: Value) -> Step<Value> {
    match (m.length(value), m.heap.kind_of(value)) {
        (Some(length), _) => Ok(m.heap.new_int(length)),
        (_, Some((Kind::History | Kind::TextHistory, history))) => m.history_length(history),
        _ => m.delegate_special("__len__", &[value]),
    }
}

/// The greatest int that is at most `value`.
pub fn floor(m: &mut Machine, value: Value) -> Step<Value> {
    let whole = match (m.heap.number(value), m.heap.kind_of(value)) {
        (Some(number), _) => {
            if number.known()?.denom.is_one() && number.is_rounded() {
                m.note_tie();
            }
            number.known()?.floor()
        }
        (_, Some((Kind::Uniform, _))) => m.floor_uniform(value)?,
        _ => return Err(m.reject(&[value], "rounding")),
    };
    m.note_choice(&whole, &[value]);
    Ok(m.heap.new_int(whole))
}

pub fn ceiling(m: &mut Machine, value: Value) -> Step<Value> {
    let negated = m.unary(Unary::Negate, value)?;
    floor(m, negated).and_then(|whole| m.unary(Unary::Negate, whole))
}

pub fn truncate(m: &mut Machine, value: Value) -> Step<Value> {
    if m.ordering(value, Value::Int(0))?.is_lt() { ceiling(m, value) } else { floor(m, value) }
}

/// A number in a string, without its spaces and its underscores.
fn numeral(text: &str) -> Option<String> {
    let (text, is_digit) = (text.trim(), |symbol: char| symbol.is_ascii_alphanumeric());
    let is_between_digits =
        |(place, _)| text[..place].ends_with(is_digit) && text[place + 1..].starts_with(is_digit);
    (text.len() <= literal::MAX_LENGTH && text.match_indices('_').all(is_between_digits))
        .then(|| text.replace('_', ""))
}

fn int(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [value, base] = m.bind(a, ["", "base"], 0)?;
    let Some(text) = m.heap.text(&value) else {
        return match (value, base) {
            (Value::Unbound, _) => Ok(Value::Int(0)),
            (Value::Int(_) | Value::Unknown(Doubt::Least(_)), Value::Unbound) => Ok(value),
            (_, Value::Unbound) => truncate(m, value),
            _ => Err(m.reject(&[value], "a base")),
        };
    };
    let base = given(base).map_or(Ok(10), |base| m.integer(base))?;
    let parsed = numeral(text)
        .filter(|_| (2..=36).contains(&base))
        .and_then(|digits| Integer::from_str_radix(&digits, base as u32).ok());
    let parsed = parsed.ok_or_else(|| {
        Stop::raise("ValueError", format_args!("{} is not an int", m.sketch(value)))
    })?;
    Ok(m.heap.new_int(parsed))
}

pub fn parse_decimal(text: &str) -> Option<Rational> {
    Some(literal::decimal(&numeral(text)?).ok()?.value.reduced().into())
}

fn float(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let value = given(m.bind(a, [""], 0)?[0]).unwrap_or(Value::Int(0));
    if let Some(text) = m.heap.text(&value) {
        let (negative, word) = literal::split_sign(text.trim());
        if ["inf", "infinity"].contains(&&*word.to_lowercase()) {
            return Ok(Value::Infinity { negative });
        } else if word.eq_ignore_ascii_case("nan") || !word.is_ascii() {
            return Err(Stop::refuse("this kind of float is not supported"));
        }
        let parsed = parse_decimal(text).ok_or_else(|| {
            Stop::raise("ValueError", format_args!("{} is not a number", m.sketch(value)))
        })?;
        return Ok(m.heap.new_number(Number::float(parsed)));
    }
    match (m.heap.number(value), m.heap.kind_of(value)) {
        _ if matches!(value, Value::Rounded(_)) => Ok(value),
        (Some(number), _) => {
            Ok(m.heap.new_number(Number { kind: number.kind.max(NumberKind::Float), ..number }))
        }
        (_, Some((Kind::Uniform, _))) => Ok(value),
        _ if (value.is_counter() && !m.is_blanked) || matches!(value, Value::Infinity { .. }) => {
            Ok(value)
        }
        _ if matches!(value, Value::Unknown(_)) => lazily(Err(m.reject(&[value], "`float`"))),
        _ => Err(m.reject(&[value], "`float`")),
    }
}

fn round(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [value, places] = m.bind(a, ["number", "ndigits"], 1)?;
    if let Some(rounded) = m.rounded(value) {
        return Ok(rounded);
    }
    let exponent = some(places).map_or(Ok(0), |places| m.integer(places))?;
    let scale = number::power(&10.into(), &exponent.into())?;
    let (whole, kind) = match (m.heap.number(value), m.heap.kind_of(value)) {
        (Some(number), _) => {
            let scaled = Number { value: &number.value * &scale, ..number };
            if scaled.known()?.denom == 2u8.into() && number.is_rounded() {
                m.note_tie();
            }
            (number::round(scaled.known()?), number.kind.min(NumberKind::Float))
        }
        (_, Some((Kind::Uniform, _))) => {
            let [factor, half] = [scale.clone(), Rational::reduced(1, 2u8.into()).into()]
                .map(|each| m.heap.new_number(Number::float(each)));
            let shifted = m
                .binary(Binary::Multiply, value, factor)
                .and_then(|scaled| m.binary(Binary::Add, scaled, half))?;
            (m.floor_uniform(shifted)?, NumberKind::Float)
        }
        _ => return Err(m.reject(&[value], "rounding")),
    };
    m.note_choice(&whole, &[value]);
    let kind = some(places).map_or(NumberKind::Int, |_| kind);
    let keeps_sign = m.heap.format.is_some()
        && whole.is_zero()
        && kind == NumberKind::Float
        && m.has_sign(value)?;
    let result =
        m.heap.new_number(Number { value: &Scalar::from(Rational::whole(whole)) / &scale, kind });
    if keeps_sign { m.unary(Unary::Negate, result) } else { Ok(result) }
}

fn power(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let [base, exponent, modulus] = m.bind(a, ["base", "exp", "mod"], 2)?;
    let Some(modulus) = some(modulus) else { return m.binary(Binary::Power, base, exponent) };
    let exponent = u64::try_from(m.integer(exponent)?)
        .map_err(|_| Stop::refuse("a negative power with a modulus is not supported"))?;
    let (base, mut power) = (
        Value::Int(m.integer(base)?),
        m.binary(Binary::Modulo, Value::Int(1), Value::Int(m.integer(modulus)?))?,
    );
    for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
        for factor in [power, if exponent >> bit & 1 == 1 { base } else { Value::Int(1) }] {
            power = m
                .binary(Binary::Multiply, power, factor)
                .and_then(|product| m.binary(Binary::Modulo, product, modulus))?;
        }
    }
    Ok(power)
}

fn is_instance(m: &Machine, value: Value, class: Value) -> Step<bool> {
    if value.is_counter()
        || matches!(value, Value::Unknown(_))
        || m.heap.kind_of(value).is_some_and(|(kind, _)| kind.is_stand_in())
    {
        return Err(m.reject(&[value], "`isinstance`"));
    }
    let is_ours = !matches!(m.heap.kind_of(value), Some((Kind::Instance, _)));
    match (class, m.heap.kind_of(class)) {
        (_, Some((Kind::Tuple, classes)))
            if m.heap.items(classes).iter().all(|&class| m.type_name(class) != "tuple") =>
        {
            m.heap
                .items(classes)
                .iter()
                .try_fold(false, |found, &class| Ok(found || is_instance(m, value, class)?))
        }
        (_, Some((Kind::Class, class))) => {
            Ok(!is_ours && m.lineage(m.class_of(value.reference())).any(|own| own == class))
        }
        (Value::Native(index), _) => match (super::native(index).0, &*m.type_name(value)) {
            ("int", "bool") | ("dict", "Counter" | "defaultdict") => Ok(is_ours),
            (
                asked @ ("bool" | "int" | "float" | "str" | "tuple" | "list" | "dict" | "set"
                | "frozenset" | "range" | "Fraction" | "Counter" | "defaultdict"),
                own,
            ) => Ok(is_ours && asked == own),
            _ => Err(m.reject(&[class], "`isinstance`")),
        },
        _ => Err(m.reject(&[class], "`isinstance`")),
    }
}

/// The start, the stop and the step that the arguments of `range` mean.
pub fn range_fields(m: &Machine, [first, second, step]: [Value; 3]) -> Step<[i64; 3]> {
    let (start, stop) = given(second).map_or((Value::Int(0), first), |stop| (first, stop));
    match given(step).map_or(Ok(1), |step| m.integer(step))? {
        0 => Err(Stop::raise("ValueError", "a range's step cannot be 0")),
        step => Ok([m.integer(start)?, m.integer(stop)?, step]),
    }
}

pub fn range(m: &mut Machine, a: &Arguments) -> Step<Value> {
    let fields = range_fields(m, m.bind(a, [""; 3], 1)?)?;
    Ok(m.heap.alloc(Kind::Range, fields.map(Value::Int)))
}

fn in_base(m: &mut Machine, value: Value, spec: &str) -> Step<Value> {
    let spec = m.heap.new_text(spec);
    m.field(value, Value::None, spec)
}

fn input(m: &mut Machine, _: &Arguments) -> Step<Value> {
    let read = m.global(Code::LINES_READ)?.index();
    let line = m
        .world
        .input
        .line(read)
        .ok_or_else(|| Stop::raise("EOFError", "standard input has no more lines"))?;
    m.set_global(Code::LINES_READ, Value::count(read + 1))?;
    Ok(m.heap.new_text(line))
}

fn decorate(m: &mut Machine, a: &Arguments, name: &str) -> Step<Value> {
    let ([function], decorator) = (m.exactly(a)?, super::member(super::Owner::Builtins, name));
    Ok(m.heap.alloc(Kind::Decorated, decorator.into_iter().chain([function])))
}
