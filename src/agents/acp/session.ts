import { TranscriptGone } from "../agent.ts";
import { AgentFailure, errorText, isGone } from "../failures.ts";
import { type Fields, textOf } from "../fields.ts";
import type { AcpClient } from "./connection.ts";
import type { OptionValues } from "./profile.ts";
import { type Option, optionsIn } from "./translate/options.ts";

/** Holds an open agent session, with its options as the agent last reported them. */
export class Session {
  readonly id: string;
  readonly #connection: AcpClient;
  #options: Option[];

  /** Opens the session with this id, or a new one. */
  static async open(connection: AcpClient, cwd: string, id: string | null): Promise<Session> {
    const place = { cwd, mcpServers: [] };
    if (id === null) {
      const reply = await connection.request("session/new", place);
      if (!textOf(reply.sessionId)) throw new Error("It gave its session no id.");
      return new Session(connection, textOf(reply.sessionId), reply);
    }
    const method = connection.can("resume") ? "session/resume" : "session/load";
    const reply = await connection.request(method, { ...place, sessionId: id }).catch((error) => {
      throw !(error instanceof AgentFailure) && isGone(errorText(error)) ? new TranscriptGone() : error;
    });
    return new Session(connection, id, reply);
  }

  private constructor(connection: AcpClient, id: string, reply: Fields) {
    this.id = id;
    this.#connection = connection;
    this.#options = optionsIn(reply);
  }

  get options(): Option[] {
    return this.#options;
  }

  /** Finds an option by its id, or else by its category, such as `model`. */
  option(name: string): Option | undefined {
    return this.#options.find(({ id }) => id === name) ?? this.#options.find(({ category }) => category === name);
  }

  /** Resolves only if the agent confirms the value. */
  async set(name: string, value: string): Promise<void> {
    const option = this.option(name);
    if (!option) throw new Error(`It has no option "${name}".`);
    const sessionId = this.id;
    if (option.setBy) {
      // These replies hold no value to check, and an agent may take a mode that it does not have.
      if (option.category === "mode" && !option.choices.some((choice) => choice.value === value)) {
        throw new Error(`It has no mode "${value}".`);
      }
      await this.#connection.request(option.setBy.method, { sessionId, [option.setBy.field]: value });
      this.note(name, value);
      return;
    }
    const typed = option.isSwitch ? { type: "boolean", value: value === "on" } : { value };
    this.take(
      await this.#connection.request("session/set_config_option", { sessionId, configId: option.id, ...typed }),
    );
    const now = this.option(name)?.value;
    if (now !== value) throw new Error(`Its option "${name}" is "${now}", and not "${value}".`);
  }

  /** An option or a value that the session's model lacks is skipped. */
  async setWhereOffered(values: OptionValues): Promise<void> {
    for (const [name, value] of Object.entries(values)) {
      const option = this.option(name);
      if (option?.value !== value && option?.choices.some((each) => each.value === value)) await this.set(name, value);
    }
  }

  /** Takes the options from a reply or an update that holds `configOptions`. */
  take({ configOptions }: Fields): void {
    this.#options = [...optionsIn({ configOptions }), ...this.#options.filter((option) => option.setBy)];
  }

  note(name: string, value: string): void {
    const option = this.option(name);
    if (option) option.value = value;
  }
}
