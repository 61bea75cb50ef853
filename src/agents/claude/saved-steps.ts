import { setTimeout as pause } from "node:timers/promises";
import type { SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import pLimit from "p-limit";
import type { Environment } from "../agent.ts";
import { listOf } from "../fields.ts";
import { linesOf } from "../lines.ts";
import { findTranscript } from "./sessions/files.ts";

const POLL_MS = 5;
/**
 * This bounds the wait for a transcript that is not being written, as on a full disk: its requests must still reach a
 * person.
 */
const PATIENCE_MS = 5_000;

/** Identifies a prompt or a result of the main agent, by the text that only its record in the transcript has. */
export type TranscriptMark = { session: string; mark: string };

/**
 * Tells when the transcript has caught up with the output. Claude Code writes it on a 100 ms timer, which nothing
 * hurries, and a turn can be resumed only from what was written.
 */
export class SavedSteps {
  /** This is the running turn's last step. Records are written in order, so this stands for all before it. */
  last: TranscriptMark | undefined;
  readonly #env: Environment;
  readonly #cwd: string;
  /** The next step's record does not begin before this. */
  #searched = { file: "", to: 0 };
  #isKeepingUp = true;
  readonly #queue = pLimit(1);

  constructor(env: Environment, cwd: string) {
    this.#env = env;
    this.#cwd = cwd;
  }

  follow(message: SDKMessage): void {
    if (message.type === "result") this.last = undefined;
    // The reply itself is saved only once it has ended, and a model that lacks it writes it anew.
    if (message.type === "assistant" && message.user_message_uuid) {
      // A steered prompt's record has it as `source_uuid`.
      this.last ??= { session: message.session_id, mark: `uuid":"${message.user_message_uuid}"` };
    }
    if (message.type !== "user" || message.parent_tool_use_id || !message.session_id) return;
    for (const { tool_use_id: call } of listOf(message.message.content)) {
      if (call) this.last = { session: message.session_id, mark: `"tool_use_id":"${call}"` };
    }
  }

  /** Resolves once the steps so far are saved, in the order of asking. It never rejects. */
  caughtUp(signal: AbortSignal): Promise<unknown> {
    const step = this.last;
    return this.#queue(() => step && this.#awaitSaved(step, signal));
  }

  async #awaitSaved(step: TranscriptMark, signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + (this.#isKeepingUp ? PATIENCE_MS : 0);
    while (!signal.aborted) {
      const isLate = performance.now() >= deadline;
      const isSaved = await this.#has(step).catch(() => false);
      if (isSaved || isLate) {
        this.#isKeepingUp = isSaved;
        return;
      }
      await pause(POLL_MS);
    }
  }

  async #has({ session, mark }: TranscriptMark): Promise<boolean> {
    const transcript = await findTranscript(this.#env, { id: session, cwd: this.#cwd });
    if (!transcript) return false;
    const { file, size } = transcript;
    if (file !== this.#searched.file || size < this.#searched.to) this.#searched = { file, to: 0 };
    for await (const { bytes, start } of linesOf(file, this.#searched.to, size)) {
      const end = start + bytes.length + 1;
      // The rest of this line is still being written.
      if (end > size) break;
      if (bytes.includes(mark)) return true;
      this.#searched.to = end;
    }
    return false;
  }
}
