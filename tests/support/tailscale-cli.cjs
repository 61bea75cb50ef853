// This stands in for Tailscale's command line. It keeps its state in state.json, in the folder that it is given first.
// A `serve` in the foreground has a file of its own there, which counts for as long as its process lives.
const { spawnSync } = require("node:child_process");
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

function requireOperator() {
  if (state.denied) fail(`sending serve config: Access denied: serve config denied\n\nUse 'sudo tailscale ${line}'.`);
}

function sessions() {
  const alive = fs.readdirSync(folder).filter((name) => /^\d+$/.test(name) && isAlive(name));
  return Object.fromEntries(alive.map((pid) => [pid, JSON.parse(fs.readFileSync(path.join(folder, pid), "utf8"))]));
}

function isAlive(pid) {
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}

function save(name, value) {
  fs.writeFileSync(`${name}.new`, JSON.stringify(value));
  fs.renameSync(`${name}.new`, name);
}

function hold(port, target) {
  requireOperator();
  if (state.config.TCP?.[port]) fail("background configuration already exists");
  if (Object.values(sessions()).some(({ TCP }) => TCP[port])) fail("foreground already exists under this port");
  const Web = { [`${state.name}:${port}`]: { Handlers: { "/": { Proxy: target } } } };
  save(path.join(folder, String(process.pid)), { TCP: { [port]: { HTTPS: true } }, Web });
  console.log(`Available within your tailnet:\n\nhttps://${state.name}/\n|-- proxy ${target}\n\nPress Ctrl+C to exit.`);
  wait();
}

function remove(port) {
  requireOperator();
  delete state.config.TCP[port];
  delete state.config.Web[`${state.name}:${port}`];
  save(file, state);
}

const [, addedPort, target] = /^serve --https=(\d+) (http:\S+)$/.exec(line) ?? [];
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
  const held = Object.entries(sessions());
  const Foreground = { ...state.config.Foreground, ...Object.fromEntries(held) };
  console.log(JSON.stringify(held.length ? { ...state.config, Foreground } : state.config, null, 2));
} else if (addedPort && !state.https) {
  console.log("\nServe is not enabled on your tailnet.\nTo enable, visit:\n");
  console.log("         https://login.tailscale.com/f/serve?node=n123CNTRL\n");
  wait();
} else if (addedPort) {
  hold(addedPort, target);
} else if (removedPort) {
  remove(removedPort);
} else {
  fail(`The stand-in does not know: ${line}`);
}
