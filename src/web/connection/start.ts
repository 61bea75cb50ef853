// The build puts this in the page itself, with all that it imports, so it connects while the app is fetched.
import "./opening.ts";
import { connectToHosts, hosts, ownerOf } from "./hosts.ts";

connectToHosts();

// The chat in the address is asked for with the handshake, and its screen finds it there.
const id = /^\/chat\/([^/]+)\/?$/.exec(location.pathname)?.[1];
const [only, ...others] = hosts.get();
const handle = id && (others.length ? ownerOf(id) : only)?.link.client.openChat(id);
if (handle) addEventListener("popstate", handle.close, { once: true });
