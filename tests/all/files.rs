//! Files, pipes and full disks.

use std::fs;
use std::process::Stdio;

use crate::support::{case_file, command, exact_in, json, piped, run, utf16};

#[test]
fn a_closed_pipe_ends_quietly() {
    for format in ["text", "json", "csv"] {
        let mut child = command(&format!("cards 2..3000 --format {format}"))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    for line in [
        "cards 4",
        "cards 4 --format csv",
        "judge solve dice dice.in",
        "explain cards 4",
        "completions bash",
        "--help",
    ] {
        let output = command(line).stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        assert!(output.stderr.starts_with(b"error: cannot write the output"));
    }
}

#[test]
fn a_pipe_gets_whole_numbers_and_no_colour() {
    let output =
        run(command("dice 3d6 -n 5000 --reset 1,1,1").env("CLICOLOR_FORCE", "1"), "").stdout;
    let fraction = &json("dice 3d6 -n 5000 --reset 1,1,1")["expected"]["fraction"];
    assert!(output.contains(fraction.as_str().unwrap()) && !output.contains('\x1b'));
}

#[test]
fn a_jumps_file_may_have_a_byte_order_mark() {
    let (line, file) = (
        "dice d6 --reach 100 --jumps -",
        case_file("chutes-and-ladders.csv").replace("from,to\n", ""),
    );
    let plain = piped(line, &file).stdout;
    assert!(plain.contains("19 jumps"));
    assert_eq!(
        [piped(line, format!("\u{feff}{file}")).stdout, piped(line, utf16(&file)).stdout],
        [&*plain; 2]
    );
}

#[test]
fn gen_overwrites_only_with_force() {
    let dir = tempfile::tempdir().unwrap();
    let (sample, secret) = (dir.path().join("data/sample"), dir.path().join("data/secret"));
    fs::create_dir_all(&secret).unwrap();
    fs::write(secret.join("02-largest.ans"), "mine").unwrap();
    assert_eq!(exact_in(&dir, "judge gen cards data").code, 2);
    assert!(!sample.exists() && fs::read_dir(&secret).unwrap().count() == 1);
    assert_eq!(fs::read_to_string(secret.join("02-largest.ans")).unwrap(), "mine");

    // A folder in the way of a late file: the earlier ones must not appear either.
    fs::create_dir(secret.join("09-random-5.in")).unwrap();
    assert_eq!(exact_in(&dir, "judge gen cards data --force").code, 2);
    assert_eq!([&sample, &secret].map(|folder| fs::read_dir(folder).unwrap().count()), [0, 2]);

    fs::remove_dir(secret.join("09-random-5.in")).unwrap();
    assert_eq!(exact_in(&dir, "judge gen cards data --force").code, 0);
    assert_eq!(
        fs::read_to_string(sample.join("official.ans")).unwrap(),
        "1 0 1\n3 2 1\n12 7 1\n42 27 1\n341102826 248150916 1\n"
    );
    assert_eq!(fs::read_dir(&secret).unwrap().count(), 18);
}

#[test]
fn explain_takes_its_format_from_the_file_and_keeps_the_old_one_on_failure() {
    let dir = tempfile::tempdir().unwrap();
    for (file, start) in [
        ("a.HTML", "<!DOCTYPE"),
        ("a.tex", r"\documentclass"),
        ("a.md", "# Who"),
        ("a.txt", "Who"),
        ("a.tex --format html", "<!DOCTYPE"),
    ] {
        let read = || fs::read_to_string(dir.path().join(file.split(' ').next().unwrap())).unwrap();
        assert_eq!(exact_in(&dir, &format!("explain cards 6 -o {file}")).code, 0);
        assert_eq!(exact_in(&dir, &format!("explain cards 7 -o {file}")).code, 2);
        assert!(read().starts_with(start), "{file}");
    }
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 4);
}
