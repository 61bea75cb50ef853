import pLimit from "p-limit";
import { isWider } from "../../core/modes.ts";
import { MODE_LABELS, type Mode } from "../../protocol/mode.ts";
import { errorText } from "../failures.ts";
import { switchMode, type TurnModeHooks } from "../turn-modes.ts";
import type { OptionValues, Profile } from "./profile.ts";
import type { Session } from "./session.ts";
import { reportedMode } from "./translate/options.ts";

/** Puts a mode into the agent's own options, one change at a time, and reports only what the agent has confirmed. */
export class ModeControl {
  current: Mode;
  readonly #profile: Profile;
  readonly #session: Session;
  readonly #host: TurnModeHooks;
  readonly #queue = pLimit(1);
  /** The agent has been sent these values and has not yet replied. */
  sending: OptionValues | undefined;

  constructor(profile: Profile, session: Session, mode: Mode, host: TurnModeHooks) {
    this.current = mode;
    this.#profile = profile;
    this.#session = session;
    this.#host = host;
  }

  /** Sends every option, even one that the agent reports as already set. */
  async send(mode: Mode): Promise<void> {
    const mapping = this.#profile.modes[mode];
    if (!mapping) throw new Error(`${this.#profile.name} does not offer ${MODE_LABELS[mode]}.`);
    this.sending = mapping.options;
    try {
      for (const [name, value] of Object.entries(mapping.options)) await this.#session.set(name, value);
    } catch (error) {
      throw new Error(errorText(error), { cause: error });
    } finally {
      this.sending = undefined;
    }
    this.current = mode;
  }

  set(mode: Mode): Promise<void> {
    return this.inOrder(() => this.#enforce(mode));
  }

  /** An agent takes up the plan in whatever mode it has then, and may pick one of its own as it leaves Plan. */
  approvePlan(mode: Mode, approve: () => Promise<void>): Promise<void> {
    return this.inOrder(async () => {
      if (!this.#profile.quirks.liveModes) await this.send(mode);
      await approve();
      await this.send(mode);
      this.#host.report(mode);
    });
  }

  /**
   * The agent says that its options have changed. A narrower mode is sent back before it is shown, since the report
   * may be half of one. A wider one is the chat's to put back.
   */
  reconsider(): Promise<void> {
    return this.inOrder(async () => {
      const claim = reportedMode(this.#profile.modes, (name) => this.#session.option(name)?.value, this.current);
      if (claim?.whole && claim.mode === this.current) return;
      if (claim?.whole && isWider(claim.mode, this.current)) {
        this.current = claim.mode;
        this.#host.report(claim.mode);
        return;
      }
      if (!claim) this.#host.notice(`${this.#profile.name} switched to a mode that nobody chose. Reins put it back.`);
      await this.#enforce(claim?.mode ?? this.current, !claim);
    });
  }

  inOrder(work: () => Promise<void>): Promise<void> {
    return this.#queue(work);
  }

  async #enforce(mode: Mode, wasUnknown = false): Promise<void> {
    const { name, quirks } = this.#profile;
    const send = () => this.send(mode);
    if (!quirks.liveModes)
      return switchMode({ name, from: wasUnknown ? undefined : this.current, to: mode, send }, this.#host);
    await send();
    this.#host.report(mode);
  }
}
