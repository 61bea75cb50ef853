import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const CLI = fileURLToPath(new URL("tailscale-cli.cjs", import.meta.url));

export const MACHINE = "desk.tailnet.test";

/** Makes a `tailscale` command that comes first on the PATH of `env`. */
export function standInTailscale(initial = {}) {
  const folder = mkdtempSync(join(tmpdir(), "reins-tailscale-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const script = `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "${folder}" "$@"\n`;
  writeFileSync(join(folder, "tailscale"), script, { mode: 0o755 });
  const file = join(folder, "state.json");
  const read = () => JSON.parse(readFileSync(file, "utf8"));
  function write(state) {
    writeFileSync(`${file}.set`, JSON.stringify(state));
    renameSync(`${file}.set`, file);
  }
  write({ name: MACHINE, backend: "Running", https: true, config: {}, ...initial });
  const config = () => JSON.parse(execFileSync(join(folder, "tailscale"), ["serve", "status", "--json"]).toString());
  return {
    env: { PATH: `${folder}${delimiter}${process.env.PATH}` },
    set: (change) => write({ ...read(), ...change }),
    config,
    /** Returns where a device on the tailnet would be passed on to. */
    target(port = 443) {
      const { Foreground = {}, ...lasting } = config();
      const entries = [lasting, ...Object.values(Foreground)].map(({ Web }) => Web?.[`${MACHINE}:${port}`]);
      return entries.find(Boolean)?.Handlers["/"]?.Proxy;
    },
  };
}

/** Returns the settings of a Serve that passes these paths of one port on. */
export function serving(paths: Record<string, string>, port = 443) {
  const Handlers = Object.fromEntries(Object.entries(paths).map(([path, to]) => [path, { Proxy: to }]));
  return { TCP: { [port]: { HTTPS: true } }, Web: { [`${MACHINE}:${port}`]: { Handlers } } };
}
