"""Cells in a real Jupyter kernel."""

import time
import unittest

from jupyter_client.manager import start_new_kernel


class Notebook(unittest.TestCase):
    def setUp(self):
        self.kernel, self.client = start_new_kernel()
        self.addCleanup(self.kernel.shutdown_kernel, now=True)
        self.addCleanup(self.client.stop_channels)
        self.cell("import random, exact_explorer\nfrom dataclasses import dataclass")

    def cell(self, code):
        shown = {}

        def keep(message):
            shown.update(message["content"].get("data", {}))

        reply = self.client.execute_interactive(code, output_hook=keep, timeout=60)["content"]
        return shown or reply.get("evalue")

    def test_a_game_over_several_cells(self):
        self.cell("SIDES = 6\n%time 1\ndef die():\n    return random.randint(1, SIDES)")
        self.cell("@dataclass\nclass Purse:\n    coins: int = 0")
        self.cell("class Hand:\n    def best(self):\n        return max(die(), die())")
        self.cell("def play():\n    return Purse(Hand().best()).coins")
        self.assertEqual(self.cell("exact_explorer.mean(play)")["text/plain"], "Fraction(161, 36)")
        self.cell("SIDES = 2")
        self.assertEqual(self.cell("exact_explorer.mean(play)")["text/plain"], "Fraction(7, 4)")
        self.assertIn("<iframe", self.cell("exact_explorer.explain(play)")["text/html"])
        self.cell("def die():\n    face = random.randint(0, 1)\n    return 1 / face")
        self.assertIn("line 3\n    return 1 / face", self.cell("exact_explorer.mean(play)"))

    def test_an_interrupt_leaves_the_kernel_well(self):
        self.cell(
            "def long():\n    x = 1\n    while x:\n        x = x * 7 % (2**61 - 1)\n    return x"
        )
        self.client.execute("exact_explorer.mean(long)")
        time.sleep(1)
        self.kernel.interrupt_kernel()
        self.assertEqual(
            self.client.get_shell_msg(timeout=20)["content"]["ename"], "KeyboardInterrupt"
        )
        time.sleep(0.5)
        shown = self.cell("exact_explorer.mean(lambda: random.randint(1, 2))")
        self.assertEqual(shown["text/plain"], "Fraction(3, 2)")
