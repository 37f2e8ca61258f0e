// The page in Chromium, through its users' jobs. CHROMIUM may name the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { deflateSync, gzipSync } from "node:zlib";
import { chromium } from "playwright-core";

const dist = join(import.meta.dirname, "../dist");
const files = new Map(
  readdirSync(dist).map((name) => [`/${name}`, readFileSync(join(dist, name))]),
);
const types = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};
const server = createServer(({ url }, response) => {
  const path = url === "/" ? "/index.html" : url;
  response.writeHead(files.has(path) ? 200 : 404, { "content-type": types[extname(path)] ?? "" });
  response.end(files.get(path));
});
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const home = `http://127.0.0.1:${server.address().port}/`;
const browser = await chromium.launch({
  executablePath:
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(async () => {
  await browser.close();
  server.close();
});

/** A first visit. It must throw nothing, and ask nothing of another host. */
function visit(name, steps, options = {}) {
  test(name, async () => {
    const context = await browser.newContext(options);
    const [page, faults] = [await context.newPage(), []];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on(
      "request",
      (request) => request.url().includes(home.slice(0, -1)) || faults.push(request.url()),
    );
    await page.goto(home);
    await steps(page).finally(() => context.close());
    assert.deepEqual(faults, []);
  });
}

const shows = (page, text, part = "#main") =>
  page.locator(`${part}:not(.stale)`, { hasText: text }).waitFor();
const pick = (page, id) => page.getByLabel("Model", { exact: true }).selectOption(id);
const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const link = (model) => `${home}#v1.${deflateSync(JSON.stringify(model)).toString("base64url")}`;

async function write(page, source, question) {
  await pick(page, "craps");
  await page.locator(".cm-content").fill(source);
  await page.locator("#question").fill(question);
}

test("the download is under 2 MB compressed", () => {
  const size = [...files.values()].reduce((sum, file) => sum + gzipSync(file).length, 0);
  assert.ok(size < 2e6, `${size} bytes`);
});

for (const [screen, options] of Object.entries({
  desktop: {},
  "dark phone": { viewport: { width: 360, height: 740 }, colorScheme: "dark", isMobile: true },
})) {
  visit(
    `every example has its answer on a ${screen}`,
    async (page) => {
      const answers = {
        dice: "f64",
        cards: "341102826",
        board: "39.225",
        craps: "244/495",
        ruin: "608/6305",
        penney: "3/4",
        best: "17/4",
        script: "200/3",
        chain: "1/2",
        prism: "Pmax",
        floats: "f80",
      };
      assert.equal(await page.locator("#gallery option").count(), Object.keys(answers).length);
      for (const [id, answer] of Object.entries(answers)) {
        await pick(page, id);
        await shows(page, answer);
        await page.locator("#pictures:not(.stale)").waitFor({ state: "attached" });
        const pictures = await page.locator("#pictures svg").count();
        assert.equal(pictures > 0, !["script", "floats"].includes(id), id);
        const width = await page.evaluate(() => document.documentElement.scrollWidth);
        assert.equal(width, page.viewportSize().width, id);
      }
    },
    options,
  );
}

visit("the keyboard moves a parameter and changes the view", async (page) => {
  await pick(page, "ruin");
  await shows(page, "608/6305");
  await page.getByRole("slider", { name: "money" }).press("ArrowLeft");
  // From 2 the chance is (1.5² − 1)/(1.5⁸ − 1).
  await shows(page, "64/1261");
  assert.equal(await page.locator("#question").inputValue(), "play(2, 8, 0.4)");
  await page.getByRole("slider", { name: "p", exact: true }).fill("0.5");
  await shows(page, "1/4");
  await shows(page, "depends on p", "#graph");
  await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowRight");
  await shows(page, "We take one state at a time");
  await page.keyboard.press("ArrowRight");
  await shows(page, "gth");
});

visit("a slider gives a constant its first value", async (page) => {
  await page.locator("#file").setInputFiles(join(dist, "../../examples/games/retry.prism"));
  await page.getByLabel("Properties").fill('P=? [F "lost"]');
  await shows(page, "has no value");
  await page.getByRole("slider", { name: "MAX" }).fill("2");
  await shows(page, "decimal");
  assert.match(await page.locator(".cm-content").innerText(), /const int MAX = 2;/);
});

visit("an error is marked at its place", async (page) => {
  await write(page, "def play():\n    return '😀' and missing\n", "play()");
  await shows(page, "NameError");
  assert.equal(await page.locator(".cm-lintRange-error").innerText(), "missing");
});

visit("edits survive the gallery and a reload, until they are reset", async (page) => {
  await write(page, "import random\ndef play(): return random.randint(1, 8)", "play()");
  await pick(page, "cards");
  await pick(page, "craps");
  await page.reload();
  await shows(page, "9/2");
  page.on("dialog", (dialog) => dialog.accept());
  await press(page, "Reset");
  await shows(page, "244/495");
});

visit("a link holds the model, whose text stays text", async (page) => {
  const name = "<img src=x onerror=alert(1)> é";
  await page.goto(
    link({ kind: "chain", source: `from,to,p\na,${name},1/3\na,b,2/3\n`, question: "" }),
  );
  await shows(page, name);
  await page.getByText("Derivation").click();
  await shows(page, "The chance of");
  assert.equal(await page.locator("#results img").count(), 0);
  await press(page, "Copy a link");
  const other = await browser.newPage();
  await other.goto(await page.locator("#link").inputValue());
  await shows(other, name);
  await other.close();
});

visit("links of version 1 open, and others say why not", async (page) => {
  for (const line of readFileSync(join(import.meta.dirname, "links.tsv"), "utf8")
    .trim()
    .split("\n")) {
    const [expected, fragment] = line.split("\t");
    await page.goto(home + fragment);
    await shows(page, expected, "body");
  }
});

visit("a file is opened or dropped, as people save it", async (page) => {
  const buffer = Buffer.from("\ufefffrom;to;p\r\né;end;0,2\r\né;é;0,8\r\n", "utf16le");
  await page.locator("#file").setInputFiles({ name: "chain.CSV", mimeType: "text/csv", buffer });
  await shows(page, "starting in é");
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["import random\rprint(random.randint(1, 12))"], "game.py"));
    return transfer;
  });
  await page.locator(".cm-content").dispatchEvent("drop", { dataTransfer });
  await shows(page, "13/2");
  assert.deepEqual(await page.locator("optgroup[label=Yours] option").allTextContents(), [
    "chain.CSV",
    "game.py",
  ]);
});

visit("the handout, the worksheet, its key and the JSON are saved", async (page) => {
  await pick(page, "craps");
  for (const [name, hasAnswer] of Object.entries({
    Handout: true,
    Worksheet: false,
    Key: true,
    JSON: true,
  })) {
    const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
    assert.equal(/[>"]244[</]/.test(readFileSync(await download.path(), "utf8")), hasAnswer, name);
  }
});

visit("long work shows its progress, and can be stopped", async (page) => {
  const source =
    "import random\ndef f():\n    return str([random.randrange(9) for _ in range(30)])";
  await write(page, source, "f()");
  await shows(page, /states, \d+ s/, "#stage");
  await press(page, "Stop");
  await shows(page, "Stopped");
  await pick(page, "ruin");
  await shows(page, "608/6305");
});

visit("running out of memory is a message", async (page) => {
  await write(
    page,
    "def f():\n    rows = [[i] * 900_000 for i in range(9000)]\n    return sum(map(sum, rows))",
    "f()",
  );
  await shows(page, "has more room than this page");
  await pick(page, "ruin");
  await shows(page, "608/6305");
});
