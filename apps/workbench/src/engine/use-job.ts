// A job's result, for a part of the page that shows it.

import { useEffect, useState } from "preact/hooks";

import type { Jobs } from "./jobs.ts";
import type { JobResult, JobRunner } from "./runner.ts";

export interface JobState<T> {
  /** The latest that there has been. */
  result: JobResult<T> | undefined;
  /** Whether that is for earlier arguments. */
  isBusy: boolean;
}

/** Runs the job again whenever an argument is another object, and gives it up when the part goes. */
export function useJob<Name extends keyof Jobs>(
  runner: JobRunner,
  name: Name,
  ...args: Parameters<Jobs[Name]>
): JobState<ReturnType<Jobs[Name]>> {
  const [answered, setAnswered] = useState<
    { args: unknown[]; result: JobResult<ReturnType<Jobs[Name]>> } | undefined
  >(undefined);

  useEffect(() => {
    void runner.run(name, ...args).then((result) => {
      if (result) setAnswered({ args, result });
    });
  }, args);
  useEffect(() => () => runner.cancel(), []);

  const isBusy = !answered?.args.every((each, index) => each === args[index]);
  return { result: answered?.result, isBusy };
}
