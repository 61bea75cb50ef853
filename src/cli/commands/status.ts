import { version as installed } from "../../../package.json";
import { withRunningHost } from "../connection.ts";
import { relayLine } from "../format/remote-access.ts";
import { print } from "../output.ts";
import { remoteHost } from "../target.ts";

export function run(): Promise<void> {
  return withRunningHost(
    async (_, { name, pid, url, version, relay, tailscale, ...host }) => {
      const isOtherVersion = !remoteHost() && version !== installed;
      // Only the first release leaves the field out.
      const restartDue = isOtherVersion || (host.restartDue ?? true);
      const change = isOtherVersion ? `${installed} is installed` : "Reins or Node has been updated";
      print(
        { running: true, pid, url, version, relay, tailscale: tailscale && { url: tailscale.url }, restartDue },
        () => [
          `Reins ${version} is running ${remoteHost() ? `on ${name}` : `at ${url}`} (process ${pid}).`,
          relay && relayLine(relay),
          tailscale && `Tailscale Serve is set up for ${tailscale.url}. \`reins doctor\` checks it.`,
          restartDue && `A restart is due: ${change}. \`reins restart\` switches to it, and agents keep working.`,
        ],
      );
    },
    () =>
      print({ running: false, pid: null, url: null, version: installed }, () => [
        "Reins is not running. `reins` starts it.",
      ]),
    { stable: true },
  );
}
