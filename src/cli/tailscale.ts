import type { Client } from "../client/client.ts";
import { Refusal } from "../protocol/refusal.ts";

const WITH_A_RELAY = `Or use a relay, on a server of yours that has a name:
  1. There, run \`REINS_RELAY_TOKEN=TOKEN reins relay\`, with a token of your choice.
  2. Put HTTPS in front of it: \`caddy reverse-proxy --from relay.example.com --to 127.0.0.1:7347\`.
  3. Here, run \`REINS_RELAY_TOKEN=TOKEN reins restart --relay https://relay.example.com\`, which is remembered.
  4. Scan the code that \`reins pair\` shows.`;

/** Does what `--tailscale` or `--no-tailscale` asks of a running host. */
export async function switchTailscale(client: Client, on: boolean): Promise<void> {
  try {
    await client.call("reach/tailscale", { on });
  } catch (error) {
    if (!on || !(error instanceof Refusal)) throw error;
    const lines = [error.message, "Reins is running without it. Afterwards, run `reins start --tailscale` again."];
    if (error.reason === "not-found") lines.push("", WITH_A_RELAY);
    throw new Refusal(error.reason, lines.join("\n"));
  }
}
