/** All that the user has typed. The engine reads it, and links and drafts store it. */
export type Model =
  | { kind: "python" | "prism" | "chain" | "cards"; source: string; question: string }
  | {
      kind: "dice";
      source: string;
      question: string;
      pool: string;
      resets: string;
      ending: Ending;
    };

export type Kind = Model["kind"];

const ENDINGS = ["pass", "reach", "stay", "bounce"] as const;
export type Ending = (typeof ENDINGS)[number];

/** The most characters of source that the editor takes. */
export const MOST_SOURCE = 4_000_000;

/** The model that some stored value holds, if it holds one. */
export function asModel(stored: unknown): Model | undefined {
  const { kind, source, question, pool, resets, ending } = Object(stored) as Record<
    string,
    unknown
  >;
  if (typeof source !== "string" || typeof question !== "string") return undefined;
  if (kind === "python" || kind === "prism" || kind === "chain" || kind === "cards") {
    return { kind, source, question };
  }
  const known = ENDINGS.find((own) => own === ending);
  const isDice = kind === "dice" && typeof pool === "string" && typeof resets === "string";
  return isDice && known ? { kind, source, question, pool, resets, ending: known } : undefined;
}

/** As on the command line, a file's extension tells what it is. */
export function kindOf(fileName: string): "python" | "prism" | "chain" {
  if (/\.py$/i.test(fileName)) return "python";
  return /\.(prism|pm|nm|sm)$/i.test(fileName) ? "prism" : "chain";
}
