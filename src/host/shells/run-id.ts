/** The rest of a shell's run id describes it, so the keeper's list of runs is the only record of shells. */
export const RUN_PREFIX = "shell-";
