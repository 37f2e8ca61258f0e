/** The fields that hold a model. */
import { element } from "./dom";
import { Editor } from "./editor";
import { asModel, type Kind, type Model } from "./model";

/** What the source is, and what the question is. */
const LABELS: Record<Kind, [string, string]> = {
  python: ["A simulation in Python", "Question: an expression, or nothing to run a whole script"],
  prism: ["A PRISM model", "Properties, with ; between them"],
  chain: [
    "A chain: from, to and probability on each line, or a matrix",
    "Start, if it is not the first state",
  ],
  dice: ["Jumps, if any: from and to on each line", "Goal"],
  cards: ["", "Cards"],
};

export class Form {
  readonly editor: Editor;
  private model: Model = { kind: "python", source: "", question: "" };
  private readonly question = element("question", HTMLInputElement);
  private readonly dice = {
    pool: element("pool", HTMLInputElement),
    resets: element("resets", HTMLInputElement),
    ending: element("ending", HTMLSelectElement),
  };

  constructor(private readonly onEdit: (model: Model) => void) {
    this.editor = new Editor(element("source", HTMLElement), (source) => {
      if (source !== this.model.source) this.edit({ source });
    });
    for (const [name, field] of Object.entries({ question: this.question, ...this.dice })) {
      field.addEventListener("input", () => {
        this.edit({ [name]: field.value });
      });
    }
  }

  load(model: Model): void {
    this.model = model;
    const [source, question] = LABELS[model.kind];
    element("source-label", HTMLElement).textContent = source;
    element("question-label", HTMLElement).textContent = question;
    element("fields", HTMLElement).dataset.kind = model.kind;
    if (model.kind === "dice") {
      this.dice.pool.value = model.pool;
      this.dice.resets.value = model.resets;
      this.dice.ending.value = model.ending;
    }
    this.question.value = model.question;
    this.editor.load(model.source, model.kind);
  }

  /** The same model, with a change that was made elsewhere. */
  rewrite(model: Model): void {
    this.model = model;
    this.question.value = model.question;
    this.editor.rewrite(model.source);
  }

  private edit(change: Record<string, string>): void {
    this.model = asModel({ ...this.model, ...change }) ?? this.model;
    this.onEdit(this.model);
  }
}
