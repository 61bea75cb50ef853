import { expect, onTestFinished, test } from "vitest";
import { MACHINE, serving, standInTailscale } from "../../../tests/support/tailscale.ts";
import { TailscaleCommand } from "./command.ts";
import { addEntry, checkEntry } from "./entries.ts";

const target = "http://127.0.0.1:7346";
const OTHER = "http://127.0.0.1:3000";
const entry = { name: MACHINE, port: 443, target };

function open(state, timeoutMs = 25_000) {
  const standIn = standInTailscale(state);
  const closing = new AbortController();
  onTestFinished(() => closing.abort());
  return { standIn, command: new TailscaleCommand(standIn.env, closing.signal, timeoutMs) };
}

test.each([
  [{ backend: "NeedsLogin" }, "`tailscale login`"],
  [{ backend: "Stopped" }, "`tailscale up`"],
  [{ daemon: "down" }, "start tailscaled"],
  [{ https: false }, /at https:\/\/login\.tailscale\.com\/f\/serve\?node=n123CNTRL$/],
  [{ denied: true }, "`sudo tailscale set --operator=$USER`"],
  [{ config: "text" }, "can't read"],
])("%j names its remedy", async (state, remedy) => {
  await expect(addEntry(open(state).command, { target, mayMove: true })).rejects.toThrow(remedy);
});

test("a Tailscale that never answers is given up", async () => {
  await expect(open({ daemon: "stuck" }, 100).command.machine()).rejects.toThrow("does not answer");
});

test.each([
  ["another program", serving({ "/": OTHER })],
  ["another path", serving({ "/wiki": OTHER })],
  ["a TCP forwarder", { TCP: { 443: { TCPForward: "127.0.0.1:22" } } }],
  ["Funnel", { ...serving({ "/": target }), AllowFunnel: { [`${MACHINE}:443`]: true } }],
  ["a command in the foreground", { Foreground: { session: serving({ "/": OTHER }) } }],
])("a port that has %s is left alone", async (_, config) => {
  const { standIn, command } = open({ config });
  expect((await addEntry(command, { target, mayMove: true })).entry).toEqual({ ...entry, port: 8443 });
  expect(standIn.config()).toMatchObject(config);
  expect(standIn.target(8443)).toBe(target);
});

test("an entry for the host that was made by hand gives way to one that ends", async () => {
  const { standIn, command } = open({ config: serving({ "/": target }) });
  const added = await addEntry(command, { target, mayMove: true });
  expect(added.entry).toEqual(entry);
  await checkEntry(command, entry);
  await added.session.end();
  expect(standIn.target()).toBeUndefined();
});

test("an entry that has become someone else's is neither replaced nor removed", async () => {
  const config = serving({ "/": OTHER });
  const { standIn, command } = open({ config });
  await expect(addEntry(command, { target, last: entry, mayMove: false })).rejects.toThrow("something else");
  await expect(checkEntry(command, entry)).rejects.toThrow("something else");
  expect(standIn.config()).toEqual(config);
});
