/** Edits, kept in the browser. Each has a key of its own, so that two tabs lose none of each other's. */
import { GALLERY, type Entry } from "./gallery";
import { asModel, type Model } from "./model";

const PREFIX = "exact.v1.";
const DRAFT = `${PREFIX}draft.`;
const LAST = `${PREFIX}last`;

/** Stands in for storage that is blocked or full, until the page is closed. */
const unsaved = new Map<string, string>();

function read(key: string): string | undefined {
  try {
    return unsaved.get(key) ?? localStorage.getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    unsaved.delete(key);
    return true;
  } catch {
    unsaved.set(key, value);
    return false;
  }
}

function storedKeys(): string[] {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

function draft(id: string): Entry | undefined {
  try {
    const stored = JSON.parse(read(DRAFT + id) ?? "") as { title: unknown; model: unknown };
    const model = asModel(stored.model);
    return model && { id, title: String(stored.title), model };
  } catch {
    return undefined;
  }
}

export function isExample(id: string): boolean {
  return GALLERY.some((example) => example.id === id);
}

/** The user's own models, oldest first. */
export function own(): Entry[] {
  const keys = new Set([...storedKeys(), ...unsaved.keys()].filter((key) => key.startsWith(DRAFT)));
  const ids = [...keys].map((key) => key.slice(DRAFT.length)).filter((id) => !isExample(id));
  return ids.sort().flatMap((id) => draft(id) ?? []);
}

/** As it was last edited. By default, the one that was last open. */
export function open(id = read(LAST) ?? ""): Entry {
  const example = GALLERY.find((example) => example.id === id);
  const edited = draft(id);
  const entry = edited ? { ...example, ...edited } : (example ?? open(GALLERY[0].id));
  write(LAST, entry.id);
  return entry;
}

/** Tells whether it will survive a reload. */
export function save({ id, title, model }: Entry): boolean {
  return write(DRAFT + id, JSON.stringify({ title, model }));
}

/** Opening the same file or link twice gives one draft, unless the first has been edited. */
export function add(title: string, model: Model): Entry {
  const same = own().find((entry) => JSON.stringify(entry.model) === JSON.stringify(model));
  return same ?? { id: new Date().toISOString(), title, model };
}

export function discard(id: string): void {
  unsaved.delete(DRAFT + id);
  if (storedKeys().includes(DRAFT + id)) localStorage.removeItem(DRAFT + id);
}
