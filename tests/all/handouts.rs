//! Handouts in a real browser and in pdflatex. Run these with `cargo test -- --ignored`.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{exact_in, project_path};

const SUBJECTS: [&str; 26] = [
    "dice 3d2 -n 4 --reset 1,1,1",
    "dice 3d6 -n 500 --reset 1,1,1",
    "dice 3d2 -n 500 --reset 2,2,2",
    "dice d%+1 -n 300",
    "dice d[0,1] --reach 1200 --reset 0",
    "dice 12d[0:0.123,1:1/7,2..4] -n 40 --reset-total 30",
    "dice --preset chutes-and-ladders",
    "dice --preset cherry-o",
    "dice 2d6 --reach 10 --overshoot stay",
    "cards 2",
    "cards 60",
    "cards 1000",
    "cards 8 --worksheet",
    "dice d4 --reach 6 --overshoot bounce --jump 2:4",
    "dice 3d2 -n 3..4 --reset 1,1,1 --worksheet",
    "craps.py play()",
    "craps.py play() --worksheet",
    r#"penney.py 'race("HHT", "THH")'"#,
    "ruin.py 'play(2, 5, p)' --symbol p",
    "risk.py 'battle(9, 9)'",
    "best_play.py 'reroll(2)'",
    "bold.prism 'Pmax=? [F purse=GOAL]'",
    "retry.prism retry.props --set MAX=2",
    "drunkard.csv --start 2",
    "../../tests/cases/oz.csv --after 3",
    "../../tests/cases/repair.csv",
];

fn write_handout(subject: &str, file: &Path) {
    let line = format!("explain {subject} -o {}", file.display());
    assert_eq!(exact_in(project_path("examples/games"), &line).code, 0, "{subject}");
}

/// The page goes into a frame, since a headless window cannot be as narrow as a phone.
const FRAME: &str = r#"<iframe src="handout.html" style="width: WIDTHpx; height: 800px; border: 0" onload="
    const all = selector => [...this.contentDocument.querySelectorAll(selector)];
    const box = element => element.getBoundingClientRect();
    const outside = (inner, outer) => inner.left < outer.left - 1 || inner.right > outer.right + 1;
    document.title = JSON.stringify({
        formulas: all('math').length,
        figures: all('figure').length,
        charts: all('svg[aria-label]').filter(chart => box(chart).height > (chart.matches('.picture svg') ? 30 : 150)).length,
        flat: all('mfrac').filter(pair => box(pair.firstChild).top >= box(pair.lastChild).top).length,
        overflowing: all('html, .equation, .table').filter(block => block.scrollWidth > block.clientWidth + 1)
            .concat(all('svg text').filter(label => outside(box(label), box(label.ownerSVGElement))))
            .map(element => element.textContent.trim().slice(0, 60)),
    })"></iframe>"#;

#[test]
#[ignore = "needs chromium"]
fn pages_lay_out_with_nothing_overflowing() {
    for subject in SUBJECTS {
        let dir = tempfile::tempdir().unwrap();
        write_handout(subject, &dir.path().join("handout.html"));
        for width in ["375", "1200"] {
            let frame = dir.path().join("frame.html");
            fs::write(&frame, FRAME.replace("WIDTH", width)).unwrap();
            let mut chromium = Command::new("chromium");
            chromium.args([
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
            ]);
            chromium.args([
                "--disable-background-networking",
                "--disable-component-update",
                "--hide-scrollbars",
            ]);
            // Chromium does not start as root with its sandbox on.
            #[cfg(unix)]
            chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
            chromium.arg(format!("--user-data-dir={}", dir.path().join("profile").display()));
            let dom = chromium
                .args(["--allow-file-access-from-files", "--dump-dom"])
                .arg(&frame)
                .output()
                .unwrap()
                .stdout;

            let dom = String::from_utf8(dom).unwrap();
            let title = dom
                .split_once("<title>")
                .and_then(|(_, rest)| rest.split_once("</title>"))
                .unwrap()
                .0;
            let found: serde_json::Value = serde_json::from_str(title).unwrap();
            let fewest = if subject.contains('.') && !subject.starts_with("dice") { 5 } else { 20 };
            let context = format!("{subject} at {width}px: {found}");
            assert!(
                found["formulas"].as_u64().unwrap() > fewest && found["flat"] == 0,
                "{context}"
            );
            assert_eq!(found["charts"], found["figures"], "{context}");
            assert!(found["figures"] != 0 || subject.contains("--worksheet"), "{context}");
            assert_eq!(found["overflowing"], serde_json::json!([]), "{context}");
        }
    }
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_compiles_cleanly() {
    for subject in SUBJECTS {
        let dir = tempfile::tempdir().unwrap();
        write_handout(subject, &dir.path().join("handout.tex"));
        let run = Command::new("pdflatex")
            .args(["-interaction=nonstopmode", "handout.tex"])
            .current_dir(&dir)
            .output()
            .unwrap();
        let log = fs::read_to_string(dir.path().join("handout.log")).unwrap();
        let complains = |line: &&str| {
            ["Warning", "Overfull", "Underfull", "Missing character"]
                .iter()
                .any(|word| line.contains(word))
                || line.starts_with('!')
        };
        let complaints: Vec<_> = log.lines().filter(complains).collect();
        assert!(run.status.success() && complaints.is_empty(), "{subject}: {complaints:#?}");
    }
}
