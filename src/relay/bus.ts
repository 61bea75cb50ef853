export type Receiver = (message: Buffer) => void;

/** A bus connects the parts of a relay, on one node or across several. Delivery is in order, at most once. */
export interface Bus {
  readonly up: boolean;
  /** A topic has one receiver on a node. Resolves once other nodes can reach it, or once that has failed. */
  subscribe(topic: string, receiver: Receiver): Promise<void>;
  unsubscribe(topic: string): void;
  /** Sends to this node's receiver if there is one, else to other nodes. `undelivered` runs if no receiver got it. */
  send(topic: string, message: Buffer, undelivered?: () => void): void;
  /** Sends to the receivers of all nodes. */
  announce(topic: string, message: Buffer): void;
  close(): void;
}

/** A single node needs only this bus. */
export class LocalBus implements Bus {
  protected readonly receivers = new Map<string, Receiver>();

  get up(): boolean {
    return true;
  }

  async subscribe(topic: string, receiver: Receiver): Promise<void> {
    this.receivers.set(topic, receiver);
  }

  unsubscribe(topic: string): void {
    this.receivers.delete(topic);
  }

  send(topic: string, message: Buffer, undelivered?: () => void): void {
    const receiver = this.receivers.get(topic);
    if (receiver) receiver(message);
    else undelivered?.();
  }

  announce(topic: string, message: Buffer): void {
    this.receivers.get(topic)?.(message);
  }

  close(): void {}
}
