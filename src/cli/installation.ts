import { realpathSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";

/** This is `reins.js` where it was installed, even if this process runs from a pinned release. */
export const PROGRAM = realpathSync(process.argv[1] ?? "");

/** These belong to the release that this process runs from. */
export const INSTALLATION = {
  version,
  program: PROGRAM,
  webRoot: join(import.meta.dirname, "../web"),
  keeperProgram: join(import.meta.dirname, "keeper.js"),
};
