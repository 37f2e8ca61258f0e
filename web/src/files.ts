/** Opening and saving files. Saving has a worker of its own, so that an edit does not stop it. */
import { make, notify } from "./dom";
import { Engine } from "./engine";
import { MOST_SOURCE, type Model } from "./model";
import type { Saved } from "./protocol";
import { SECONDS } from "./results";

const engine = new Engine();

/** Its text, with line ends as the editor has them. */
export async function read(file: File): Promise<string> {
  if (file.size > MOST_SOURCE) {
    throw new Error(`${file.name} is past the page's limit of ${String(MOST_SOURCE / 1e6)} MB.`);
  }
  // Unlike `file.text()`, it goes by a byte order mark.
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onloadend = resolve;
    reader.readAsText(file);
  });
  if (typeof reader.result !== "string") throw new Error(`${file.name} cannot be read.`);
  return reader.result.replace(/\r\n?/g, "\n");
}

export async function save(what: Saved, model: Model): Promise<void> {
  const work = new AbortController();
  const onclick = (): void => {
    work.abort();
  };
  notify("Making the file… ", make("button", { type: "button", onclick }, "Stop"));
  const outcome = await engine.ask({ job: { job: what, model }, seconds: SECONDS }, work.signal);
  notify();
  if (!outcome) return;
  if ("refusal" in outcome) throw new Error(`Nothing was saved: ${outcome.refusal.message}`);
  download(what === "json" ? "answer.json" : `${what}.html`, outcome.text);
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => {
    URL.revokeObjectURL(href);
  }, 60_000);
}
