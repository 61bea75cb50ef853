import type { Logger } from "pino";
import type { WebSocket } from "ws";
import { primitives } from "#primitives";
import { fromBase64Url } from "../../channel/base64url.ts";
import { HANG_UP } from "../../channel/hang-ups.ts";
import type { KeyPair } from "../../channel/keys.ts";
import { keyProof, readMessage, type ToHost, type ToRelay, toHost, tokenProof } from "../../channel/registration.ts";
import type { RelayState } from "../../protocol/host.ts";
import { endWhenSilent } from "./heartbeat.ts";
import { dialRelay, RELAY_SOCKET, RelayedSocket } from "./relayed-socket.ts";

export type RelayLinkOptions = {
  url: string;
  token?: string;
  hostKeys: KeyPair;
  answer(socket: RelayedSocket): void;
  onChange?(): void;
  log: Logger;
};

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 10_000;
/** A registration that ends sooner does not reset the pause, or a relay that flaps would be hammered. */
const STEADY_MS = 5_000;
const UNREAD_BYTES = 1_000_000;

const NOT_A_RELAY = "It does not answer as a Reins relay of this release.";

const PROBLEMS: Record<number, string> = {
  [HANG_UP.badToken]: "It wants its token. Set REINS_RELAY_TOKEN to the relay's, then run `reins restart`.",
  [HANG_UP.replaced]: "Another host has registered with the same key. Is a copy of this data folder in use?",
  [HANG_UP.busy]: "It is at one of its limits.",
  [HANG_UP.draining]: "It is shutting down.",
};

/** Keeps this host registered at its relay, and hands over the calls of devices. */
export class RelayLink {
  /** Resolves when the first attempt has ended, either way. */
  readonly tried: Promise<void>;
  readonly #options: RelayLinkOptions;
  #markTried = () => {};
  #problem: string | undefined = "It has not answered yet.";
  #socket: WebSocket | undefined;
  #retry: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #closed = false;

  constructor(options: RelayLinkOptions) {
    this.#options = options;
    this.tried = new Promise((resolve) => {
      this.#markTried = resolve;
    });
    this.#connect();
  }

  get state(): RelayState {
    return { url: this.#options.url, connected: !this.#problem, problem: this.#problem };
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#socket?.terminate();
  }

  #connect(): void {
    const socket = dialRelay(this.#options.url, "/host");
    this.#socket = socket;
    let expected: ToHost["type"] = "challenge";
    let registeredAt = Number.POSITIVE_INFINITY;
    let failure: string | undefined;
    const fail = (problem: string) => {
      failure ??= problem;
      socket.terminate();
    };
    const deadline = setTimeout(() => fail("It does not answer."), RELAY_SOCKET.handshakeTimeout);

    socket.on("open", () => endWhenSilent(socket));
    socket.on("message", (data) => {
      const message = readMessage(toHost, String(data));
      if (failure || message?.type !== expected || socket.bufferedAmount > UNREAD_BYTES) return fail(NOT_A_RELAY);
      if (message.type === "call") return this.#take(socket, message);
      if (message.type === "challenge") {
        expected = "registered";
        const registration = this.#registration(message);
        return registration ? send(socket, registration) : fail(NOT_A_RELAY);
      }
      expected = "call";
      registeredAt = performance.now();
      clearTimeout(deadline);
      this.#report(undefined);
    });
    socket.on("unexpected-response", (_, { statusCode = 0 }) => fail(statusProblem(statusCode)));
    socket.on("error", (error: NodeJS.ErrnoException) => fail(`It can't be reached (${error.code ?? error.message}).`));
    socket.on("close", (code) => {
      clearTimeout(deadline);
      if (this.#closed) return this.#markTried();
      this.#report(failure ?? PROBLEMS[code] ?? "The connection to it was lost.");
      if (performance.now() - registeredAt > STEADY_MS) this.#retryMs = FIRST_RETRY_MS;
      if (code === HANG_UP.replaced || code === HANG_UP.badToken) this.#retryMs = LONGEST_RETRY_MS;
      this.#retry = setTimeout(() => this.#connect(), this.#retryMs * (0.5 + Math.random() / 2));
      this.#retryMs = Math.min(2 * this.#retryMs, LONGEST_RETRY_MS);
    });
  }

  /** Returns nothing if the challenge's key is not a usable curve point. */
  #registration({ key, nonce }: { key: string; nonce: string }): ToRelay | undefined {
    const { hostKeys, token } = this.#options;
    try {
      return {
        type: "register",
        hostKey: hostKeys.publicKey,
        keyProof: keyProof(primitives.sharedSecret(fromBase64Url(hostKeys.secretKey), fromBase64Url(key)), nonce),
        tokenProof: token && tokenProof(token, nonce, hostKeys.publicKey),
      };
    } catch {
      return undefined;
    }
  }

  #take(socket: WebSocket, { call, opening }: { call: string; opening: string }): void {
    const { url: relay, answer } = this.#options;
    const decline = () => send(socket, { type: "decline", call });
    answer(new RelayedSocket({ relay, id: call, opening: Buffer.from(opening, "base64url"), decline }));
  }

  #report(problem: string | undefined): void {
    const { log, url: relay } = this.#options;
    if (problem !== this.#problem) log.info({ relay, problem }, problem ? "Lost the relay" : "Reached the relay");
    const hasChanged = problem !== this.#problem;
    this.#problem = problem;
    if (hasChanged) this.#options.onChange?.();
    this.#markTried();
  }
}

function send(socket: WebSocket, message: ToRelay): void {
  socket.send(JSON.stringify(message));
}

function statusProblem(status: number): string {
  if (status === 407) return "The proxy in HTTPS_PROXY wants a name and password (HTTP 407).";
  if (status >= 500) return `It is not serving (HTTP ${status}).`;
  if (status >= 300 && status < 400) return `It redirects (HTTP ${status}). Give its final address, such as https://….`;
  return `It does not answer as a Reins relay (HTTP ${status}).`;
}
