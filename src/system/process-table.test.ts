import { expect, test } from "vitest";
import { parsePs } from "./process-table.ts";

// This is written from the manual of macOS's `ps`, not recorded on a Mac. `-E` puts the environment after the command.
const LISTING = `    1     0     1 Ss   Mon Mar  2 08:00:01 2026     /sbin/launchd
  501     1   501 Ss   Mon Mar  2 09:15:00 2026     /Applications/My Tools/claude --print HOME=/Users/a REINS_RUN=run-1 TERM=dumb
  502   501   501 T+   Thu Mar 12 09:15:07 2026     vim notes.md NOT_REINS_RUN=other
99998   501   501 Z    Thu Mar 12 09:15:08 2026     <defunct>
`;

test("a listing from macOS gives each living process, its family, its start and its run", async () => {
  const rows = await Promise.all(parsePs(LISTING).map(async (row) => ({ ...row, marker: await row.marker() })));
  expect(rows).toEqual([
    { pid: 1, parent: 0, family: 1, start: "Mon Mar  2 08:00:01 2026", isSuspended: false },
    { pid: 501, parent: 1, family: 501, start: "Mon Mar  2 09:15:00 2026", isSuspended: false, marker: "run-1" },
    { pid: 502, parent: 501, family: 501, start: "Thu Mar 12 09:15:07 2026", isSuspended: true },
  ]);
});
