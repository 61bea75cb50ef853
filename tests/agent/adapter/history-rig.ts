import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { rig } from "./rig.ts";

export async function historyRig(options = {}) {
  const base = await rig(options);
  const { agent, cwd, env, launch } = base;
  const project = join(env.CLAUDE_CONFIG_DIR, "projects", cwd.replace(/[^a-zA-Z0-9]/g, "-"));

  /** A run that keeps the ids of its prompts. */
  function open(settings = {}) {
    const chat = launch(settings);
    const ids = {};
    const send = (text, how = "prompt") => {
      ids[text] = randomUUID();
      chat.run[how]({ id: ids[text], text });
    };
    async function turn(...texts) {
      let end: unknown;
      for (const text of texts) {
        send(text);
        end = await chat.pause();
      }
      return end;
    }
    const sessions = () =>
      chat
        .all("session")
        .map(({ id }) => id)
        .reverse();
    return { ...chat, ids, send, turn, sessions };
  }

  async function read(id, since = null) {
    const all = [];
    let cursor = "";
    for await (const batch of agent.sessions.read({ id, cwd }, since)) {
      all.push(...batch.items);
      cursor = batch.cursor;
    }
    return { all, items: [...new Map(all.map((item) => [item.id, item])).values()], cursor };
  }

  /** What the model is sent once the session is resumed. */
  async function context(sessionId) {
    const chat = open({ sessionId });
    await chat.turn("say probe");
    await chat.run.end();
    return JSON.stringify(base.model.requests.findLast(({ body }) => body?.tools?.length).body.messages);
  }

  const branch = (sessions, ...before) => agent.sessions.fork({ cwd, sessions, before });
  return { ...base, open, read, context, branch, project, fileOf: (id) => join(project, `${id}.jsonl`) };
}
