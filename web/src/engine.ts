/** The page's side of the worker. */
import type { Outcome, Progress, Reply, Request } from "./protocol";

/** Work that is no longer wanted has so long to finish, which is cheaper than a new worker. */
const GRACE_MILLISECONDS = 60;

const module = fetch("engine.wasm").then(async (file) =>
  WebAssembly.compile(await file.arrayBuffer()),
);

/** One worker, which takes requests in turn. */
export class Engine {
  private worker: Worker | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** Gives nothing once `signal` is aborted. */
  ask(
    request: Request,
    signal: AbortSignal,
    watch?: (progress: Progress) => void,
  ): Promise<Outcome | undefined> {
    const outcome = this.queue
      .then(() => (signal.aborted ? undefined : this.send(request, signal, watch)))
      .catch((error: unknown) => ({
        refusal: { message: `The solver could not start: ${String(error)}` },
      }));
    this.queue = outcome;
    return outcome.then((done) => (signal.aborted ? undefined : done));
  }

  private async send(
    request: Request,
    signal: AbortSignal,
    watch?: (progress: Progress) => void,
  ): Promise<Outcome | undefined> {
    const worker = (this.worker ??= await spawn());
    let timer: number | undefined;
    const finished = new AbortController();
    try {
      return await new Promise((resolve, reject) => {
        const stop = (): void => {
          timer = window.setTimeout(() => {
            this.retire();
            resolve(undefined);
          }, GRACE_MILLISECONDS);
        };
        if (signal.aborted) stop();
        signal.addEventListener("abort", stop, { signal: finished.signal });
        worker.onerror = (event) => {
          this.retire();
          reject(new Error(event.message));
        };
        worker.onmessage = ({ data }: MessageEvent<Reply>) => {
          if ("progress" in data) {
            watch?.(data.progress);
            return;
          }
          if (data.isSpent) this.retire();
          resolve(data.outcome);
        };
        worker.postMessage(request);
      });
    } finally {
      finished.abort();
      clearTimeout(timer);
    }
  }

  private retire(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}

async function spawn(): Promise<Worker> {
  const worker = new Worker("worker.js", { type: "module" });
  worker.postMessage(await module);
  return worker;
}
