import { type Repository, untrustedPrograms } from "./repository.ts";

/** These settings make a merge, a fetch or a push run programs, beyond those of a commit. */
const PROGRAMS =
  /^(merge\..*\.driver|credential\.(.*\.)?helper|core\.(gitproxy|alternaterefscommand)|remote\..*\.(uploadpack|receivepack|vcs)|push\.recursesubmodules|submodule\.recurse|protocol\.(.*\.)?allow)$/;

/** An update, a push and a merge run git as the person would, so each has to pass this first. */
export async function requireMayRun(repository: Repository, action: string, trusted: boolean): Promise<void> {
  if (trusted) return;
  const found = await Promise.all([
    repository.programSettings(),
    repository.programSettings(PROGRAMS),
    repository.hooks(),
  ]);
  if (found.flat().length) throw untrustedPrograms(action, found.flat());
}
