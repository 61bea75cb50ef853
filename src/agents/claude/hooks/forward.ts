// This hook passes an event of the terminal UI to the `reins` command that runs it, and fails if no reply comes.
// An HTTP hook would be quicker, but it needs a port, goes through the person's proxy, and never fires for SessionStart.
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { createInterface } from "node:readline";

const [path = "", role] = process.argv.slice(2);
const input: object = JSON.parse(readFileSync(0, "utf8"));
const socket = connect(path);
socket.write(`${JSON.stringify(role ? { ...input, hook_event_name: role } : input)}\n`);
process.exitCode = 1;
socket.on("error", () => console.error("The reins command that ran this terminal has ended."));
createInterface(socket)
  .on("error", () => {})
  .on("line", (line) => {
    process.exitCode = 0;
    if (line !== "{}") process.stdout.write(line);
  });
