import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { Journal } from "../../journal/journal.ts";
import { Devices } from "./devices.ts";

test("no two devices share a name, whether they were stored, paired or renamed so", () => {
  const folder = mkdtempSync(join(tmpdir(), "reins-devices-"));
  const journal = new Journal(join(folder, "journal.db"));
  onTestFinished(() => {
    journal.close();
    rmSync(folder, { recursive: true });
  });
  for (const key of ["a", "b"]) journal.devices.add(key, "Chrome on Mac", "full");
  const devices = new Devices(journal.devices, pino({ enabled: false }), () => {});
  devices.add("c", "Chrome on Mac", "watch");
  const phone = devices.add("d", "Phone", "watch");
  expect(devices.update(phone.id, { name: "PHONE" }).name).toBe("PHONE");
  devices.update(phone.id, { name: "chrome on mac" });
  expect(devices.list().map(({ name }) => name)).toEqual([
    "Chrome on Mac",
    "Chrome on Mac (2)",
    "Chrome on Mac (3)",
    "chrome on mac (4)",
  ]);
});
