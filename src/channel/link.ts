export type PairingLink = {
  /** A device dials this origin, which is the host's own or its relay's. */
  url: string;
  /** The key is in base64url, like the secret. */
  hostKey: string;
  secret: string;
  /** This origin serves the app, if `url` does not. */
  app?: string;
};

export const SECRET_BYTES = 16;

const ORIGIN = String.raw`https?://[\w.:[\]-]+`;
const LINK = new RegExp(String.raw`^(${ORIGIN})(?:[/?][^#]*)?#pair=([\w-]{43})\.([\w-]{22})(?:&at=(${ORIGIN}))?$`);

/** Browsers never send a fragment, so nothing in it reaches the app's server, a proxy or their logs. */
export function formatLink({ url, hostKey, secret, app = url }: PairingLink): string {
  return new URL(`/#pair=${hostKey}.${secret}${app === url ? "" : `&at=${url}`}`, app).href;
}

/** Returns `undefined` for anything but a whole pairing link. */
export function parseLink(text: string): PairingLink | undefined {
  // Some scanners and messengers escape the address in the fragment.
  const plain = text.replace(/\s/g, "").replace(/%(3A|2F|5B|5D)/gi, decodeURIComponent);
  const [, origin, hostKey, secret, at] = LINK.exec(plain) ?? [];
  if (!origin || !hostKey || !secret || !URL.canParse(at ?? origin)) return undefined;
  return at ? { url: at, hostKey, secret, app: origin } : { url: origin, hostKey, secret };
}

export function isLoopback(url: string): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname);
}
