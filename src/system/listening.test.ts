import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listeners, listenersFromLsof, listenersFromProc, runLsof } from "./listening.ts";
import { findProgram } from "./programs.ts";

// Both recordings are of one process, which listened in five ways.
const CWD = "/tmp/café app\\x";
const EXPECTED = [
  ["127.0.0.1", 33279],
  ["::1", 38161],
  ["0.0.0.0", 33909],
  ["::", 44267],
  ["127.0.0.1", 39795],
].map(([address, port]) => ({ address, port, pid: 20190, program: "node", cwd: CWD }));

const TCP = `  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   1: 00000000:8475 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 506695 1 000000004911fdbf 100 0 0 10 0
   2: 0100007F:81FF 00000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 506693 1 000000001e932d13 100 0 0 10 0
   3: 0100007F:81FF 0100007F:D001 01 00000000:00000000 00:00000000 00000000     0        0 506698 1 000000001e932d14 20 0 0 10 -1
`;
const TCP6 = `  sl  local_address                         remote_address                        st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 00000000000000000000000000000000:ACEB 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 506696 1 00000000ba005443 100 0 0 10 0
   1: 00000000000000000000000001000000:9511 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 506694 1 00000000ada9d233 100 0 0 10 0
   2: 0000000000000000FFFF00000100007F:9B73 00000000000000000000000000000000:0000 0A 00000000:00000000 00:00000000 00000000     0        0 506697 1 0000000024c4e4a3 100 0 0 10 0
`;
const LSOF_SOCKETS =
  "p20190\ncnode\ntIPv4\nn127.0.0.1:33279\ntIPv6\nn[::1]:38161\ntIPv4\nn*:33909\ntIPv6\nn*:44267\ntIPv6\nn127.0.0.1:39795\n";
const LSOF_FOLDERS = "p20190\ncnode\ntDIR\nn/tmp/caf\\xc3\\xa9 app\\\\x\n";

test("/proc gives each listening socket its process, and leaves out connections", async () => {
  const proc = mkdtempSync(join(tmpdir(), "reins-proc-"));
  onTestFinished(() => rmSync(proc, { recursive: true }));
  // Process 7 has ended since the folder was listed.
  for (const folder of ["net", "7", "20190/fd"]) mkdirSync(join(proc, folder), { recursive: true });
  writeFileSync(join(proc, "net/tcp"), TCP);
  writeFileSync(join(proc, "net/tcp6"), TCP6);
  writeFileSync(join(proc, "20190/cmdline"), "/opt/my tools/node\0src/server.js\0");
  symlinkSync(CWD, join(proc, "20190/cwd"));
  for (let fd = 3; fd <= 8; fd++) symlinkSync(`socket:[50669${fd}]`, join(proc, `20190/fd/${fd}`));
  expect(await listenersFromProc(proc)).toEqual(EXPECTED);
});

test.each([
  ["as recorded", (output) => output],
  ["with the descriptors that older versions always add", (output) => output.replace(/^t/gm, "f21\nt")],
])("lsof gives the same, %s", async (_, vary) => {
  const lsof = async (args) => vary(args.includes("-dcwd") ? LSOF_FOLDERS : LSOF_SOCKETS);
  expect(await listenersFromLsof(lsof)).toEqual(EXPECTED);
  expect(await listenersFromLsof(async () => "")).toEqual([]);
});

test("this system's own way, and lsof where it is installed, find a real server", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const own = { address: "127.0.0.1", port: server.address().port, pid: process.pid, cwd: process.cwd() };
  expect(await listeners()).toContainEqual(expect.objectContaining(own));
  if (findProgram("lsof")) expect(await listenersFromLsof(runLsof)).toContainEqual(expect.objectContaining(own));
});
