import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type DataPaths, dataPaths } from "../../client/paths.ts";
import type { WantedAddress } from "../../host/listeners/bind-address.ts";
import { answers } from "../../keeper/link.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { replaceFile } from "../../system/replace-file.ts";
import type { Manager } from "../../system/service/manager.ts";
import { serviceManager } from "../../system/service/this-system.ts";
import { relayToken } from "../relay-token.ts";

/** A service manager passes no flags in and no message out, so these go through files. */
type Notes = { address: WantedAddress; outcome: { pid?: number; error?: string } };

const START_SECONDS = 45;
const ASK_AGAIN_MS = 1_000;

/** Controls one data folder's service, which need not be installed. */
export class Service {
  readonly manager: Manager;
  readonly environmentFile: string;
  readonly #paths: DataPaths;

  constructor(paths: DataPaths) {
    const isDefault = paths.socket === dataPaths({}).socket;
    const name = isDefault ? "reins" : `reins-${createHash("sha256").update(paths.socket).digest("hex").slice(0, 8)}`;
    this.manager = serviceManager(name);
    this.environmentFile = join(paths.home, "service.env");
    this.#paths = paths;
  }

  get installed(): boolean {
    return existsSync(this.manager.file);
  }

  /** Resolves once a host answers. */
  async start({ port, listen, publicUrl, relay, appUrl }: WantedAddress): Promise<void> {
    this.write("address", { port, listen, publicUrl, relay, appUrl, relayToken: relayToken() });
    rmSync(this.#noteFile("outcome"), { force: true });
    const deadline = Date.now() + START_SECONDS * 1000;
    let outcome: Notes["outcome"] | undefined;
    while (!outcome && Date.now() < deadline) {
      // This is repeated, because the manager may not yet have noticed that the last host is gone.
      await this.manager.start();
      for (const until = Date.now() + ASK_AGAIN_MS; !outcome && Date.now() < until; await delay(20)) {
        outcome = this.read("outcome");
      }
      if (!outcome && (await answers(this.#paths.socket))) return;
    }
    if (outcome && !outcome.error) return;
    await this.manager.stop();
    const silence = "Its service did not answer. If Node or Reins has moved, run `reins service install` again.";
    throw new Refusal("unavailable", `The host could not start. ${outcome?.error ?? silence}`);
  }

  read<Name extends keyof Notes>(name: Name): Notes[Name] | undefined {
    try {
      return JSON.parse(readFileSync(this.#noteFile(name), "utf8"));
    } catch {
      return undefined;
    }
  }

  write<Name extends keyof Notes>(name: Name, note: Notes[Name]): void {
    replaceFile(this.#noteFile(name), JSON.stringify(note));
  }

  #noteFile(name: keyof Notes): string {
    return join(this.#paths.home, "service", `${name}.json`);
  }
}
