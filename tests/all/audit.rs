//! Float runs against a C compiler's bits, and their errors against the definitions.

use exact_explorer::audit::{self, Anomaly, Formula, Given, Options, Tolerance};
use exact_explorer::number::Format;
use exact_explorer::{BigRational, Rules};
use num_traits::{One, Signed, ToPrimitive, Zero};
use rand::RngExt;

use crate::oracle::Spec;
use crate::support::{case_table, command, exact, json, json_lines, random, ratio, run, text};

#[test]
fn runs_match_the_reference_bit_for_bit() {
    let rows = case_table("floats.tsv");
    assert_eq!(rows.len(), 35);
    for row in rows {
        let [n, k1, k2, k3, a, b, c] = row[0].split(' ').collect::<Vec<_>>()[..] else { panic!() };
        let game = format!("d{k1}+d{k2}+d{k3} -n {n} --reset {a},{b},{c}");
        let found = json(&format!(
            "audit {game} --float {} {}",
            row[1],
            if row[2] == "yes" { "--fma" } else { "" }
        ));
        assert_eq!([0, 1].map(|run| text(&found["runs"][run]["bits"])), row[3..], "{row:?}");
        if row[1..3] == ["f64", "no"] {
            assert_eq!(json(&format!("dice {game}"))["textbook"], found["runs"][0]);
        }
    }
}

/// A double holds every sum and product of these formats exactly, or with bits enough to spare.
#[test]
fn the_narrow_formats_match_doubles_rounded_at_every_step() {
    for (format, precision, least_exponent) in [(Format::F16, 11, -14), (Format::Bf16, 8, -126)] {
        let round = |value: f64| {
            let ulp =
                2f64.powi((value.abs().log2().floor() as i32).max(least_exponent) + 1 - precision);
            (value / ulp).round_ties_even() * ulp
        };
        let (n, unit) = (12, round(1.0 / 12.0));
        let mut chances = [0.0; 8];
        (0..12).for_each(|roll| {
            chances[2 + roll % 3 + roll / 3] = round(chances[2 + roll % 3 + roll / 3] + unit)
        });
        chances[4] = round(chances[4] - unit);
        let [a, b] = [unit, 1.0].map(|constant| {
            let mut x = [0.0; 20];
            (0..=n).rev().for_each(|i| {
                x[i] = (2..8).fold(constant, |sum, j| round(sum + round(chances[j] * x[i + j])))
            });
            x[0]
        });
        let game = Rules::new("d3+d4".parse().unwrap()).reset([2, 2]).until_past(n as u64).unwrap();
        let audit =
            audit::audit(&game, &Options { formats: vec![format], ..Options::default() }).unwrap();
        let found = audit.runs[0].measure.deviation.absolute().unwrap() + &audit.expected;
        assert_eq!(found.to_f64(), Some(round(b / round(1.0 - a))));
    }
}

#[test]
fn errors_follow_their_definitions() {
    let game = Rules::new("3d2".parse().unwrap()).reset([2, 2, 2]).until_past(500).unwrap();
    let options = Options { formats: vec![Format::F64], ..Options::default() };
    let audit = audit::audit(&game, &options).unwrap();
    let measure = &audit.runs[0].measure;
    let error =
        BigRational::from_float(f64::from_bits(0x4187_8511_570c_e0ed)).unwrap() - &audit.expected;
    assert_eq!(measure.deviation.absolute().unwrap().to_string(), error.to_string());
    assert_eq!(
        measure.deviation.relative().unwrap().to_string(),
        (&error / &audit.expected).to_string()
    );
    assert_eq!(measure.ulps().unwrap().to_string(), (error * ratio("134217728")).to_string());
    assert_eq!(audit.amplification().to_string(), (&audit.expected / ratio("8")).to_string());
    assert_eq!(Formula::Textbook, audit.runs[0].recipe.formula);
}

#[test]
fn the_errors_of_each_step_match_a_plain_sweep() {
    let (n, options) = (60, Options { formats: vec![Format::F32], ..Options::default() });
    let game = Rules::new("d[1,2,3]".parse().unwrap()).reset([3]).until_past(n as u64).unwrap();
    let (mut rounded, mut exact) = (vec![0f32; n + 3], vec![BigRational::zero(); n + 3]);
    let steps = audit::steps(&game, &options).unwrap();
    for i in (0..=n).rev() {
        rounded[i] = (1..3).fold(1.0, |sum, j| sum + 1.0 / 3.0 * rounded[i + j]);
        exact[i] = BigRational::one() + (&exact[i + 1] + &exact[i + 2]) * ratio("1/3");
        assert_eq!(
            steps[i][0].rounds.absolute().unwrap(),
            BigRational::from_float(rounded[i]).unwrap() - &exact[i]
        );
    }
    let audit = audit::audit(&game, &options).unwrap();
    for (run, errors) in audit.runs.iter().zip(&steps[0]) {
        assert_eq!(audit.errors_at_start(run).chance.relative(), errors.chance.relative());
    }
}

#[test]
fn the_stable_formula_keeps_to_its_bound() {
    let (mut random, mut bounded) = (random(1), 0);
    for _ in 0..300 {
        let most_squares = if random.random_bool(0.5) { 12 } else { 400 };
        let spec = Spec::random_walk(&mut random, most_squares);
        let options = Options {
            formats: Format::ALL.into(),
            fused: random.random_bool(0.5),
            ..Options::default()
        };
        let Ok(audit) = audit::audit(&spec.game(), &options) else { continue };
        for run in audit.runs.iter().filter(|run| run.recipe.formula == Formula::Stable) {
            if let Some(bound) = audit::stable_bound(&audit, run.recipe.format).unwrap() {
                assert!(
                    run.measure.deviation.relative().unwrap().abs() <= bound,
                    "{} on {spec:?}",
                    run.recipe
                );
                bounded += 1;
            }
        }
    }
    assert!(bounded > 1000, "{bounded}");
}

#[test]
fn the_first_miss_is_found_and_sets_the_exit_code() {
    let rows = json_lines("audit 3d2 -n 0..700 --reset 2,2,2 --float f64");
    assert_eq!(rows.iter().position(|row| row["runs"][0]["within_tolerance"] == false), Some(585));
    let games =
        Rules::new("3d2".parse().unwrap()).reset([2, 2, 2]).until_past_each(500..=600).unwrap();
    let audits =
        audit::audit_each(&games, &Options { formats: vec![Format::F64], ..Options::default() })
            .unwrap();
    assert_eq!(
        audits.iter().find(|audit| !audit.runs[0].measure.within_tolerance).unwrap().game.n(),
        585
    );
    let code = |rest| exact(&format!("audit 3d2 --reset 2,2,2 --float f64 {rest}")).code;
    assert_eq!(
        [
            "-n 585",
            "-n 584 --relative 1e-8",
            "-n 585 --relative 1e-8",
            "-n 585 --relative 1e-8 --absolute 100"
        ]
        .map(code),
        [0, 0, 1, 0]
    );
    assert_eq!(code("-n 0 --relative 1e-30 --value 1.142857142857142857142857142857142857"), 0);
}

/// The figures are those of benches/peers/gmp_audit.cpp.
#[test]
fn the_survey_finds_what_gmp_finds_on_any_number_of_threads() {
    let survey = json("audit --all --float f64");
    assert_eq!((&survey["inputs"], &survey["games"]), (&4_008_000.into(), &175_350.into()));
    assert_eq!(survey["runs"][0]["worst"]["input"], "488 2 2 2 2 2 2");
    assert_eq!(
        [0, 1].map(|run| text(&survey["runs"][run]["worst"]["relative_error"])),
        ["7.959234e-10", "4.769542e-15"]
    );
    assert_eq!([0, 1].map(|run| &survey["runs"][run]["over_tolerance"]), [0, 0]);
    let replayed = json(text(&survey["runs"][1]["worst"]["replay"]).trim_start_matches("exact "));
    assert_eq!(replayed["runs"][1]["relative_error"], "4.769542e-15");

    let [one, five] = ["1", "5"].map(|threads| {
        run(
            command("audit --all --float f64 --absolute 1e-8 --format json")
                .env("RAYON_NUM_THREADS", threads),
            "",
        )
    });
    assert_eq!((one.code, &one.stdout), (1, &five.stdout));
    let survey: serde_json::Value = serde_json::from_str(&one.stdout).unwrap();
    assert_eq!([0, 1].map(|run| &survey["runs"][run]["over_tolerance"]), [3541, 25]);
}

#[test]
fn values_past_the_range_of_a_format_are_measured_and_named() {
    assert_eq!(json("dice 3d2 -n 1500 --reset 1,1,1")["expected"]["f64"], "2.3088251161396474e19");
    // 1100 heads in a row take 2^1101 − 2 tosses.
    let coins = json("audit d[0,1] --reach 1100 --reset 0 --float f64 --value 1e331");
    assert_eq!(
        [&coins["expected"]["decimal"], &coins["expected"]["f64"]],
        ["2.7165970580987716986e331", "inf"]
    );
    assert_eq!(
        [&coins["runs"][0]["absolute_error"], &coins["runs"][0]["relative_error"]],
        ["1.716597e331", "6.318924e-1"]
    );
    assert_eq!(coins["runs"][2]["anomaly"], "out of range");
    assert_eq!(
        json("audit d[0,1] --reach 100 --reset 0 --float f64")["runs"][0]["anomaly"],
        "spurious infinity"
    );
    assert_eq!(
        json("audit d3+d4+d6 -n 18075 --reset 3,4,6 --float f64")["runs"][0]["anomaly"],
        "wrong sign"
    );
    let folded = json("audit d[0:999999,1:1] --reach 10 --float f32");
    assert!(
        folded["runs"][1]["value"] == "10000000" && folded["runs"][1]["correct_digits"].is_null()
    );
}

#[test]
fn a_given_value_is_read_exactly() {
    let measure = |value: &str, exact: &str| {
        let given: Given = value.parse().unwrap();
        let measure = given.measure(&ratio(exact), &Tolerance::default());
        (given.printing_explains(&measure), measure)
    };
    for exact_form in ["1.75", "175E-2", "+.175e1", "0x1.cp+0", "0X.Ep1"] {
        assert_eq!(measure(exact_form, "7/4").1.correct_digits(), None);
    }
    assert_eq!(
        ["1.01", "1.0100001", "1.00000001"].map(|value| measure(value, "1").1.correct_digits()),
        [Some(2), Some(1), Some(8)]
    );
    assert_eq!(
        ["1.00000001", "1.000000010000000000000001"]
            .map(|value| measure(value, "1").1.within_tolerance),
        [true, false]
    );
    assert_eq!(
        ["1.142857", "1.142858", "1.1428570"].map(|value| measure(value, "8/7").0),
        [true, false, false]
    );
    assert_eq!(
        ["-nan", "inf", "-2"].map(|value| measure(value, "2").1.anomaly.unwrap()),
        [Anomaly::Nan, Anomaly::SpuriousInfinity, Anomaly::WrongSign]
    );
    // Just below 2 the ulp is 2^-52, half of what it is at 2.
    assert_eq!(measure("2", "9007199254740991/4503599627370496").1.ulps(), Some(ratio("1")));
    assert_eq!(measure("0x1.fffffffffffffp0", "2").1.ulps(), Some(ratio("-1/2")));
}
