/** The numbers in a model's text that get a control. Moving one rewrites the text. */
import type { Model } from "./model";

export interface Parameter {
  name: string;
  field: "source" | "question";
  from: number;
  /** It is empty for a PRISM constant that has no value yet. */
  text: string;
}

export interface Range {
  least: number;
  most: number;
  step: number;
}

const MOST_PARAMETERS = 8;
const GRAPH_POINTS = 25;
const NUMBER = String.raw`-?\d{1,15}(?:\.\d{1,6})?`;
const GLOBAL = new RegExp(String.raw`^(\w+) *= *(${NUMBER}) *(?:#.*)?$`, "gmd");
const CONSTANT = new RegExp(
  String.raw`^ *const +(?:int +|double +)?(\w+)(?: *= *)?(${NUMBER}|) *;`,
  "gmd",
);
const ARGUMENT = new RegExp(String.raw`^ *(?:(\w+) *= *)?(${NUMBER}) *$`, "d");

export function parametersOf(model: Model): Parameter[] {
  const { kind, source, question } = model;
  if (kind === "chain") return [];
  if (kind === "dice" || kind === "cards") {
    const name = kind === "dice" ? "goal" : "cards";
    return /^\d{1,15}$/.test(question)
      ? [{ name, field: "question", from: 0, text: question }]
      : [];
  }
  const inSource = [...source.matchAll(kind === "python" ? GLOBAL : CONSTANT)].map(
    (found): Parameter => ({
      name: found[1] ?? "",
      field: "source",
      from: found.indices?.[2]?.[0] ?? 0,
      text: found[2] ?? "",
    }),
  );
  return [...(kind === "python" ? argumentsOf(model) : []), ...inSource].slice(0, MOST_PARAMETERS);
}

/** Those of a call with no brackets inside it, named as its function names them. */
function argumentsOf({ source, question }: Model): Parameter[] {
  const call = /^ *(\w+)\(([^()[\]{}]*)\)/.exec(
    question.replace(/"[^"]*"|'[^']*'/g, (text) => "?".repeat(text.length)),
  );
  if (!call) return [];
  const signature = new RegExp(String.raw`^def ${call[1] ?? ""}\(([^()[\]]*)\)`, "m").exec(source);
  const names = signature?.[1]?.split(",").map((part) => /\w+/.exec(part)?.[0]) ?? [];
  let end = question.indexOf("(");
  return (call[2] ?? "").split(",").flatMap((part, index): Parameter[] => {
    const [start, found] = [end + 1, ARGUMENT.exec(part)];
    end = start + part.length;
    if (!found) return [];
    const name = found[1] ?? names[index] ?? `argument ${String(index + 1)}`;
    return [
      {
        name,
        field: "question",
        from: start + (found.indices?.[2]?.[0] ?? 0),
        text: found[2] ?? "",
      },
    ];
  });
}

export function withValue(model: Model, { field, from, text }: Parameter, value: string): Model {
  const [before, after] = [model[field].slice(0, from), model[field].slice(from + text.length)];
  const sign = text === "" && !/= *$/.test(before) ? " = " : "";
  return { ...model, [field]: before + sign + value + after };
}

/** A probability runs from 0 to 1, and anything else to about twice its value. */
export function rangeOf({ name, text }: Parameter, kind: Model["kind"]): Range {
  const [value, places] = [Number(text), text.split(".")[1]?.length ?? 0];
  if (places > 0 && value >= 0 && value <= 1)
    return { least: 0, most: 1, step: 10 ** -Math.max(places, 2) };
  const step = kind === "cards" && name === "cards" ? 2 : 10 ** -places;
  const most = Math.max(Math.ceil(2 * Math.abs(value)), 10);
  return { least: value < 0 ? -most : Math.min(value, Math.ceil(step)), most, step };
}

/** With as many places as its step, so that a float stays a float and gains no stray digits. */
export function written(value: number, { step }: Range): string {
  return value.toFixed(Math.max(0, Math.round(-Math.log10(step))));
}

/** Values spread evenly over a range. */
export function across(range: Range): string[] {
  const steps = Math.round((range.most - range.least) / range.step);
  const count = Math.min(steps, GRAPH_POINTS);
  const value = (index: number) => range.least + range.step * Math.round((index * steps) / count);
  return Array.from({ length: count + 1 }, (_, index) => written(value(index), range));
}
