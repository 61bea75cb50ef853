import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { startPushService } from "../../../tests/support/push-service.ts";
import { dialRelay } from "../listeners/relayed-socket.ts";
import { send } from "./send.ts";

const MESSAGE = { kind: "test", title: "Test", body: "" };
const service = await startPushService();
afterAll(() => service.close());
afterEach(() => vi.unstubAllEnvs());

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `127.0.0.1:${server.address().port}`;
}

const sendTo = (endpoint) => send({ ...service.subscribe().target, endpoint }, MESSAGE);

test.each([
  [undefined, "mailto:reins@example.com"],
  ["me@example.org", "mailto:me@example.org"],
  ["https://example.org/me", "https://example.org/me"],
])("the contact %s is signed as %s", async (contact, signed) => {
  const { target, attempts } = service.subscribe();
  expect(await send(target, MESSAGE, contact)).toEqual({ outcome: "sent" });
  expect(JSON.parse(Buffer.from(attempts[0].headers.authorization.split(".")[1], "base64url")).sub).toBe(signed);
});

test("a refusal gives the service's reason as one short line, even if its reply never ends", async () => {
  const reply = `{"reason":\r\n\x1b"BadJwtToken"}${" ".repeat(1000)}`;
  const address = await listen(createServer((_, response) => response.writeHead(403).write(reply)));
  expect(await sendTo(`http://${address}/`)).toEqual({
    outcome: "refused",
    reason: 'The push service answered 403: {"reason": "BadJwtToken"}',
  });
});

test.each(["http://", ""])(
  "pushes and the relay link go through a proxy named with %j, unless NO_PROXY says",
  async (scheme) => {
    const asked = [];
    const proxy = createServer().on("connect", (request, socket) => {
      asked.push(request.url);
      socket.end("HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n");
    });
    const address = await listen(createServer());
    for (const name of ["https_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, undefined);
    vi.stubEnv("HTTPS_PROXY", scheme + (await listen(proxy)));

    // A 404 from the service itself would end the subscription.
    const reason = "The proxy in HTTPS_PROXY answered 404.";
    expect(await sendTo(`https://${address}/`)).toEqual({ outcome: "later", reason });
    await once(dialRelay(`https://${address}`, "/host"), "error");
    expect(asked).toEqual([address, address]);

    vi.stubEnv("NO_PROXY", "127.0.0.1");
    expect((await sendTo(`https://${address}/`)).reason).toContain("can't reach");
    expect(asked).toHaveLength(2);
  },
);
