import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { standaloneScripts } from "./scripts/standalone-scripts.mjs";

/** These wait on conditions, so a time-out only bounds a failure and can be long enough for a busy machine. */
function endToEnd(name: string, timeout = 120_000) {
  return {
    plugins: [standaloneScripts()],
    test: {
      name,
      include: [`tests/${name}/**/*.test.ts`],
      globalSetup: ["tests/support/build.ts"],
      testTimeout: timeout,
      hookTimeout: timeout,
      // Playwright is slow to load, and these files keep their state in a world and a browser of their own.
      isolate: name !== "browser",
      expect: { poll: { timeout: 60_000 } },
    },
  };
}

export default defineConfig({
  test: {
    // An end-to-end worker keeps a host, agents and perhaps a browser busy.
    maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
    projects: [
      {
        plugins: [standaloneScripts()],
        test: {
          name: "unit",
          include: ["src/**/*.test.{ts,tsx}"],
          testTimeout: 30_000,
          hookTimeout: 30_000,
          expect: { poll: { timeout: 20_000 } },
        },
      },
      endToEnd("agent"),
      endToEnd("plans"),
      endToEnd("browser"),
      endToEnd("other-browsers"),
      endToEnd("faults"),
      endToEnd("conformance"),
      endToEnd("other-agents"),
      endToEnd("relay"),
      endToEnd("install", 480_000),
    ],
  },
});
