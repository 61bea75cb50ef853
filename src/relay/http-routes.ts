import { createHash, timingSafeEqual } from "node:crypto";
import type { RequestListener } from "node:http";
import { staticApp } from "../http/static-app.ts";
import { sourceOf } from "./admission.ts";

export type HttpRouteOptions = {
  webRoot: string;
  metricsToken?: string;
  /** Returns why this node should get no new connections, if it should not. */
  unhealthyReason(): string | undefined;
  metrics(): string;
};

/** Serves the relay's HTTP routes: the app's files, its health and its metrics. */
export function httpRoutes({ webRoot, metricsToken, unhealthyReason, metrics }: HttpRouteOptions): RequestListener {
  return staticApp(webRoot, (request, path) => {
    if (path === "/healthz") return { status: unhealthyReason() ? 503 : 200, body: `${unhealthyReason() ?? "ok"}\n` };
    if (path !== "/metrics") return undefined;
    // On a small relay, the counts tell when its owner is at work.
    const allowed = metricsToken
      ? timingSafeEqual(digest(request.headers.authorization ?? ""), digest(`Bearer ${metricsToken}`))
      : sourceOf(request) === undefined;
    if (allowed) return { status: 200, body: metrics(), headers: { "Content-Type": "text/plain; version=0.0.4" } };
    return {
      status: 403,
      body: "Metrics are for the relay's own machine, or for the bearer of REINS_METRICS_TOKEN.\n",
    };
  });
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
