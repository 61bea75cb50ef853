// A fixture is a world's files as text, with placeholders for all that depends on where the world lay.
// This file is also copied into a release's checkout, so it imports nothing of Reins.
import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { hostname, release } from "node:os";
import { dirname, join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** A plan's request is stored with this hash, which covers the plan's path. */
const planFingerprint = (planFilePath) =>
  sha256(JSON.stringify(["ExitPlanMode", { plan: readFileSync(planFilePath, "utf8"), planFilePath }]));

/** Claude Code names a project's folder by its path in this form. */
const slug = (path) => path.replace(/[^a-z0-9]/gi, "-");

/** Git works without these files. */
const GIT_EXTRAS = /\/(hooks\/[^/]+\.sample|description|COMMIT_EDITMSG)$/;

const EMPTY_ATTACHMENT = { type: "todo_reminder", content: [], itemCount: 0 };

export class FixtureWriter {
  readonly #folder: string;
  readonly #root: string;
  readonly #paths: string[];
  readonly #placeholders: [string | RegExp, string][];

  constructor(folder: string, { root, host }) {
    mkdirSync(folder, { recursive: true });
    this.#folder = folder;
    this.#root = root;
    this.#paths = readdirSync(root, { recursive: true, encoding: "utf8" }).sort();
    // Snapshots and Gemini CLI's sessions are filed under a hash of their folder's path.
    const hashes = this.#paths.flatMap((path) => [
      [sha256(join(root, path)), `{{hash64 ${path}}}`],
      [sha256(join(root, path)).slice(0, 32), `{{hash32 ${path}}}`],
    ]);
    const plans = this.#paths.filter((path) => path.startsWith("home/.claude/plans/"));
    this.#placeholders = [
      ...hashes,
      ...plans.map((path) => [planFingerprint(join(root, path)), `{{plan ${path}}}`]),
      [root, "{{root}}"],
      [root.slice(1), "{{relativeRoot}}"],
      [slug(root), "{{slug}}"],
      [new URL(host.url).host, "{{address}}"],
      [process.cwd(), "/checkout"],
      [release(), "0.0.0"],
      [new RegExp(`(?<=["@])${hostname()}(?=[\\\\".])`, "g"), "machine"],
      [readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim(), "an-earlier-boot"],
      // No process has this id, so a test can't reach a stranger's process through the fixture.
      [/(?<=pid\\*": ?)\d+/gi, "99999999"],
    ];
  }

  /** Saves the files whose paths match a pattern, and each of `databases` as SQL under its name. */
  saveFiles(patterns: RegExp[], databases: Record<string, string>) {
    const files = {};
    for (const path of this.#paths) {
      if (!patterns.some((pattern) => pattern.test(path)) || GIT_EXTRAS.test(path)) continue;
      const stats = statSync(join(this.#root, path));
      if (stats.isDirectory() && readdirSync(join(this.#root, path)).length === 0) files[path] = { folder: true };
      if (!stats.isFile()) continue;
      const bytes = readFileSync(join(this.#root, path));
      files[path] = isUtf8(bytes) ? { lines: linesOf(path, bytes.toString()) } : { base64: bytes.toString("base64") };
    }
    for (const [name, path] of Object.entries(databases)) {
      files[path] = { sql: `${name}.sql` };
      this.#save(`${name}.sql`, dumpDatabase(join(this.#root, path)));
    }
    this.saveJson("files", files);
  }

  saveJson(name: string, value: unknown) {
    this.#save(`${name}.json`, `${JSON.stringify(value, null, 1)}\n`);
  }

  #save(name: string, text: string) {
    const portable = this.#placeholders.reduce((all, [real, placeholder]) => all.replaceAll(real, placeholder), text);
    writeFileSync(join(this.#folder, name), portable);
  }
}

/** Reads one of a fixture's files as it would be in that world. */
export function readFixture(fixture: string, name: string, { root, host }) {
  return readFileSync(join(import.meta.dirname, fixture, name), "utf8")
    .replaceAll("{{root}}", root)
    .replaceAll("{{relativeRoot}}", root.slice(1))
    .replaceAll("{{slug}}", slug(root))
    .replaceAll("{{address}}", () => new URL(host.url).host)
    .replace(/\{\{plan (.+?)\}\}/g, (_, path) => planFingerprint(join(root, path)))
    .replace(/\{\{hash(\d+) (.+?)\}\}/g, (_, length, path) => sha256(join(root, path)).slice(0, Number(length)));
}

export function restoreFiles(fixture: string, world) {
  const files = JSON.parse(readFixture(fixture, "files.json", world));
  for (const name of Object.keys(files)) {
    const { folder, sql, lines, base64 } = files[name];
    const path = join(world.root, name);
    mkdirSync(folder ? path : dirname(path), { recursive: true });
    if (sql) loadDatabase(path, readFixture(fixture, sql, world));
    else if (!folder) writeFileSync(path, lines?.join("\n") ?? Buffer.from(base64, "base64"));
  }
}

/** Most of a transcript is the agent's own instructions to its model. It resumes without them, so they are left out. */
function linesOf(path: string, text: string) {
  if (!path.endsWith(".jsonl")) return text.split("\n");
  const entries = text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const lines = entries
    .filter(({ type }) => !type?.startsWith("api-request"))
    .map((entry) => {
      if (entry.type !== "attachment") return entry;
      // The scripted model needs the plan's path. Any other attachment is emptied, which keeps the chain of parents whole.
      const attachment = entry.attachment.type === "plan_mode" ? entry.attachment : EMPTY_ATTACHMENT;
      const { type, uuid, parentUuid, timestamp } = entry;
      return { type, uuid, parentUuid, timestamp, attachment };
    })
    .map((entry) =>
      JSON.stringify(entry, (_, value) => (typeof value === "string" && value.length > 600 ? "…" : value)),
    );
  return [...lines, ""];
}

function dumpDatabase(file: string) {
  const db = new DatabaseSync(file, { readOnly: true });
  const all = (sql) => db.prepare(sql).all();
  const tables = all("SELECT name, type FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite_%'");
  const typeOf = (name) => tables.find((table) => table.name === name)?.type;
  const schema = all("SELECT name, sql FROM sqlite_schema WHERE sql NOT NULL AND name NOT LIKE 'sqlite_%'");
  // A virtual table makes its own shadow tables, whose first rows are then replaced.
  const statements = schema.filter(({ name }) => typeOf(name) !== "shadow").map(({ sql }) => sql);
  for (const { name } of schema.filter(({ name }) => ["table", "shadow"].includes(typeOf(name)))) {
    const values = all(`PRAGMA table_info("${name}")`).map((column) => `quote("${column.name}")`);
    const rows = all(`SELECT ${values.join(" || ', ' || ")} AS "values" FROM "${name}" NOT INDEXED`);
    statements.push(...rows.map((row) => `REPLACE INTO "${name}" VALUES (${row.values})`));
  }
  statements.push(`PRAGMA user_version = ${all("PRAGMA user_version")[0].user_version}`);
  db.close();
  return statements.map((statement) => `${statement};\n`).join("");
}

function loadDatabase(file: string, sql: string) {
  const db = new DatabaseSync(file, { defensive: false, enableForeignKeyConstraints: false });
  db.exec(`PRAGMA journal_mode = WAL; BEGIN; ${sql} COMMIT;`);
  db.close();
}
