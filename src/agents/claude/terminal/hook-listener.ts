import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";
import { nodeCommand } from "../../../system/programs.ts";
import { pipeAddress, SYSTEM } from "../../../system/traits.ts";
import { type Fields, parseFields } from "../../fields.ts";
import source from "../hooks/forward.ts?script";

/** One run of a hook, which waits until it gets a reply. */
export type HookCall = {
  input: Fields;
  reply(output: object): void;
  /** Claude Code no longer waits for it. */
  onClose(closed: () => void): void;
};

/** Listens for the terminal UI's hooks, on a socket in a folder that only this user can enter. */
export async function openHookListener(take: (call: HookCall) => void) {
  const folder = await mkdtemp(join(tmpdir(), "reins-"));
  const path = SYSTEM.hasSocketFiles ? join(folder, "s") : pipeAddress(basename(folder));
  const script = join(folder, "reins-hook.cjs");
  await writeFile(script, source);

  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
    const lines = createInterface(socket).on("error", () => {});
    socket.on("error", () => {});
    lines.once("line", (line) =>
      take({
        input: parseFields(line),
        reply: (output) => socket.writable && socket.end(`${JSON.stringify(output)}\n`),
        onClose: (closed) => socket.once("close", closed),
      }),
    );
  });
  await once(server.listen(path), "listening");

  return {
    folder,
    /** With a `role`, its calls come under that name. */
    hook: (...role: string[]) => ({ type: "command", ...nodeCommand([script, path, ...role]) }),
    async close(): Promise<void> {
      server.close();
      for (const socket of sockets) socket.destroy();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export type HookListener = Awaited<ReturnType<typeof openHookListener>>;
