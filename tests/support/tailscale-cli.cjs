// This stands in for Tailscale's command line. It keeps its state in state.json, in the folder that it is given first.
const fs = require("node:fs");
const path = require("node:path");

const [folder, ...args] = process.argv.slice(2);
const file = path.join(folder, "state.json");
const state = JSON.parse(fs.readFileSync(file, "utf8"));
const line = args.join(" ");

function fail(message) {
  console.error(message);
  process.exit(1);
}

function wait() {
  setTimeout(() => {}, 120_000);
}

function change(port, target) {
  if (state.denied) {
    fail(`sending serve config: Access denied: serve config denied\n\nUse 'sudo tailscale ${line}'.`);
  }
  const { config } = state;
  const address = `${state.name}:${port}`;
  const handlers = { ...config.Web?.[address]?.Handlers, "/": { Proxy: target } };
  if (!target) delete handlers["/"];
  const isUsed = Object.keys(handlers).length > 0;
  config.TCP = { ...config.TCP, [port]: isUsed ? { HTTPS: true } : undefined };
  config.Web = { ...config.Web, [address]: isUsed ? { Handlers: handlers } : undefined };
  fs.writeFileSync(`${file}.new`, JSON.stringify(state));
  fs.renameSync(`${file}.new`, file);
}

const [, addedPort, target] = /^serve --bg --https=(\d+) (http:\S+)$/.exec(line) ?? [];
const [, removedPort] = /^serve --https=(\d+) --set-path=\/ off$/.exec(line) ?? [];

if (state.daemon === "stuck") {
  wait();
} else if (state.daemon === "down") {
  fail("failed to connect to local tailscaled; it doesn't appear to be running (sudo systemctl start tailscaled ?)");
} else if (line === "status --json --peers=false") {
  const Self = { HostName: "desk", DNSName: state.backend === "NeedsLogin" ? "" : `${state.name}.` };
  const CertDomains = state.https ? [state.name] : null;
  console.log(JSON.stringify({ BackendState: state.backend, Self, CertDomains, Peer: null }, null, 2));
} else if (line === "serve status --json") {
  console.log(JSON.stringify(state.config, null, 2));
} else if (addedPort && !state.https) {
  console.log("\nServe is not enabled on your tailnet.\nTo enable, visit:\n");
  console.log("         https://login.tailscale.com/f/serve?node=n123CNTRL\n");
  wait();
} else if (addedPort) {
  change(addedPort, target);
  console.log(`Available within your tailnet:\n\nhttps://${state.name}/\n|-- proxy ${target}\n`);
} else if (removedPort) {
  change(removedPort);
} else {
  fail(`The stand-in does not know: ${line}`);
}
