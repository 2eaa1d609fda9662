import { type Failure, HarmError, init } from "harm-wasm";

import { type Jobs, jobs } from "./jobs.ts";

export interface Order {
  module: WebAssembly.Module;
  job: keyof Jobs;
  given: unknown[];
}

/** After a `crash`, the module's memory cannot be trusted. */
export type Reply =
  { value: unknown } | { failure: Failure } | { crash: string };

async function answer({ module, job, given }: Order): Promise<Reply> {
  try {
    await init(module);
    return { value: (jobs[job] as (...given: unknown[]) => unknown)(...given) };
  } catch (thrown) {
    if (!(thrown instanceof HarmError)) return { crash: String(thrown) };
    const { kind, message, problems, missing_files } = thrown;
    return { failure: { kind, message, problems, missing_files } };
  }
}

onmessage = async ({ data }: MessageEvent<Order>) =>
  postMessage(await answer(data));
