import { once } from "node:events";
import { connect, type Socket } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { Client, Disconnected } from "../../src/client/client.ts";
import { socketWire } from "../../src/client/socket-wire.ts";
import type { World } from "../support/world.ts";
import type { SeededRandom } from "./seeded-random.ts";

/** One person's connection to the host, which comes back after every fault. */
export class Connection {
  readonly client: Client;
  #socket: Socket;
  #closed = false;

  constructor(world: World) {
    const dial = async () => {
      this.#socket = connect(world.paths.socket);
      await once(this.#socket, "connect");
      return socketWire(this.#socket);
    };
    this.client = new Client({ dial, reconnect: true });
  }

  get online() {
    return this.client.connection.get().status === "online";
  }

  /** Sends again until there is a reply, as the outbox does. */
  async call(method, params = {}) {
    for (;;) {
      try {
        return await this.client.call(method, params);
      } catch (error) {
        if (!(error instanceof Disconnected) || this.#closed) throw error;
        await pause(50);
        this.client.wake();
      }
    }
  }

  /** Waits for as long as the faults keep a chat from getting there. */
  async until(chat: string, check) {
    for (; ; await pause(150)) {
      const state = await this.call("chat/get", { chat });
      if (check(state)) return state;
    }
  }

  /** For a while, commands get through and their acknowledgements do not. */
  async lose(random: SeededRandom) {
    const socket = this.#socket.pause();
    await random.pause(300);
    socket.destroy();
  }

  close() {
    this.#closed = true;
    this.client.close();
  }
}
