import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { control, type Definition, type Manager } from "./manager.ts";

export function systemd(name: string): Manager {
  const unit = `${name}.service`;
  const file = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user", unit);
  const systemctl = async (...args: string[]) => void (await control("systemctl", ["--user", ...args]));
  return {
    file,
    render,
    check: () =>
      systemctl("show", "--property=Version").catch((error: unknown) => {
        throw new Refusal("unavailable", `The service needs a systemd user session.\n${messageOf(error)}`);
      }),
    async enable() {
      await systemctl("daemon-reload");
      await systemctl("enable", unit);
    },
    async disable() {
      await systemctl("disable", unit);
      rmSync(file, { force: true });
      await systemctl("daemon-reload");
    },
    start: () => systemctl("start", unit),
    stop: () => systemctl("stop", unit),
  };
}

function render({ command, env }: Definition): string {
  // systemd refuses quotes in a program's path but not in an argument, so a shell passes the command on.
  const words = ["-c", 'exec "$@"', "reins", ...command].map((word) => quoted(word).replaceAll("$", () => "$$"));
  return `[Unit]
Description=Reins host
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh ${words.join(" ")}
${Object.entries(env)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join("\n")}
SyslogIdentifier=reins
# A host that was asked to stop exits with 0, and stays stopped.
Restart=on-failure
RestartSec=2
# The keeper and its agents outlive the host, and the host outlives a command that runs out of memory.
KillMode=process
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&").replaceAll("%", "%%")}"`;
}
