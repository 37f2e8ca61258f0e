/** Runs the engine away from the page. Its first message is the compiled module. */
import start, { run, type InitOutput } from "./generated/engine";
import type { Outcome, Refusal, Reply, Request } from "./protocol";

const MOST_KEPT_BYTES = 256e6;
const PROGRESS_MILLISECONDS = 100;

let engine: Promise<InitOutput> | undefined;
let panic = "";
let lastProgress = 0;

function reply(message: Reply): void {
  postMessage(message);
}

Object.assign(globalThis, {
  listener: {
    progress(stage: string, states: number): void {
      if (performance.now() - lastProgress < PROGRESS_MILLISECONDS) return;
      lastProgress = performance.now();
      reply({ progress: { stage, states } });
    },
    panicked(message: string): void {
      panic = message;
    },
  },
});

/** A failed allocation stops the engine with no panic. */
function failure(error: unknown): Refusal {
  if (/overflow/.test(panic) || (!panic && error instanceof RangeError)) {
    return { message: "This model is too large for a browser.", isTooLarge: true };
  }
  if (panic) return { message: `The solver has failed, which is a fault of ours: ${panic}` };
  return { message: "The page has run out of memory.", isTooLarge: true };
}

function answer({ job, seconds }: Request, { memory }: InitOutput): void {
  let outcome: Outcome;
  let hasFailed = false;
  try {
    outcome = { text: run(JSON.stringify(job), seconds) };
  } catch (error) {
    hasFailed = typeof error !== "string";
    outcome = {
      refusal: typeof error === "string" ? (JSON.parse(error) as Refusal) : failure(error),
    };
  }
  reply({ outcome, isSpent: hasFailed || memory.buffer.byteLength > MOST_KEPT_BYTES });
}

onmessage = ({ data }: MessageEvent<WebAssembly.Module | Request>) => {
  if (data instanceof WebAssembly.Module) engine = start({ module_or_path: data });
  else
    void engine?.then((started) => {
      answer(data, started);
    }, reportError);
};
