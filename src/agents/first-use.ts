import type { AgentEvent } from "../core/agent-event.ts";
import { messageOf } from "../protocol/refusal.ts";
import type { AgentRun } from "./agent.ts";

type Emit = (event: AgentEvent) => void;
type RunClass<Setup, Start> = new (setup: Setup, start: Start, emit: Emit) => AgentRun;
type Optional = "inspect" | "moveToBackground" | "detach";

const REQUIRED = Object.keys({
  prompt: true,
  steer: true,
  answer: true,
  setMode: true,
  configure: true,
  setRules: true,
  stopTask: true,
  readOutput: true,
  interrupt: true,
  end: true,
} satisfies Record<Exclude<keyof AgentRun, Optional>, true>) as (keyof AgentRun)[];

/**
 * Returns a function that starts runs. Their code is loaded with the first one, so that a host starts without it.
 * `optional` names those of the optional methods that the class has.
 */
export function runsOnFirstUse<Setup, Start>(load: () => Promise<RunClass<Setup, Start>>, optional: Optional[] = []) {
  let Loaded: RunClass<Setup, Start> | undefined;
  return (setup: Setup, start: Start, emit: Emit): AgentRun => {
    if (Loaded) return new Loaded(setup, start, emit);
    let run: AgentRun | undefined;
    let isOver = false;
    const early: (() => void)[] = [];
    const started = load().then((Run) => {
      Loaded = Run;
      run = new Run(setup, start, emit);
      // These go in this very tick, since nothing may be emitted after an `end` that has been called already.
      for (const call of early) call();
    });
    started.catch(
      (error) => isOver || emit({ type: "exited", failure: { cause: "agent", message: messageOf(error) } }),
    );

    function call(name: keyof AgentRun, args: unknown[]): unknown {
      if (run) return Reflect.apply(run[name] as () => unknown, run, args);
      isOver ||= name === "end" || name === "detach";
      let result: unknown;
      early.push(() => {
        result = call(name, args);
      });
      const later = name === "end" ? started.catch(() => {}) : started;
      const outcome = later.then(() => result);
      // Nobody awaits a method that returns nothing.
      outcome.catch(() => {});
      return outcome;
    }

    const methods = [...REQUIRED, ...optional].map((name) => [name, (...args: unknown[]) => call(name, args)]);
    return Object.fromEntries(methods);
  };
}
