import { renderUnicodeCompact } from "uqr";
import { isLoopback } from "../../channel/link.ts";
import type { RelayState, TailscaleState } from "../../protocol/host.ts";
import { type Lines, styled, type Text } from "../output.ts";

export function qrCode(link: string): string {
  return renderUnicodeCompact(link, { border: 2 });
}

export function relayLine({ url, connected, problem }: RelayState): Text {
  if (connected) return `Devices reach it through the relay at ${url}.`;
  return styled("yellow", `Not connected to the relay at ${url}. ${problem} The host keeps trying.`);
}

export function tailscaleLine({ url, problem }: TailscaleState): Text {
  if (!problem) return `Devices in your tailnet reach it at ${url}.`;
  return styled("yellow", `Not reachable at ${url}. ${problem}`);
}

/** Returns what a person should know before they take this link to another device. */
export function linkWarnings(link: string): Lines {
  const { protocol, host } = new URL(link);
  if (protocol === "https:" || isLoopback(link)) return [];
  return [
    `The app comes from ${host} over plain HTTP, so use the link only on a network that you trust.`,
    "Installing the app and notifications need HTTPS: see --tailscale and --relay.",
    "For this machine, or a port that is mapped to it, `reins pair --here` gives a link.",
  ];
}
