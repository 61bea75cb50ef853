import { mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { until } from "../../../tests/support/until.ts";
import { watchConfig } from "./watch.ts";

test("each way of saving the settings is noticed, also behind a link", async () => {
  const folder = mkdtempSync(join(tmpdir(), "reins-watch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "config.json");
  const target = join(folder, "dotfiles", "reins.json");
  mkdirSync(join(folder, "dotfiles"));
  const onChange = vi.fn();
  onTestFinished(watchConfig(file, onChange, pino({ enabled: false })));
  const replace = (path) => {
    writeFileSync(`${path}.new`, "{}");
    renameSync(`${path}.new`, path);
  };
  const steps = [
    () => writeFileSync(file, "{}"),
    () => replace(file),
    () => rmSync(file),
    () => {
      writeFileSync(target, "{}");
      symlinkSync(target, file);
    },
    () => replace(target),
  ];
  for (const step of steps) {
    onChange.mockClear();
    step();
    await until(() => onChange.mock.calls.length > 0);
    expect(onChange).toHaveBeenCalledOnce();
  }
});
