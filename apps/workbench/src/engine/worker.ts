// The worker's side of a `JobRunner`: it runs each job that it is sent, and replies.

import { type Failure, HarmError, init } from "harm-wasm";

import { type Jobs, jobs } from "./jobs.ts";

export interface JobRequest {
  /** Compiled once by the page, so that a new worker starts quickly. */
  module: WebAssembly.Module;
  name: keyof Jobs;
  args: unknown[];
}

/** After a `crash`, the module's memory cannot be trusted. */
export type JobReply =
  { value: unknown } | { failure: Failure } | { crash: string };

async function runJob({ module, name, args }: JobRequest): Promise<JobReply> {
  try {
    await init(module);
    const job = jobs[name] as (...args: unknown[]) => unknown;
    return { value: job(...args) };
  } catch (thrown) {
    if (!(thrown instanceof HarmError)) return { crash: String(thrown) };
    // An error would lose these fields on its way to the page.
    const { kind, message, problems, missing_files } = thrown;
    return { failure: { kind, message, problems, missing_files } };
  }
}

onmessage = async ({ data: request }: MessageEvent<JobRequest>) => {
  postMessage(await runJob(request));
};
