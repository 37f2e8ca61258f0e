"""The installed package, used as its users do. Run: python -m unittest discover python/tests"""

import functools
import importlib
import math
import random
import subprocess
import sys
import sysconfig
import tempfile
import unittest
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import randint as roll

import numpy as np
from exact_explorer import Refusal, Solver, distribution, explain, maximize, mean

SIDES = 6
THIRD = 1 / 3
HANDLE = sys.stdout
GRID = [[0]] * 2
RNG = np.random.default_rng(1)
WEIGHTS = np.array([0.25, 0.75])


def ruin(money, goal, p):
    while 0 < money < goal:
        money += 1 if random.random() < p else -1
    return money == goal


def die():
    return roll(1, SIDES)


def ability():
    return sum(sorted(die() for _ in range(4))[1:])


def wait(p):
    tries = 1
    while random.random() >= p:
        tries += 1
    return tries


def doubled(game):
    @functools.wraps(game)
    def wrapper():
        return 2 * game()

    return wrapper


@doubled
def twice():
    return die()


@dataclass
class Purse:
    coins: int = 0


class Player:
    bonus = 1

    def play(self):
        return die() + self.bonus


def module(test, name, text):
    folder = test.enterContext(tempfile.TemporaryDirectory())
    Path(folder, f"{name}.py").write_text(text)
    sys.path.insert(0, folder)
    test.addCleanup(sys.path.remove, folder)
    return importlib.import_module(name)


class Answers(unittest.TestCase):
    def test_ruin_has_its_closed_form(self):
        odds = Fraction(3, 2)
        self.assertEqual(mean(ruin, 3, 8, 0.4), (odds**3 - 1) / (odds**8 - 1))
        self.assertEqual(mean(ruin, 1, goal=3, p=Fraction(1, 3)), Fraction(1, 7))

    def test_a_distribution_has_python_keys(self):
        chances = distribution(ability)
        self.assertEqual(list(chances), list(range(3, 19)))
        self.assertEqual((chances[3], chances[18]), (Fraction(1, 1296), Fraction(21, 1296)))
        mixed = distribution(lambda: random.choice(["1", 1, None, (2, "a")]))
        self.assertEqual(mixed, dict.fromkeys(["1", 1, None, (2, "a")], Fraction(1, 4)))
        halves = distribution(lambda: roll(-1, 0) / 2)
        self.assertEqual(list(halves), [Fraction(-1, 2), 0])

    def test_a_tuple_has_a_mean_for_each_item_and_one_joint_distribution(self):
        def pair():
            first = roll(0, 1)
            return first, 1 - first

        self.assertEqual(mean(pair), (Fraction(1, 2), Fraction(1, 2)))
        self.assertEqual(distribution(pair), {(0, 1): Fraction(1, 2), (1, 0): Fraction(1, 2)})

    def test_endless_values_are_never_cut_unasked(self):
        with self.assertRaisesRegex(Refusal, "values="):
            distribution(wait, 0.5)
        first = Solver(values=2).distribution(wait, 0.5)
        self.assertEqual(first, {1: Fraction(1, 2), 2: Fraction(1, 4)})
        self.assertEqual(mean(wait, 0), math.inf)

    def test_a_long_fraction_comes_through(self):
        def streak(count):
            for _ in range(count):
                if roll(1, 7) > 3:
                    return 0
            return -1

        self.assertTrue(mean(streak, 20_000) == -(Fraction(3, 7) ** 20_000))

    def test_best_play(self):
        def reroll():
            face = die()
            return face if maximize(["keep", "roll"]) == "keep" else die()

        self.assertEqual(mean(reroll), Fraction(17, 4))
        self.assertRaises(Refusal, reroll)

    def test_a_handout_is_text_a_page_or_a_file(self):
        handout = explain(ruin, 3, 8, 0.4)
        self.assertIn("608/6305", str(handout))
        self.assertIn("&lt;svg", handout._repr_html_())
        file = Path(self.enterContext(tempfile.TemporaryDirectory()), "ruin.tex")
        handout.save(file)
        self.assertIn(r"\frac{608}{6305}", file.read_text())

    def test_the_command_is_installed(self):
        command = [
            Path(sysconfig.get_path("scripts"), "exact"),
            "dice",
            "3d2",
            "-n4",
            "--reset=1,1,1",
        ]
        self.assertIn(b"88/53", subprocess.check_output(command))


class Gathering(unittest.TestCase):
    def test_globals_are_as_they_are_now_and_defaults_as_they_were(self):
        def play(sides=SIDES):
            return roll(1, sides) + die()

        self.addCleanup(globals().update, SIDES=SIDES)
        globals()["SIDES"] = 20
        self.assertEqual(mean(play), Fraction(7, 2) + Fraction(21, 2))

    def test_closures_decorators_and_functions_as_arguments(self):
        def shifted(game, by):
            return lambda: game() + by

        self.assertEqual(mean(twice), 7)
        self.assertEqual(mean(shifted(die, 0.5)), 4)
        self.assertEqual(mean(lambda pick: pick(die(), die()), max), Fraction(161, 36))

    def test_classes(self):
        self.addCleanup(setattr, Player, "bonus", 1)
        Player.bonus = 10
        self.assertEqual(mean(lambda: Purse(Player().play()).coins), Fraction(27, 2))

    def test_numpy(self):
        self.assertEqual(mean(lambda: RNG.choice([0, 4], p=WEIGHTS)), 3)

    def test_a_module_of_helpers(self):
        dice = module(self, "dice", "import random\nN = 4\ndef d(): return random.randint(1, N)\n")
        self.assertEqual(mean(lambda: dice.d() * dice.N), 10)


class Refusals(unittest.TestCase):
    def refused(self, reason, game, *args):
        with self.assertRaisesRegex(Refusal, reason) as caught:
            mean(game, *args)
        return caught.exception

    def test_a_refusal_has_the_users_line(self):
        def risky():
            # A comment, and then an empty line.

            face = die()
            return 1 / (face - 1)

        refusal = self.refused("ZeroDivisionError", risky)
        place = (refusal.filename, refusal.line, refusal.text.strip())
        self.assertEqual(
            place, (__file__, risky.__code__.co_firstlineno + 4, "return 1 / (face - 1)")
        )
        self.assertIn(f"line {die.__code__.co_firstlineno + 1}:", refusal.notes)

    def test_a_rounded_float(self):
        self.refused("0.3333333333333333.*Fraction", ruin, 1, 3, 1 / 3)
        self.assertIn("THIRD", self.refused("`THIRD`", lambda: ruin(1, 3, THIRD)).text)

    def test_values_that_text_cannot_hold(self):
        self.refused("`HANDLE` is a", lambda: HANDLE)
        self.refused("in two places", lambda: GRID[0][0])
        self.refused("not mean", 3.5)
        self.refused("not a number", lambda: random.choice("HT"))

    def test_one_name_for_two_things(self):
        other = module(
            self, "other", "SIDES = 4\ndef sum(_): return SIDES\ndef f(): return sum(0)\n"
        ).f
        self.refused("`SIDES` stands for two", lambda: die() + other())
        self.refused("`sum` stands for two", lambda: sum([1]) + other())

    def test_a_file_that_has_changed(self):
        edited = module(self, "edited", "def f(): return 1 < 1\n")
        Path(edited.__file__).write_text("def f(): return 1 <= 1\n")
        self.refused("has changed", edited.f)

    def test_a_budget(self):
        with self.assertRaisesRegex(Refusal, r"Solver\(max_states="):
            Solver(max_states=5).mean(ruin, 3, 80, 0.4)
