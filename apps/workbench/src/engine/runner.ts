// Runs jobs in a worker, where one that never ends can be stopped without freezing the page.

import type { Failure, Problem } from "harm-wasm";
import moduleUrl from "harm-wasm/harm.wasm?url";

import type { Jobs } from "./jobs.ts";
import type { JobReply, JobRequest } from "./worker.ts";

export interface JobFailure {
  /** `stopped` is a job that ran out of time or memory. */
  kind: Failure["kind"] | "stopped";
  problems: Problem[];
}

export type JobResult<T> =
  { value: T; failure?: never } | { value?: never; failure: JobFailure };

const DEFAULT_TIME_LIMIT_SECONDS = 8;

/** How long a job that is no longer wanted may go on, since that is cheaper than a new worker. */
const GRACE_MS = 40;

// Not the streaming form, which fails on hosts that do not know the type of a `.wasm` file.
const compiledModule = fetch(moduleUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));

/** Runs one job at a time: each cancels the one before it. */
export class JobRunner {
  readonly #timeLimitSeconds: number;
  #worker: Worker | undefined;
  #latestJobNumber = 0;
  /** The result of the job that the worker is busy with. */
  #running: Promise<JobResult<unknown>> | undefined;
  /** Settles `#running`. */
  #finish: ((result: JobResult<unknown>) => void) | undefined;

  constructor(timeLimitSeconds = DEFAULT_TIME_LIMIT_SECONDS) {
    this.#timeLimitSeconds = timeLimitSeconds;
  }

  /** Gives `undefined` if a later job has taken this one's place. */
  async run<Name extends keyof Jobs>(
    name: Name,
    ...args: Parameters<Jobs[Name]>
  ): Promise<JobResult<ReturnType<Jobs[Name]>> | undefined> {
    const jobNumber = ++this.#latestJobNumber;
    const isReplaced = () => jobNumber !== this.#latestJobNumber;

    const module = await compiledModule;
    if (this.#running) await Promise.race([this.#running, delay(GRACE_MS)]);
    if (isReplaced()) return undefined;
    if (this.#running) this.#stop("a later job took its place");

    const result = await this.#start({ module, name, args });
    if (isReplaced()) return undefined;
    return result as JobResult<ReturnType<Jobs[Name]>>;
  }

  /** Gives up any job that is running or waiting. */
  cancel(): void {
    this.#latestJobNumber++;
    if (this.#running) this.#stop("it is no longer wanted");
  }

  #start(request: JobRequest): Promise<JobResult<unknown>> {
    this.#worker ??= this.#spawnWorker();
    this.#worker.postMessage(request);

    const seconds = this.#timeLimitSeconds;
    const timer = setTimeout(() => {
      this.#stop(`this was stopped after ${seconds} seconds`);
    }, seconds * 1000);

    this.#running = new Promise((resolve) => {
      this.#finish = (result) => {
        clearTimeout(timer);
        this.#running = undefined;
        resolve(result);
      };
    });
    return this.#running;
  }

  #spawnWorker(): Worker {
    const worker = new Worker(new URL("worker.ts", import.meta.url), {
      type: "module",
    });
    worker.onerror = () => {
      this.#stop("the workbench's engine did not load: reload the page");
    };
    worker.onmessage = ({ data: reply }: MessageEvent<JobReply>) => {
      if ("crash" in reply) {
        this.#stop(`this was too much for the browser (${reply.crash})`);
      } else {
        this.#finish?.(reply);
      }
    };
    return worker;
  }

  /** Ends the worker, and fails its job with this message. The next job gets a new worker. */
  #stop(message: string): void {
    if (this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.onerror = null;
      this.#worker.terminate();
      this.#worker = undefined;
    }
    this.#finish?.({ failure: stoppedFailure(message) });
  }
}

function stoppedFailure(message: string): JobFailure {
  const problem: Problem = {
    severity: "error",
    message,
    help: "look for a loop that never ends, or make the scenario smaller",
    label: null,
    at: null,
    related: [],
  };
  return { kind: "stopped", problems: [problem] };
}

export function delay(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
