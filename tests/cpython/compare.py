#!/usr/bin/env python3
"""Holds `exact` against CPython on random programs.

python3 tests/cpython/compare.py EXACT [COUNT [FIRST_SEED]]
"""

import json
import math
import subprocess
import sys
import tempfile
from collections import Counter
from fractions import Fraction
from multiprocessing import Pool
from pathlib import Path

from generate import Generator
from long_games import carried, rally, sample, tape
from replay import TooMany, replay

VALUES = 6
PASSES = 5000


def solve(source, *words):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "program.py")
        path.write_text(source)
        limits = ["--max-states", "30000", "--max-seconds", "20", "--jobs", "1"]
        done = subprocess.run(
            [sys.argv[1], "solve", path, *words, "--format", "json", *limits],
            capture_output=True,
            text=True,
            check=False,
        )
    assert done.returncode in (0, 2), done.stderr
    return json.loads(done.stdout) if done.returncode == 0 else done.stderr


def fraction(value):
    return Fraction(value["fraction"])


def check_result(found, plays, lost):
    """Where series were cut off, each probability is known to within what they have."""
    is_number = found["value"] is not None
    chances = Counter()
    for result, chance in plays:
        chances[Fraction(result) if is_number else str(result)] += chance
    listed = {
        (Fraction if is_number else str)(each["outcome"]): fraction(each["probability"])
        for each in found.get("outcomes", [])
    }
    for outcome, chance in listed.items():
        assert chances[outcome] <= chance <= chances[outcome] + lost, (
            f"the probability of {outcome}"
        )
    for outcome, chance in chances.items():
        is_later = is_number and (not listed or (len(listed) == VALUES and outcome > max(listed)))
        assert outcome in listed or is_later or not chance, f"{outcome} is missing"
    if is_number and not lost:
        mean = sum(value * chance for value, chance in chances.items())
        assert fraction(found["value"]) == mean, f"the mean is {mean}"
        if "variance" in found:
            variance = sum((value - mean) ** 2 * chance for value, chance in chances.items())
            assert fraction(found["variance"]) == variance, f"the variance is {variance}"


def check_simulation(source):
    try:
        plays, lost = replay(source, "play()", Fraction(1, 3000) if "while" in source else 0)
    except TooMany:
        return "too many series"
    except (ArithmeticError, LookupError, ValueError, TypeError, RuntimeError):
        assert isinstance(solve(source, "play()"), str), "CPython raises"
        return "both raise"
    if any("Fraction" in str(result[2]) for result, _ in plays):
        return "a float in an outcome"
    found = solve(source, "play()", "--stats", "--dist", str(VALUES))
    if isinstance(found, str) and lost:
        found = solve(source, "play()")
    if isinstance(found, str):
        assert lost or "order of a set" in found or "Python would write" in found, found
        return "refused"
    assert lost == 1 or len(found["results"]) == 3
    for index, result in enumerate(found["results"]):
        check_result(result, [(items[index], chance) for items, chance in plays], lost)
    if lost:
        twin = solve(source, "play()", "--plain")
        if not isinstance(twin, str):
            assert [each["value"] for each in twin["results"]] == [
                each["value"] for each in found["results"]
            ]
    return "agree within bounds" if lost else "agree"


def check_script(source):
    try:
        plays, _ = replay(source, None, least=0, most=1500 if "dataclass" in source else 4096)
    except TooMany:
        return "too many series"
    except (ArithmeticError, LookupError, ValueError, TypeError, RuntimeError):
        return "CPython raises"
    chances = {label: Counter() for label in ("r0", "r1", "r2")}
    for lines, chance in plays:
        for label, value in lines[-3:]:
            chances[label][Fraction(value)] += chance
    found = solve(source, "--stats")
    if isinstance(found, str):
        is_certain = all(len(values) == 1 for values in chances.values())
        assert "order of a set" in found or (is_certain and "prints no number" in found), found
        return "refused"
    results = {result["name"].split()[0]: result for result in found["results"]}
    for label, values in chances.items():
        assert label in results or len(values) == 1, f"{label} is missing"
        if label in results:
            known = {key: value for key, value in results[label].items() if value or key == "value"}
            check_result(known, values.items(), 0)
    return "agree"


def check_carried(body):
    """CPython gives what one pass does from each `s`, and doubles then follow all the passes."""
    moves = []
    for start in range(5):
        source = f"import random\ndef play():\n    s, t = {start}, 0\n{body}    return s, t\n"
        moves.append(replay(source, "play()", 0)[0])
    chances, mean = {0: 1.0}, 0.0
    for _ in range(PASSES):
        before, chances = chances, Counter()
        for start, share in before.items():
            for (end, gain), chance in moves[start]:
                chances[end] += share * float(chance)
                mean += share * float(chance) * float(gain)
    found = solve(f"import random\ns = t = 0\nfor _ in range({PASSES}):\n{body}print(t)\n")
    if isinstance(found, str):
        assert "prints no number" in found, found
        return "refused"
    assert math.isclose(float(found["results"][0]["value"]["f64"]), mean, abs_tol=1e-6), mean
    return "agree"


def check(seed):
    is_script = seed % 3 == 2
    compare = check_script if is_script else check_simulation
    if seed % 20 == 0:
        source = tape(seed) if is_script else rally(seed)
    elif seed % 20 == 7:
        source, compare = sample(seed), check_script
    elif seed % 100 == 13:
        source, compare = "".join(f"    {line}\n" for line in carried(seed)), check_carried
    else:
        source = Generator(seed).script() if is_script else Generator(seed).simulation()
    try:
        return compare(source)
    except AssertionError as error:
        print(f"Seed {seed}: {error}\n{source.rpartition('    global g')[2]}", flush=True)
        return "DIFFER"


def main():
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 600
    first = int(sys.argv[3]) if len(sys.argv) > 3 else 0
    with Pool() as pool:
        verdicts = Counter(pool.imap_unordered(check, range(first, first + count), 4))
    print(dict(verdicts))
    sys.exit(verdicts["DIFFER"] > 0 or verdicts["agree"] < count // 3)


if __name__ == "__main__":
    main()
