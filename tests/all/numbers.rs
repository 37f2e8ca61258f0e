//! Rounding to decimals and to floats.

use exact_explorer::number::{Digits, Float, Format, Places};
use exact_explorer::{BigInt, BigRational};
use num_traits::ToPrimitive;
use rand::{Rng, RngExt};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};

use crate::support::{random, ratio};

fn power(base: i32, exponent: i32) -> BigRational {
    BigRational::from_integer(base.into()).pow(exponent)
}

#[test]
fn decimals_follow_the_stated_rule() {
    let cases = [
        ("8/7", 20, "1.1428571428571428571"),
        ("62", 20, "62"),
        ("7/4", 20, "1.75"),
        ("1/8", 2, "0.12"),
        ("3/8", 2, "0.38"),
        ("-3/8", 2, "-0.38"),
        ("0", 5, "0"),
        ("9999/10000", 3, "1.00"),
        ("1001/1000", 3, "1.00"),
        ("1000", 4, "1000"),
        ("1000", 3, "1e3"),
        ("9995/10", 3, "1.00e3"),
        ("12345", 4, "1.234e4"),
        ("1/100000", 3, "0.00001"),
        ("1/100001", 7, "9.999900e-6"),
    ];
    for (value, digits, expected) in cases {
        assert_eq!(Digits::new(digits).unwrap().round(&ratio(value)), expected);
    }
    for (value, places, expected) in [
        ("5/2", 0, "2"),
        ("7/2", 0, "4"),
        ("1/400", 3, "0.002"),
        ("2", 2, "2.00"),
        ("999/1000", 2, "1.00"),
    ] {
        assert_eq!(Places::new(places).unwrap().round(&ratio(value)), expected);
    }
    assert_eq!(
        Digits::new(100_000).unwrap().round(&ratio("2/3")),
        format!("0.{}7", "6".repeat(99_999))
    );
}

#[test]
fn decimals_of_doubles_match_the_standard_library() {
    let mut random = random(1);
    let powers_of_two = (-1074..1024).map(|exponent| power(2, exponent).to_f64().unwrap());
    let doubles: Vec<_> = (0..3000)
        .map(|_| f64::from_bits(random.next_u64()))
        .filter(|double| double.is_finite())
        .chain(powers_of_two)
        .collect();
    // Without the point, the exponent and the padding, both notations have the same digits.
    let digits = |text: &str| {
        text.split('e').next().unwrap().replace(['.', '-'], "").trim_matches('0').to_owned()
    };
    for double in doubles {
        let (value, count) = (BigRational::from_float(double).unwrap(), random.random_range(1..40));
        let (ours, theirs) =
            (Digits::new(count as u64).unwrap().round(&value), format!("{double:.*e}", count - 1));
        assert_eq!((digits(&ours), ours.parse::<f64>()), (digits(&theirs), theirs.parse()));
        assert_eq!(Places::new(count as u64).unwrap().round(&value), format!("{double:.count$}"));

        let shortest = Float::nearest(&value, Format::F64).to_string();
        assert_eq!(
            (digits(&shortest).len(), shortest.parse()),
            (digits(&format!("{double:e}")).len(), Ok(double))
        );
    }
}

fn assert_rounds_like<F: rustc_apfloat::Float>(format: Format, reach: i32) {
    let mut random = random(2);
    for _ in 0..400 {
        let (digits, exponent) = (
            random.next_u64() as i64 >> random.random_range(0..60),
            random.random_range(-reach - 20..reach),
        );
        let parse = |text: &str| text.parse::<F>().ok().map(F::to_bits);
        let found = Float::nearest(&(power(10, exponent) * BigInt::from(digits)), format);
        assert_eq!(
            Some(found.bits()),
            parse(&format!("{digits}e{exponent}")),
            "{digits}e{exponent} in {format}"
        );
        if found.to_string() != "0" {
            assert_eq!(Some(found.bits()), parse(&found.to_string()));
        }
    }
}

#[test]
fn every_format_rounds_as_llvm_parses() {
    assert_rounds_like::<Half>(Format::F16, 6);
    assert_rounds_like::<BFloat>(Format::Bf16, 45);
    assert_rounds_like::<Single>(Format::F32, 45);
    assert_rounds_like::<Double>(Format::F64, 330);
    assert_rounds_like::<X87DoubleExtended>(Format::F80, 4970);
    assert_rounds_like::<Quad>(Format::F128, 4970);
}

#[test]
fn rounding_happens_once_at_the_edges() {
    let bits = |value: BigRational, format| Float::nearest(&value, format).bits();
    assert_eq!(bits(power(2, 0) + power(2, -24) + power(2, -60), Format::F32), 0x3f80_0001);
    assert_eq!(bits(power(2, 0) + power(2, -24), Format::F32), 0x3f80_0000);
    assert_eq!(bits(power(2, -1075) + power(2, -1200), Format::F64), 1);
    assert_eq!(bits(power(2, -1075), Format::F64), 0);
    assert_eq!(
        bits(power(2, -1022) - power(2, -1075), Format::F64),
        f64::MIN_POSITIVE.to_bits().into()
    );
    assert_eq!(bits(ratio("65519"), Format::F16), 0x7bff);
    assert_eq!(bits(ratio("65520"), Format::F16), 0x7c00);
}
