import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { control, type Definition, type Manager } from "./manager.ts";

/** launchd kills a job that has not ended after 20 seconds. */
const UNLOAD_MS = 25_000;

export function launchd(name: string): Manager {
  const label = `local.${name}`;
  const file = join(homedir(), "Library/LaunchAgents", `${label}.plist`);
  const domain = `gui/${process.getuid?.()}`;
  const target = `${domain}/${label}`;
  const launchctl = async (...args: string[]) => void (await control("launchctl", args));
  const describe = () => control("launchctl", ["print", target]).catch(() => "");
  /** `bootout` may return, or fail as "in progress", while the job is still there. `bootstrap` fails until it is gone. */
  async function unload(): Promise<void> {
    const failure = await launchctl("bootout", target).catch((error: unknown) => error);
    const deadline = Date.now() + UNLOAD_MS;
    while (await describe()) {
      if (Date.now() > deadline) throw failure ?? new Refusal("unavailable", `launchd has not let go of ${target}.`);
      await delay(100);
    }
  }
  return {
    file,
    render: (definition) => render(label, definition),
    check: () =>
      launchctl("print", domain).catch((error: unknown) => {
        throw new Refusal("unavailable", `The service needs you logged in at this Mac's screen.\n${messageOf(error)}`);
      }),
    enable: () => launchctl("enable", target),
    async disable() {
      await launchctl("disable", target);
      rmSync(file, { force: true });
    },
    async start() {
      const loaded = await describe();
      if (/^\s*pid = \d+/m.test(loaded)) return;
      // launchd reads the file only when it loads the job.
      if (loaded) await unload();
      await launchctl("bootstrap", domain, file);
    },
    async stop() {
      if (await describe()) await unload();
    },
  };
}

function render(label: string, { command, env }: Definition): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${name}</key>${element(value)}`);
  return `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key>${element(label)}
  <key>ProgramArguments</key>
  <array>
    ${command.map(element).join("\n    ")}
  </array>
  <key>EnvironmentVariables</key>
  <dict>
    ${variables.join("\n    ")}
  </dict>
  <key>RunAtLoad</key><true/>
  <!-- A host that was asked to stop exits with 0, and stays stopped. -->
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>2</integer>
  <!-- The keeper and its agents outlive the host, and are not slowed as background work. -->
  <key>AbandonProcessGroup</key><true/>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;
}

function element(text: string): string {
  return `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
}
