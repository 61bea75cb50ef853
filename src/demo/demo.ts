import { mkdtemp, realpath, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../agents/agent.ts";
import { scriptedEnvironment } from "./environment.ts";
import { startScriptedModel } from "./model/server.ts";
import { createRepository, writeFiles } from "./repository.ts";
import { SAMPLE_FILES, SAMPLE_PROMPT } from "./sample.ts";
import { story } from "./story.ts";

/** The demo has a home of its own, where git would not know who commits and merges. */
const GIT_IDENTITY = "[user]\n\tname = Reins demo\n\temail = demo@example.invalid\n";

export type Demo = {
  /** This is the whole environment of the demo's host, including `REINS_HOME`. */
  env: Environment;
  demo: { cwd: string; prompt: string };
  /** Stops the model and removes every folder. Stop the host first. */
  close(): Promise<void>;
};

/** Sets up all that `reins demo` needs besides a host. Nothing of the person's own is read or changed. */
export async function prepareDemo(): Promise<Demo> {
  const root = await realpath(await mkdtemp(join(tmpdir(), "reins-demo-")));
  const model = await startScriptedModel({ script: story, aside: "Fix the missing cent", record: false });
  async function close() {
    await model.close();
    await rm(root, { recursive: true, force: true, maxRetries: 3 });
  }

  try {
    const env = { ...scriptedEnvironment({ root, modelUrl: model.url }), REINS_HOME: join(root, "home", ".reins") };
    const cwd = join(root, "home", "split-the-bill");
    await writeFiles(join(root, "home"), { ".gitconfig": GIT_IDENTITY });
    await createRepository(cwd, SAMPLE_FILES, env);
    return { env, demo: { cwd, prompt: SAMPLE_PROMPT }, close };
  } catch (error) {
    await close();
    throw error;
  }
}
