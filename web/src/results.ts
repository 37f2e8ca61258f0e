/** The answer and its other views. What is on show is always for the model as it stands, or is dimmed. */
import { element, make } from "./dom";
import type { Editor } from "./editor";
import { Engine } from "./engine";
import type { Model } from "./model";
import type { Job, Outcome, Refusal, View } from "./protocol";

/** The user can stop the answer, but nobody waits for what comes after it. */
export const SECONDS = 600;
const SECONDS_FOR_EXTRAS = 4;
const QUIET_MILLISECONDS = 300;

export class Results {
  private readonly engine = new Engine();
  private work = new AbortController();
  private readonly panel = element("results", HTMLElement);
  private readonly main = element("main", HTMLElement);
  private readonly extras = [
    element("graph", HTMLElement),
    element("pictures", HTMLElement),
  ] as const;

  constructor(private readonly editor: Editor) {
    element("stop", HTMLElement).addEventListener("click", () => {
      this.work.abort();
      this.settle([make("p", {}, "Stopped. Change the model or pick a view to start again.")]);
      for (const extra of this.extras) extra.replaceChildren();
    });
  }

  /** What is on show is out of date. */
  expire(): void {
    this.work.abort();
    this.panel.ariaBusy = "true";
    for (const part of [this.main, ...this.extras]) part.classList.add("stale");
  }

  async show(view: View, model: Model, graph: Job | undefined): Promise<void> {
    this.expire();
    this.work = new AbortController();
    const { signal } = this.work;
    const outcome = await this.watch({ job: view, model }, signal);
    if (!outcome) return;
    this.main.className = view === "derivation" ? "derivation" : "report";
    this.editor.mark("refusal" in outcome ? outcome.refusal : undefined);
    this.settle("text" in outcome ? markup(outcome.text) : [this.refusal(outcome.refusal)]);

    const isWanted = view === "answer" && "text" in outcome;
    const [forGraph, forPictures] = this.extras;
    for (const [part, job] of [
      [forPictures, { job: "pictures", model }],
      [forGraph, graph],
    ] as const) {
      const extra =
        isWanted && job && (await this.engine.ask({ job, seconds: SECONDS_FOR_EXTRAS }, signal));
      if (signal.aborted) return;
      part.replaceChildren(...(extra && "text" in extra ? markup(extra.text) : []));
      part.classList.remove("stale");
    }
  }

  private async watch(job: Job, signal: AbortSignal): Promise<Outcome | undefined> {
    const [started, bar] = [performance.now(), element("progress", HTMLElement)];
    let doing = "working";
    const timer = setInterval(() => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      element("stage", HTMLElement).textContent = `${doing}, ${String(seconds)} s`;
      bar.hidden = false;
    }, QUIET_MILLISECONDS);
    const outcome = await this.engine.ask(
      { job, seconds: SECONDS },
      signal,
      ({ stage, states }) => {
        doing = states > 0 ? `${stage}, ${states.toLocaleString("en")} states` : stage;
      },
    );
    clearInterval(timer);
    bar.hidden = true;
    return outcome;
  }

  private settle(content: Node[]): void {
    this.main.replaceChildren(...content);
    this.main.classList.remove("stale");
    this.panel.ariaBusy = "false";
  }

  private refusal({ message, notes = [], place, isTooLarge }: Refusal): HTMLElement {
    const advice = isTooLarge ? ["The `exact` command has more room than this page."] : [];
    const box = make("div", { className: "refusal", role: "alert" }, make("p", {}, message));
    box.append(...[...notes, ...advice].map((note) => make("p", { className: "note" }, note)));
    if (place) {
      const onclick = (): void => {
        this.editor.goTo(place.line);
      };
      box.append(make("button", { type: "button", onclick }, `Go to line ${String(place.line)}`));
    }
    return box;
  }
}

/** Only for the engine's own HTML, in which the user's text is escaped. */
function markup(html: string): Node[] {
  return [make("template", { innerHTML: html }).content];
}
