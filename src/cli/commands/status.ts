import { version as installed } from "../../../package.json";
import { withRunningHost } from "../connection.ts";
import { relayLine } from "../format/remote-access.ts";
import { print } from "../output.ts";
import { remoteHost } from "../target.ts";

export function run(): Promise<void> {
  return withRunningHost(
    async (_, { name, pid, url, version, relay }) =>
      print({ running: true, pid, url, version, relay }, () => [
        `Reins ${version} is running ${remoteHost() ? `on ${name}` : `at ${url}`} (process ${pid}).`,
        relay && relayLine(relay),
        !remoteHost() && version !== installed && `${installed} is installed. \`reins restart\` switches to it.`,
      ]),
    () =>
      print({ running: false, pid: null, url: null, version: installed }, () => [
        "Reins is not running. `reins` starts it.",
      ]),
  );
}
