// The engine's answers, held against those of the native command, to the last character.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const root = join(import.meta.dirname, "../..");
const read = (path) => readFileSync(join(root, path), "utf8");
const folder = mkdtempSync(join(tmpdir(), "exact-"));
after(() => rmSync(folder, { recursive: true }));

const module = new WebAssembly.Module(readFileSync(join(root, "web/dist/engine.wasm")));
let [engine, panic, starts] = [undefined, "", 0];
globalThis.listener = { progress() {}, panicked: (message) => (panic = message) };

async function restart() {
  engine = await import(`../src/generated/engine.js?${starts++}`);
  engine.initSync({ module });
  panic = "";
}
await restart();

function argumentsFor({ kind, source, question, pool, resets, ending }) {
  if (kind === "cards") return ["cards", question];
  if (kind === "dice") {
    const rules = { pass: ["-n"], reach: ["--reach"] }[ending] ?? [
      "--overshoot",
      ending,
      "--reach",
    ];
    return ["dice", pool, ...rules, question, ...(resets ? ["--reset", resets] : [])];
  }
  const file = { python: "model.py", prism: "model.prism", chain: "model.csv" }[kind];
  writeFileSync(join(folder, file), source);
  return ["solve", file, ...(question ? [question] : [])];
}

/** Tells whether there is an answer. */
async function compare(model, { job = "json", mayOverflow = false } = {}) {
  const seconds = mayOverflow ? 3 : 200;
  const [command, ...rest] = argumentsFor(model);
  const words =
    job === "json"
      ? [command, ...rest, "--format=json", `--max-seconds=${seconds}`]
      : ["explain", ...(command === "solve" ? [] : [command]), ...rest, "--format=html"];
  const options = { cwd: folder, encoding: "utf8", maxBuffer: 1 << 28 };
  const native = spawnSync(join(root, "target/debug/exact"), words, options);
  let ours = "";
  try {
    ours = engine.run(JSON.stringify({ job, model }), seconds);
  } catch (refusal) {
    if (typeof refusal !== "string") {
      assert.ok(mayOverflow && /overflow/.test(panic), `${words.join(" ")}: ${panic || refusal}`);
      await restart();
      return false;
    }
  }
  assert.ok(ours === native.stdout, `${words.join(" ")}\n${model.source}\n${ours.slice(0, 400)}`);
  return ours !== "";
}

const python = (source, question) => ({ kind: "python", source, question });
const dice = (pool, ending, question, resets = "") => {
  return { kind: "dice", source: "", pool, ending, question, resets };
};

test("dice and cards, up to where the transforms and the lifting take over", async () => {
  const games = [
    dice("3d2", "pass", "4", "1,1,1"),
    dice("3d6", "pass", "20000", "1,1,1"),
    dice("d6", "reach", "200000"),
    dice("20d20", "reach", "900"),
    dice("d[1,-1,2]", "reach", "600"),
    dice("2d6", "bounce", "300"),
    dice("2d6", "stay", "10"),
    dice("d[1:4294967297,2:1]", "reach", "50"),
    ...["2", "60", "70", "2000", "3000000"].map((question) => ({
      kind: "cards",
      source: "",
      question,
    })),
  ];
  for (const game of games) assert.ok(await compare(game));
});

test("the small programs of the test suite", async () => {
  const cases = read("tests/cases/programs.txt").split("\n## ").slice(1);
  let answered = 0;
  for (const text of cases) {
    const [, expected, ...body] = text.split("\n");
    const imports = "from random import *\nfrom exact_explorer import *\n";
    const source = `${imports}def play():\n${body.map((line) => `    ${line}\n`).join("")}`;
    answered += await compare(python(source, "play()"), { mayOverflow: expected.startsWith("!") });
  }
  assert.ok(answered > cases.length / 2);
});

test("a number past 32 bits gives the same answer, or stops the work", async () => {
  const big = 2 ** 32 + 2;
  const questions = [
    `randint(${big}, ${big + 5})`,
    `choices([0, 1], [${big}, 1])[0]`,
    `choice(range(0, ${big * 3}, ${big}))`,
    `len(range(${big})) + randrange(2)`,
    `range(${big * 2})[${big}] + randrange(2)`,
    `len([1, 2, 3][:${big}]) + len("abc"[${big}:])`,
    `(${big} << 40) >> randint(33, 34)`,
    `random() < 1 / ${big}`,
    `5 >> ${big}`,
    `len(sample([1, 2, 3], ${big}))`,
    `[1, 2, 3][${big}]`,
    `[1, 2, 3].pop(${big})`,
    `len([0] * ${big})`,
    `len("ab" * ${big})`,
    `len(choices([1], k=${big}))`,
    `"a b c d".split(" ", ${big - 1})`,
    `"aaaa".replace("a", "b", ${big})`,
    `round(1 / 3, ${big})`,
    `(-1) ** ${big + 1}, (-1) ** ${big}`,
    `int(random() * ${big}) < 7`,
    `sum(random() < 0.5 for _ in range(3)) * ${big} // 7`,
    `len(range(${big * 3})[::2])`,
    `choice(range(${big})) < 7`,
    `math.comb(${big}, 2) + math.comb(5, ${big})`,
    `len(list(itertools.islice([1, 2, 3], ${big})))`,
    `len(list(itertools.combinations([1, 2, 3], ${big})))`,
    `list(enumerate("a", ${big}))[0][0]`,
  ];
  const source = "from random import *\nimport itertools, math\n";
  let answered = 0;
  for (const question of questions)
    answered += await compare(python(source, question), { mayOverflow: true });
  for (const pool of [`d[1,${big}]`, `d2+${big}`, `${big}*d2`])
    answered += await compare(dice(pool, "reach", `${big * 2}`), { mayOverflow: true });
  assert.ok(answered > 10);
});

test("the examples, and their handouts", async () => {
  const example = (name, question) => python(read(`examples/games/${name}.py`), question);
  const retry = read("examples/games/retry.prism").replace("MAX;", "MAX = 40;");
  const models = [
    example("craps", "play()"),
    example("ruin", "play(30, 200, 0.49)"),
    example("coupons", "boxes(12)"),
    example("penney", 'race("HHT", "THH")'),
    example("risk", "battle(20, 20)"),
    example("best_play", "pig(12)"),
    {
      kind: "prism",
      source: retry,
      question: read("examples/games/retry.props").replace(/^\/\/.*\n/gm, ""),
    },
    { kind: "prism", source: read("examples/games/bold.prism"), question: "Pmax=? [F purse=GOAL]" },
    ...["oz", "deuce", "repair"].map((name) => ({
      kind: "chain",
      source: read(`tests/cases/${name}.csv`),
      question: "",
    })),
  ];
  for (const model of [...models, example("monty_script", ""), example("cherry_script", "")]) {
    assert.ok(await compare(model), model.question);
  }
  for (const model of [models[0], models.at(-1), dice("d4", "bounce", "6")]) {
    assert.ok(await compare(model, { job: "handout" }));
  }
});
