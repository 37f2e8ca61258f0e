"""Random programs for the analyses that only long games and many trials need."""

import random

FILLS = [
    "xs = [random.randrange(2) for _ in range(12)]",
    "xs = random.choices([0, 1], [1, 2], k=12)",
    "xs = [1]\nfor _ in range(12):\n    if random.randrange(2): xs.append(0)\n    else: xs += [1]",
    "xs = []\nfor _ in range(12):\n    xs.append(random.randrange(2) * (len(xs) < 9))",
    "xs = []\nfor _ in range(12):\n    xs.append(random.randrange(2))\n    n += xs[-1]",
    "xs = []\nfor i in range(12):\n    xs.append(random.randrange(2))\n    n += xs[i] * xs[i - 1]",
]
STEPS = """\
n += xs[i]|m += xs[i] == xs[i - 1]|n += xs[i:i + 2] == [1, 0]|run = run + 1 if xs[i] else 0|m += run == 2
if xs[i - 3] and xs[i]: break|xs[i] = 1 - xs[i - 1]|m += ys[i - 2]|n += sum(xs[max(i - 2, 0):i])|m += xs[11 - i]\
""".replace("\n", "|").split("|")
AFTER = ["n", "m", "run", "xs[0]", "xs[-1]", "n - m", "ys[5]", "sum(xs)"]

ENDS = [
    "(a >= 3 or b >= 3) and abs(a - b) >= 2",
    "a > b + 1 or b > a + 2",
    "max(a, b) > 3 and a != b",
    "a - b == 2 or b - a == 2 or a == 40",
]
POINTS = [
    "if random.randrange(2): a += 1\n        else: b += 1",
    "if random.random() < (0.75 if (a + b) % 2 else 0.5): a += 1\n        else: b += 1",
    "a, b = (b + 1, a) if random.randrange(2) else (a + 1, b)",
]
SCORES = ["a", "a + b", "a - b", "a % 3", "(a + b) // 2", "(2 * a + 1) % 4 + b // 3"]

PASSES = [
    "s = (s + random.randrange(3)) % 5",
    "s = s if random.random() < 0.75 else 4 - s",
    "t += s * random.randrange(2) - 1",
    "if random.randrange(3) == 0: s, t = 0, t + 2",
    "t += random.choice([s, 1, 1]) / 2",
    "if s > 1: t += random.randrange(2)",
]
APPENDS = ["xs.append(s + t)", "xs.append(t - s)", "xs += [s, t]", "xs += [t] * (s % 2 + 1)"]
CHANGES = ["", "", "xs.append(1)", "xs = [x * x for x in xs]", "xs = xs + xs", "xs = xs[:]"]
STATISTICS = ["max(xs)", "min(xs)", "statistics.median(xs)", "max(xs) - min(xs)", "abs(sum(xs))"]


def tape(seed):
    """A script that fills a list with draws, and then reads it."""
    pick = random.Random(seed)
    lines = ["import random", "n = m = run = 0", pick.choice(FILLS)]
    lines += [pick.choice(["ys = xs", "ys = xs[:]"]), "for i in range(12):"]
    lines += ["    " + step for step in pick.sample(STEPS, 3)]
    lines += [f"print('r{index}', {pick.choice(AFTER)})" for index in range(3)]
    return "\n".join(lines) + "\n"


def rally(seed):
    """A function `play`, in which two scores may rise for ever."""
    pick = random.Random(seed)
    return f"""\
import random
def play():
    a = b = 0
    while not ({pick.choice(ENDS)}):
        {pick.choice(POINTS)}
    return a > b, {pick.choice(SCORES)}, abs(a - b)
"""


def sample(seed):
    """A script that prints statistics of a few trials."""
    pick = random.Random(seed)
    lines = ["import random, statistics", "xs = []", f"for _ in range({pick.randint(2, 4)}):"]
    lines += ["    s = t = 0"] + ["    " + step for step in pick.sample(PASSES, 2)]
    lines += ["    " + pick.choice(APPENDS), pick.choice(CHANGES)]
    lines += [f"print('r{index}', {pick.choice(STATISTICS)})" for index in range(3)]
    return "\n".join(lines) + "\n"


def carried(seed):
    """The lines of a pass that hands `s` on to the next, and adds to `t`."""
    return random.Random(seed).sample(PASSES, 4)
