import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { messageOf } from "../../protocol/refusal.ts";
import { answerMessages, sendError, sendJson } from "./anthropic.ts";
import type { Script } from "./script.ts";
import { EXPIRED_TOKEN, isSubscriber, isUsedUp, type Subscription, usageHeaders } from "./subscription.ts";
import { followVerbs } from "./verbs.ts";

/** The scripted model takes any key but this one. */
export const REJECTED_KEY = "sk-ant-scripted-rejected-key";

type ModelRequest = { path: string; headers: IncomingHttpHeaders; body: unknown };

export type Route = {
  path: RegExp;
  answer(body: unknown, response: ServerResponse, script: Script, aside: string): unknown;
};

export type ScriptedModelOptions = {
  /** The server offers these APIs besides Anthropic's. */
  routes?: Route[];
  port?: number;
  onRequest?(request: ModelRequest): void;
  /** By default, the model follows the verbs in the prompt. */
  script?: Script;
  /** The model gives this reply to a request that offers no tools, such as one for a title. */
  aside?: string;
  /** Turn recording off for a long run, because every request holds the whole conversation. */
  record?: boolean;
};

export type ScriptedModel = {
  url: string;
  requests: ModelRequest[];
  /** The model reports this usage to an agent that has a subscriber's token. A test may change it. */
  subscription: Subscription;
  close(): Promise<void>;
};

/** Stands in for a model's API on loopback, so that a real agent runs with no key and no network. */
export async function startScriptedModel(options: ScriptedModelOptions = {}): Promise<ScriptedModel> {
  const { port = 0, onRequest, script = followVerbs, aside = "Scripted chat", record = true } = options;
  const requests: ModelRequest[] = [];
  const subscription = { "5h": 0.42, "7d": 0.17 };

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const [path = ""] = (incoming.url ?? "").split("?");
    const raw = await text(incoming);
    const request: ModelRequest = { path, headers: incoming.headers, body: raw ? JSON.parse(raw) : undefined };
    if (record) requests.push(request);
    onRequest?.(request);

    const { authorization } = incoming.headers;
    const subscribes = isSubscriber(authorization);
    if (subscribes) response.setHeaders(usageHeaders(subscription));

    const route = options.routes?.find((each) => each.path.test(path));
    if (incoming.method === "HEAD") response.end();
    else if (route) await route.answer(request.body, response, script, aside);
    else if (incoming.headers["x-api-key"] === REJECTED_KEY) sendError(response, 401, "invalid x-api-key");
    else if (authorization === `Bearer ${EXPIRED_TOKEN}`) sendError(response, 401, "OAuth token has expired.");
    else if (subscribes && isUsedUp(subscription)) sendError(response, 429, "The usage limit is reached.");
    else if (path === "/v1/messages") await answerMessages(request.body, response, script, aside);
    else if (path === "/v1/messages/count_tokens") sendJson(response, 200, { input_tokens: Math.ceil(raw.length / 4) });
    else sendError(response, 404, `The scripted model does not serve ${path}.`);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else sendError(response, 400, `The scripted model can't answer: ${messageOf(error)}`);
    });
  });
  // Closing an idle connection just as an agent takes it up would fail a turn that has no retries.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    subscription,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
