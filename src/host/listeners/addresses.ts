import { networkInterfaces } from "node:os";
import { bracketed, ownUrl, WILDCARDS } from "../../http/listening.ts";
import { Refusal } from "../../protocol/refusal.ts";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];
/** These interfaces are bridges to containers and virtual machines, which no phone can reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|vmnet|vbox|bridge|vEthernet)/;

export const FOREIGN_HOST_MESSAGE = "Reins does not answer to this name. Behind a proxy, start it with --public-url.";

/** This host may be reached only by these names. Any other could be a web page's, rebound to this machine. */
export class Addresses {
  readonly #listen: string;
  readonly #publicUrl: URL | undefined;
  readonly #tailscaleUrl: () => string | undefined;

  constructor(listen: string, publicUrl?: string, tailscaleUrl: () => string | undefined = () => undefined) {
    this.#tailscaleUrl = tailscaleUrl;
    this.#listen = listen;
    if (!publicUrl) return;
    if (!/^https?:\/\//i.test(publicUrl) || !URL.canParse(publicUrl) || new URL(publicUrl).pathname !== "/") {
      const remedy = "Give an origin with no path, such as https://reins.example.com.";
      throw new Refusal("invalid", `"${publicUrl}" can't be the public URL. ${remedy}`);
    }
    this.#publicUrl = new URL(publicUrl);
  }

  url(port: number): string {
    return this.#publicUrl?.origin ?? ownUrl(this.#listen, port);
  }

  /** Another device needs a real address, since "every interface" names none. */
  outsideUrl(port: number): string {
    if (this.#publicUrl || !WILDCARDS.includes(this.#listen)) return this.url(port);
    const outside = Object.entries(networkInterfaces())
      .flatMap(([name, entries = []]) => (VIRTUAL_INTERFACE.test(name) ? [] : entries))
      .find(({ internal, family, address }) => !internal && family === "IPv4" && !address.startsWith("169.254."));
    return ownUrl(outside?.address ?? this.#listen, port);
  }

  /** The port is not compared: a tunnel or a container maps it to another. */
  allowsHost(header: string | undefined): boolean {
    return header !== undefined && this.#isOwn(`http://${header}`);
  }

  /**
   * A host that is meant to be reached from elsewhere may be added to an app of any origin, and the handshake decides
   * who gets in. One that is not has no reason to let the web pages on its machine connect.
   */
  allowsOrigin(origin: string): boolean {
    const isProxied = this.#publicUrl !== undefined || this.#tailscaleUrl() !== undefined;
    return isProxied || !LOOPBACK_NAMES.includes(bracketed(this.#listen)) || this.#isOwn(origin);
  }

  #isOwn(origin: string): boolean {
    const name = hostnameOf(origin);
    if (!name) return false;
    if (LOOPBACK_NAMES.includes(name) || name === this.#publicUrl?.hostname) return true;
    if (name === hostnameOf(this.#tailscaleUrl() ?? "")) return true;
    return this.#listenAddresses().some((address) => hostnameOf(`http://${bracketed(address)}`) === name);
  }

  /** The addresses are read each time, since a laptop changes networks. */
  #listenAddresses(): string[] {
    if (!WILDCARDS.includes(this.#listen)) return [this.#listen];
    return Object.values(networkInterfaces()).flatMap((entries = []) => entries.map(({ address }) => address));
  }
}

function hostnameOf(url: string): string | undefined {
  return URL.canParse(url) ? new URL(url).hostname : undefined;
}
