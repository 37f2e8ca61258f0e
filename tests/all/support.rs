//! Running the command, and other things that many tests need.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use exact_explorer::BigRational;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::Value;

pub type Random = Xoshiro256PlusPlus;

pub fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

pub fn ratio(text: &str) -> BigRational {
    text.parse().unwrap()
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn case_file(name: &str) -> String {
    std::fs::read_to_string(project_path("tests/cases").join(name)).unwrap()
}

/// The fields of each row below the header.
pub fn case_table(name: &str) -> Vec<Vec<String>> {
    case_file(name)
        .lines()
        .skip(1)
        .map(|line| line.split('\t').map(str::to_owned).collect())
        .collect()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[derive(Debug)]
pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// `exact` with the words of `line`, to run in tests/cases.
pub fn command(line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_exact"));
    command
        .args(shlex::split(line).unwrap())
        .current_dir(project_path("tests/cases"))
        .env_remove("CLICOLOR_FORCE");
    command
}

pub fn run(command: &mut Command, stdin: impl AsRef<[u8]>) -> Output {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // The command may well stop reading early.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Output { code: output.status.code().unwrap(), stdout, stderr }
}

pub fn exact(line: &str) -> Output {
    run(&mut command(line), "")
}

pub fn exact_in(dir: impl AsRef<Path>, line: &str) -> Output {
    run(command(line).current_dir(dir), "")
}

pub fn piped(line: &str, stdin: impl AsRef<[u8]>) -> Output {
    run(&mut command(line), stdin)
}

pub fn json_lines(line: &str) -> Vec<Value> {
    let output = exact(&format!("{line} --format json"));
    assert_eq!((output.code, &*output.stderr), (0, ""), "{line}");
    output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn json(line: &str) -> Value {
    let [only] = json_lines(line).try_into().unwrap();
    only
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

pub fn snapshot(name: &str, contents: &str) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(project_path("snapshots"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(name, contents));
}

/// examples/contestant.rs, built once.
pub static CONTESTANT: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR"))
        .join("contestant")
        .with_extension(std::env::consts::EXE_EXTENSION);
    // Built apart and then moved, because another test process may be running the old one.
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let built = scratch.path().join(program.file_name().unwrap());
    let mut rustc = Command::new(Path::new(env!("CARGO")).with_file_name("rustc"));
    assert!(
        rustc
            .args(["-O", "--edition", "2024", "-o"])
            .arg(&built)
            .arg(project_path("examples/contestant.rs"))
            .status()
            .unwrap()
            .success()
    );
    std::fs::rename(built, &program).unwrap();
    program
});
