/** Ties the parts of the page together. */
import { Controls } from "./controls";
import { element, make, notify } from "./dom";
import * as drafts from "./drafts";
import * as files from "./files";
import { Form } from "./form";
import { GALLERY, type Entry } from "./gallery";
import { fromFragment, isLink, toFragment } from "./link";
import { kindOf, type Model } from "./model";
import type { Saved, View } from "./protocol";
import { Results } from "./results";

const TYPING_MILLISECONDS = 250;

const gallery = element("gallery", HTMLSelectElement);
const discard = element("discard", HTMLButtonElement);
const views = element("views", HTMLFormElement).elements.namedItem("view") as RadioNodeList;
let entry = drafts.open();
let typing: number | undefined;

const form = new Form((model) => {
  keep(model);
  controls.show(model);
  results.expire();
  clearTimeout(typing);
  typing = window.setTimeout(solve, TYPING_MILLISECONDS);
});
const controls = new Controls((model) => {
  keep(model);
  form.rewrite(model);
  solve();
});
const results = new Results(form.editor);

function solve(): void {
  clearTimeout(typing);
  void results.show(views.value as View, entry.model, controls.graph());
}

function keep(model: Model): void {
  entry = { ...entry, model };
  if (!drafts.save(entry))
    notify("This browser has no room to keep your edits. Copy a link to keep them.");
}

function show(shown: Entry): void {
  entry = shown;
  const group = (label: string, entries: Entry[]): HTMLElement[] =>
    entries.length > 0
      ? [make("optgroup", { label }, ...entries.map(({ id, title }) => new Option(title, id)))]
      : [];
  gallery.replaceChildren(...group("Gallery", GALLERY), ...group("Yours", drafts.own()));
  gallery.value = entry.id;
  discard.textContent = drafts.isExample(entry.id) ? "Reset" : "Delete";
  views.value = entry.opensOn ?? "answer";
  form.load(entry.model);
  controls.show(entry.model);
  solve();
}

function add(title: string, model: Model): void {
  entry = drafts.add(title, model);
  keep(model);
  show(drafts.open(entry.id));
}

/** Does something that the user asked for, and says so if it fails. */
function attempt(action: () => Promise<void>): void {
  notify();
  action().catch((error: unknown) => {
    notify(error instanceof Error ? error.message : String(error));
  });
}

async function openFile(file: File | undefined): Promise<void> {
  if (!file) return;
  const [kind, source] = [kindOf(file.name), await files.read(file)];
  add(file.name, { kind, source, question: "" });
}

/** The link leaves the address, so that a reload keeps the edits made since. */
async function openLink(): Promise<void> {
  const fragment = location.hash;
  if (!isLink(fragment)) return;
  add(`From a link, ${new Date().toLocaleString()}`, await fromFragment(fragment));
  history.replaceState(null, "", location.pathname + location.search);
}

async function share(): Promise<void> {
  const value = new URL(await toFragment(entry.model), location.href).href;
  const field = make("input", { value, readOnly: true, id: "link", ariaLabel: "The link" });
  const isCopied = await Promise.resolve()
    .then(() => navigator.clipboard.writeText(value))
    .then(
      () => true,
      () => false,
    );
  notify(isCopied ? "The link is copied. " : "Copy this link. ", field);
  field.select();
}

gallery.addEventListener("change", () => {
  notify();
  show(drafts.open(gallery.value));
});
discard.addEventListener("click", () => {
  if (!confirm(`Discard your work on “${entry.title}”?`)) return;
  drafts.discard(entry.id);
  show(drafts.open(entry.id));
});
element("views", HTMLElement).addEventListener("click", ({ target }) => {
  if (target instanceof HTMLInputElement) solve();
});
element("share", HTMLElement).addEventListener("click", () => {
  attempt(share);
});
for (const button of element("saving", HTMLElement).querySelectorAll("button")) {
  button.addEventListener("click", () => {
    attempt(() => files.save(button.value as Saved, entry.model));
  });
}

const picker = element("file", HTMLInputElement);
element("open", HTMLElement).addEventListener("click", () => {
  picker.click();
});
picker.addEventListener("change", () => {
  attempt(() => openFile(picker.files?.[0]).finally(() => (picker.value = "")));
});
for (const name of ["dragover", "drop"] as const) {
  const takeFile = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The editor would paste the file into the model that is open.
    event.preventDefault();
    event.stopPropagation();
    if (name === "drop") attempt(() => openFile(event.dataTransfer?.files[0]));
  };
  addEventListener(name, takeFile, { capture: true });
}
addEventListener("hashchange", () => {
  attempt(openLink);
});

show(entry);
attempt(openLink);
