import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "pino";
import type { DeviceTable } from "../../journal/devices.ts";
import type { PushMessage, PushTarget } from "../../protocol/device.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Delivery } from "./send.ts";
import { endpointProblem } from "./services.ts";

export type PushSettings = { pushService?: string; pushContact?: string };

type SenderOptions = { devices: DeviceTable; settings(): PushSettings; log: Logger };

/** The retries take about twenty minutes in all, which outlasts a change of network. */
const RETRY_MS = [1_000, 5_000, 15_000, 60_000, 180_000, 300_000, 600_000];

/** Keeps the devices' subscriptions, and gets messages to their push services. */
export class PushSender {
  readonly #options: SenderOptions;
  /** This holds the newest delivery for each device and chat. */
  readonly #underWay = new Map<string, { done: Promise<void>; superseded: AbortController }>();
  #closed = false;

  constructor(options: SenderOptions) {
    this.#options = options;
  }

  async subscribe(device: string, target: PushTarget): Promise<void> {
    const { devices, settings } = this.#options;
    const problem = endpointProblem(target.endpoint, settings().pushService);
    if (problem) throw new Refusal("forbidden", problem);
    if (isDeepStrictEqual(devices.get(device)?.push, target)) return;
    const { seal } = await import("./send.ts");
    try {
      seal(target, { kind: "test", title: "", body: "" });
    } catch (error) {
      throw new Refusal("invalid", `The subscription's keys can't be used: ${messageOf(error)}`);
    }
    devices.setPush(device, target);
  }

  subscribers(): string[] {
    return this.#options.devices.all().flatMap(({ id, push }) => (push ? [id] : []));
  }

  /** Sends each chat's messages in order. A newer message ends the retries of the one before. */
  post(device: string, message: PushMessage): void {
    const slot = `${device} ${message.chat}`;
    const earlier = this.#underWay.get(slot);
    earlier?.superseded.abort();
    const superseded = new AbortController();
    const done = Promise.resolve(earlier?.done)
      .then(() => this.#persist(device, message, superseded.signal))
      .catch((err) => this.#options.log.error({ err }, "A push failed"))
      .finally(() => this.#underWay.get(slot)?.done === done && this.#underWay.delete(slot));
    this.#underWay.set(slot, { done, superseded });
  }

  /** The subscription and the settings are read anew, as a device may have been revoked since. */
  async tryOnce(device: string, message: PushMessage): Promise<Delivery> {
    const { devices, settings, log } = this.#options;
    const { send } = await import("./send.ts");
    const current = () => (this.#closed ? undefined : devices.get(device)?.push);
    const target = current();
    if (!target) return { outcome: "expired", reason: "The host has no subscription for this device." };
    const { pushService, pushContact } = settings();
    const problem = endpointProblem(target.endpoint, pushService);
    const delivery: Delivery = problem
      ? { outcome: "refused", reason: problem }
      : await send(target, message, pushContact);
    if (delivery.outcome !== "sent") log.warn({ device, ...delivery }, "A push was not taken");
    if (delivery.outcome === "expired" && current()?.endpoint === target.endpoint) devices.setPush(device, null);
    return delivery;
  }

  close(): void {
    this.#closed = true;
    for (const { superseded } of this.#underWay.values()) superseded.abort();
  }

  async #persist(device: string, message: PushMessage, signal: AbortSignal): Promise<void> {
    for (const pause of [0, ...RETRY_MS]) {
      if (pause) await delay(pause, undefined, { signal, ref: false }).catch(() => {});
      if (pause && signal.aborted) return;
      if ((await this.tryOnce(device, message)).outcome !== "later") return;
    }
  }
}
