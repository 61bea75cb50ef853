import { dataPaths } from "../../client/paths.ts";
import { prepareDemo } from "../../demo/demo.ts";
import { runErrands } from "../../demo/errands.ts";
import { startHost } from "../../host/host.ts";
import { LOOPBACK } from "../../host/listeners/bind-address.ts";
import { shellWord } from "../format/text.ts";
import { stopSignal, untilClosed } from "../hosting.ts";
import { INSTALLATION } from "../installation.ts";
import { styled } from "../output.ts";
import { welcome } from "../welcome.ts";

type Options = { port?: number; open: boolean; busy?: boolean };

export async function run({ port = 0, open, busy }: Options): Promise<void> {
  const signalled = stopSignal();
  const { env, demo, close } = await prepareDemo();
  try {
    const paths = dataPaths(env);
    const host = await startHost({ ...INSTALLATION, paths, env, port, listen: LOOPBACK, demo });
    if (busy) {
      console.error("Starting five scripted chats…");
      await runErrands({ env, demo }, INSTALLATION.program).catch(async (error: unknown) => {
        await host.close("end");
        throw error;
      });
    }
    await welcome({
      host: { url: host.url, pid: process.pid },
      pairingLink: () => host.pairingLink(),
      headline: "The Reins demo is running",
      notes: [
        "",
        [styled("yellow", "The model's replies are scripted."), " The agent, its edits and its commands are real."],
        `Sample repository: ${demo.cwd}`,
        `From another shell: REINS_HOME=${shellWord(paths.home)} reins list`,
        !busy && "To see many chats at once, and merge some, run `reins demo --busy`.",
        styled("dim", "Ctrl+C stops the demo and deletes both folders."),
      ],
      details: { scripted: true, home: paths.home, ...demo },
      openFrom: open ? paths.home : undefined,
    });
    await untilClosed(host, signalled);
  } finally {
    await close();
  }
  process.exit();
}
