import { PassThrough, Writable } from "node:stream";
import type { SDKMessage } from "@anthropic-ai/claude-agent-sdk";
import type { StandInRule } from "../../keeper/stand-in.ts";
import type { LaunchedProcess } from "../agent.ts";
import { type Fields, fieldsOf, listOf, parseFields, textOf } from "../fields.ts";
import { standInRule } from "./announcing.ts";

const NEWLINE = 10;
/** The SDK needs these frames. It words the reason for a failed start from a result. */
const FOR_THE_SDK = ["control_request", "control_response", "control_cancel_request", "result"];

/** It is called synchronously, in the order of the output. `StdioBridge.offset` is then at the end of that line. */
export type OutputListener = {
  message(message: SDKMessage): void;
  /** Gets the reply to `initialize`. After reattaching, all output before that reply is a replay. */
  initialized(reply: Fields): void;
};

/** Says where an earlier host stopped reading, and lists the callbacks that it had not answered. */
export type ReplayState = { offset: number; unanswered: Fields[] };

/**
 * Stands between a process and the SDK. The SDK gets the control traffic. Messages go straight to the listener, as
 * the SDK's queue would hide which byte of the output each one ends at.
 */
export class StdioBridge {
  readonly sdkOutput = new PassThrough();
  /** Ending it leaves the real input open: with that closed, the agent would deny its open requests and carry on. */
  readonly sdkInput = new Writable({
    decodeStrings: false,
    write: (line, _encoding, done) => {
      this.#send(String(line));
      done();
    },
  });
  readonly #process: LaunchedProcess;
  /** This holds hook and elicitation callbacks by request id. The agent itself lists its permission requests again. */
  readonly #unanswered: Map<string, Fields>;
  #offset: number;
  #replaying: boolean;
  #initializeId: unknown;
  #standIn: StandInRule | undefined;

  constructor(process: LaunchedProcess, past?: ReplayState) {
    this.#process = process;
    this.#offset = past?.offset ?? 0;
    this.#replaying = past !== undefined;
    this.#unanswered = new Map(past?.unanswered.map((frame) => [textOf(frame.request_id), frame]));
  }

  get offset(): number {
    return this.#offset;
  }

  /** The process's output has ended. */
  get hasEnded(): boolean {
    return this.sdkOutput.writableEnded;
  }

  get unanswered(): Fields[] {
    return [...this.#unanswered.values()];
  }

  listen(listener?: OutputListener): void {
    const { stdout } = this.#process;
    let pieces: Buffer[] = [];
    stdout.on("data", (chunk: Buffer) => {
      let start = 0;
      for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
        const line = Buffer.concat([...pieces, chunk.subarray(start, end + 1)]);
        pieces = [];
        start = end + 1;
        this.#offset += line.length;
        this.#receive(line, listener);
      }
      if (start < chunk.length) pieces.push(chunk.subarray(start));
    });
    for (const event of ["end", "close", "error"]) stdout.on(event, () => this.sdkOutput.end());
  }

  #receive(line: Buffer, listener: OutputListener | undefined): void {
    const frame = parseFields(line.toString());
    const type = textOf(frame.type);
    this.#track(frame);
    // A replayed request may have been answered since.
    if (FOR_THE_SDK.includes(type) && !(this.#replaying && type === "control_request")) this.#toSdk(line);
    if (type && !type.startsWith("control_")) listener?.message(frame as SDKMessage);

    const reply = fieldsOf(frame.response);
    if (type !== "control_response" || reply.request_id !== this.#initializeId) return;
    if (this.#replaying) for (const request of this.unanswered) this.#askAgain(JSON.stringify(request));
    this.#replaying = false;
    listener?.initialized(fieldsOf(reply.response));
  }

  /**
   * A call whose announcement is replayed may be running by now, so it is too late for its snapshot. It goes ahead as
   * one that nobody watched. The agent ignores a second reply.
   */
  #askAgain(request: string): void {
    const rule = this.#standIn;
    const id = rule && request.match(rule.request)?.[1];
    if (id) this.#send(`${rule.reply.replace("$1", () => id)}\n`);
    else this.#toSdk(`${request}\n`);
  }

  #track(frame: Fields): void {
    const id = textOf(frame.request_id);
    if (frame.type === "control_cancel_request") this.#unanswered.delete(id);
    if (frame.type === "control_request" && fieldsOf(frame.request).subtype !== "can_use_tool") {
      this.#unanswered.set(id, frame);
    }
    if (frame.type !== "user") return;
    // A call's result is the only sign that an earlier host answered its hook.
    const finished = listOf(fieldsOf(frame.message).content).map((block) => block.tool_use_id);
    for (const [waiting, { request }] of this.#unanswered) {
      const call = fieldsOf(request).tool_use_id;
      if (call && finished.includes(call)) this.#unanswered.delete(waiting);
    }
  }

  #toSdk(line: Buffer | string): void {
    if (this.sdkOutput.writable) this.sdkOutput.write(line);
  }

  #send(line: string): void {
    const frame = parseFields(line);
    const { hooks: _hooks, ...request } = fieldsOf(frame.request);
    if (frame.type === "control_response") this.#unanswered.delete(textOf(fieldsOf(frame.response).request_id));
    const initializes = request.subtype === "initialize";
    if (initializes) {
      this.#initializeId = frame.request_id;
      this.#standIn = standInRule(fieldsOf(frame.request));
      if (this.#standIn) this.#process.standIn?.(this.#standIn);
    }
    // Given its hooks again, the agent would deny each call that waits on one. Left alone it keeps the first set,
    // whose callback ids are the same as this query's.
    this.#process.stdin.write(initializes && this.#replaying ? `${JSON.stringify({ ...frame, request })}\n` : line);
  }
}
