import type { ProjectRule } from "../protocol/project.ts";
import type { Database } from "./database.ts";

type Row = Omit<ProjectRule, "by"> & { granted_by: string };

/** Stores the rules that hold in every chat of a project. */
export class ProjectRuleTable {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** Returns them oldest first. */
  of(project: string): ProjectRule[] {
    return this.#db
      .all<Row>("SELECT rule, agent, granted_by, at FROM project_rules WHERE project = ? ORDER BY rowid", project)
      .map(({ granted_by: by, ...row }) => ({ ...row, by: JSON.parse(by) }));
  }

  add(project: string, rules: ProjectRule[]): void {
    const insert = "INSERT OR IGNORE INTO project_rules VALUES (?, ?, ?, ?, ?)";
    this.#db.transaction(() => {
      for (const { agent, rule, by, at } of rules) this.#db.run(insert, project, agent, rule, JSON.stringify(by), at);
    });
  }

  move(from: string, to: string): void {
    this.#db.transaction(() => this.#db.run("UPDATE project_rules SET project = ? WHERE project = ?", to, from));
  }

  remove(project: string, rule: string): void {
    this.#db.transaction(() => this.#db.run("DELETE FROM project_rules WHERE project = ? AND rule = ?", project, rule));
  }
}
