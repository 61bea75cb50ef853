import { existsSync } from "node:fs";
import { readdir, readFile, realpath, stat } from "node:fs/promises";
import { dirname, join, resolve, sep } from "node:path";
import { selfAndParents } from "../../workspace/containment.ts";
import type { Environment } from "../agent.ts";
import { configFolder } from "./environment.ts";
import { resolved } from "./settings.ts";

// Claude Code reads a folder's instructions only together with its settings. Naming the folder as an added directory
// would bring in some of them, but also the plugins that its settings enable. So they are read here.

const NAMES = ["CLAUDE.md", join(".claude", "CLAUDE.md")];
const IMPORT_DEPTH = 5;
const FILE_BYTES = 1_000_000;
const CODE = /^(```|~~~).*?^\1|`[^`\n]*`/gms;
const IMPORT = /(?<=^|\s)@((?:\\ |[^\s#])+)/g;

const PREFACE = `# Project instructions

Follow the instructions in these files. A rule that lists \`paths\` applies only to files that match them. A subfolder \
may have a CLAUDE.md or AGENTS.md of its own: read it before you work on files there.`;

/** Returns the instructions of the folder and its parents, outermost first, or an empty string. */
export async function folderInstructions(env: Environment, cwd: string): Promise<string> {
  const own = resolved(configFolder(env)) + sep;
  const texts = new Map<string, string>();

  /** A link or an import that leads out of `folder` is not followed: a clone could name any file of the person's. */
  async function add(path: string, folder: string, depth = 0): Promise<boolean> {
    const file = existsSync(path) ? await realpath(path).catch(() => "") : "";
    if (!file.startsWith(join(folder, sep)) || file.startsWith(own)) return false;
    if (texts.has(file)) return true;
    const text = await textIn(file);
    if (!text) return false;
    texts.set(file, text);
    const imports = depth < IMPORT_DEPTH ? text.replace(CODE, "").matchAll(IMPORT) : [];
    for (const [, name = ""] of imports)
      await add(resolve(dirname(file), name.replaceAll("\\ ", " ")), folder, depth + 1);
    return true;
  }

  for (const folder of selfAndParents(resolved(cwd)).reverse()) {
    let found = false;
    for (const name of NAMES) found = (await add(join(folder, name), folder)) || found;
    if (!found) await add(join(folder, "AGENTS.md"), folder);
    const rules = join(folder, ".claude", "rules");
    const names = existsSync(rules) ? await readdir(rules, { recursive: true }).catch(() => []) : [];
    for (const name of names.filter((name) => name.endsWith(".md")).sort()) await add(join(rules, name), folder);
    await add(join(folder, "CLAUDE.local.md"), folder);
  }
  const files = [...texts].map(([file, text]) => `Contents of ${file}:\n\n${text}`);
  return files.length ? [PREFACE, ...files].join("\n\n") : "";
}

async function textIn(file: string): Promise<string> {
  try {
    const found = await stat(file);
    if (!found.isFile()) return "";
    if (found.size > FILE_BYTES) return "(Too large to include. Read the parts that you need.)";
    return new TextDecoder().decode(await readFile(file)).trim();
  } catch {
    return "";
  }
}
