/** Describes requests that a process must not wait for when no host answers them, and the reply that lets it go on. */
export type StandInRule = {
  /** This regular expression matches the start of such a request's line. Its one group is an id, which a reply repeats. */
  request: string;
  /** `$1` stands for the id. */
  reply: string;
  /** An attached host has this long to reply. */
  patienceMs: number;
};

const NEWLINE = 10;
const START_BYTES = 256;

/** Replies to a process's requests in place of a host that is gone or stuck. */
export class StandIn {
  rule: StandInRule | undefined;
  readonly #write: (line: string) => void;
  readonly #waiting = new Map<string, { reply: string; timer: NodeJS.Timeout }>();
  #lineStart = "";

  constructor(write: (line: string) => void) {
    this.#write = write;
  }

  hearProcess(bytes: Buffer): void {
    for (let start = 0; start < bytes.length; ) {
      const found = bytes.indexOf(NEWLINE, start);
      const end = found < 0 ? bytes.length : found;
      this.#lineStart += bytes.toString("latin1", start, Math.min(end, start + START_BYTES - this.#lineStart.length));
      if (found >= 0) this.#endLine();
      start = end + 1;
    }
  }

  hearHost(lines: Buffer): void {
    for (const id of this.#waiting.keys()) if (lines.includes(id)) this.#forget(id);
  }

  replyToAll(): void {
    for (const id of this.#waiting.keys()) this.#reply(id);
  }

  #endLine(): void {
    const { rule } = this;
    const id = rule && this.#lineStart.match(rule.request)?.[1];
    this.#lineStart = "";
    if (!id) return;
    const timer = setTimeout(() => this.#reply(id), rule.patienceMs).unref();
    this.#waiting.set(id, { reply: rule.reply.replace("$1", () => id), timer });
  }

  #reply(id: string): void {
    const waiting = this.#waiting.get(id);
    this.#forget(id);
    if (waiting) this.#write(`${waiting.reply}\n`);
  }

  #forget(id: string): void {
    clearTimeout(this.#waiting.get(id)?.timer);
    this.#waiting.delete(id);
  }
}
