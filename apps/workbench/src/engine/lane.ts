// Runs jobs away from the page, where one that never ends can be ended.

import type { Failure, Problem } from "harm-wasm";
import moduleUrl from "harm-wasm/harm.wasm?url";

import type { Jobs } from "./jobs.ts";
import type { Order, Reply } from "./worker.ts";

export interface Trouble {
  /** `stopped` is a job that ran out of time or memory. */
  kind: Failure["kind"] | "stopped";
  problems: Problem[];
}

/** It is `undefined` if a later job took its place. */
export type Result<T> =
  | { value: T; trouble?: never }
  | { value?: never; trouble: Trouble }
  | undefined;

/** How long a job that is no longer wanted may go on, since that is cheaper than a new worker. */
const GRACE_MS = 40;

// Not the streaming form, which fails on hosts that do not know the type of a `.wasm` file.
const compiled = fetch(moduleUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

function spawn(): Worker {
  return new Worker(new URL("worker.ts", import.meta.url), { type: "module" });
}

function stopped(message: string): Result<never> {
  const help = "look for a loop that never ends, or make the scenario smaller";
  const problem: Problem = {
    severity: "error",
    message,
    help,
    label: null,
    at: null,
    related: [],
  };
  return { trouble: { kind: "stopped", problems: [problem] } };
}

/** One job at a time: each cancels the one before it. */
export class Lane {
  #worker: Worker | undefined;
  #running:
    { ended: Promise<unknown>; end: (result?: undefined) => void } | undefined;
  #latest = 0;

  constructor(private readonly seconds: number) {}

  async run<Job extends keyof Jobs>(
    job: Job,
    ...given: Parameters<Jobs[Job]>
  ): Promise<Result<ReturnType<Jobs[Job]>>> {
    const turn = ++this.#latest;
    const module = await compiled;
    if (this.#running)
      await Promise.race([
        this.#running.ended,
        new Promise((done) => setTimeout(done, GRACE_MS)),
      ]);
    if (turn !== this.#latest) return undefined;
    this.#running?.end();
    const result = await this.#send({ module, job, given });
    return turn === this.#latest
      ? (result as Result<ReturnType<Jobs[Job]>>)
      : undefined;
  }

  #send(order: Order): Promise<Result<unknown>> {
    const worker = (this.#worker ??= spawn());
    let resolve: (result: Result<unknown>) => void;
    const ended = new Promise<Result<unknown>>((done) => (resolve = done));
    const finish = (result: Result<unknown>) => {
      clearTimeout(timer);
      this.#running = undefined;
      resolve(result);
    };
    const end = (result: Result<unknown>) => {
      worker.onmessage = worker.onerror = null;
      worker.terminate();
      this.#worker = undefined;
      finish(result);
    };
    const timer = setTimeout(
      () => end(stopped(`this was stopped after ${this.seconds} seconds`)),
      this.seconds * 1000,
    );
    worker.onerror = () =>
      end(stopped("the workbench's engine did not load: reload the page"));
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if ("crash" in data)
        end(stopped(`this was too much for the browser (${data.crash})`));
      else finish("value" in data ? data : { trouble: data.failure });
    };
    worker.postMessage(order);
    this.#running = { ended, end };
    return ended;
  }
}
