import type { Version } from "../core/attribution.ts";

/**
 * This reads the index's entries from before and after the commit, then the plan, then what the hooks rewrote. It
 * prints the entries to stage. What the person staged while the hooks ran is newer than the plan, and stays.
 */
const TO_STAGE = `
  part == 1 { was[$2] = $1 }
  part == 2 { now[$2] = $1 }
  part == 3 { plan[$2] = $1 == "" ? "0 " none : $1 }
  part == 4 { split($1, raw, " "); plan[$2] = raw[2] " " raw[4] }
  END { for (path in plan) if (was[path] == now[path]) print plan[path] "\\t" path }`;

/**
 * Commits from the index in `$REINS_SCRATCH`, and brings the person's own up to that commit. Git runs it as one alias,
 * which outlives the host: an index that was left behind would stage the reverse of the commit.
 */
export const COMMIT_AND_STAGE = `
s=$REINS_SCRATCH
plain() { git -c core.quotePath=true -c core.fsmonitor=false -c core.hooksPath=/dev/null "$@"; }
# The host reads the folder and removes it, unless it has gone.
trap 'code=$?; (cat "$s/errors" && echo) >&2 || rm -rf "$s"; exit $code' EXIT
: > "$s/errors"
plain ls-files --stage > "$s/was" || exit
GIT_INDEX_FILE=$s/index git commit --quiet --edit --no-status --no-verbose --cleanup=whitespace --file=- || exit
: > "$s/committed"
(export GIT_INDEX_FILE="$s/index"; plain diff-index --cached "$REINS_TREE" -- > "$s/rewritten") || exit
# An editor may hold the index's lock for a moment.
tries=0
until {
  plain ls-files --stage > "$s/now" &&
    (cd "$s" && awk -F '\\t' -v tree="$REINS_TREE" 'BEGIN { none = tree; gsub(/./, "0", none) } ${TO_STAGE}' \\
      part=1 was part=2 now part=3 planned part=4 rewritten > staged) &&
    plain update-index --index-info < "$s/staged"
} 2> "$s/errors"; do
  test $((tries += 1)) -lt 50 || exit 1
  sleep 0.1
done
# Without this, git's plumbing takes the new entries for changed files.
plain update-index -q --refresh > /dev/null 2>&1 || :`;

const ESCAPES = new Map([...'\x07\b\t\n\v\f\r"\\'].map((character, at) => [character, 'abtnvfr"\\'[at]]));

/** Lists what each path should hold in the index, which is nothing for one that goes. */
export function stagingPlan(entries: { path: string; staged: Version }[]): string {
  return entries
    .map(({ path, staged }) => `${staged ? `${staged.mode} ${staged.id}` : ""}\t${quoted(path)}\n`)
    .join("");
}

/** Writes a name of bytes as git lists it. */
function quoted(path: string): string {
  const octal = (byte: string) => byte.charCodeAt(0).toString(8).padStart(3, "0");
  const escaped = path.replace(/[^ -~]|["\\]/g, (byte) => `\\${ESCAPES.get(byte) ?? octal(byte)}`);
  return escaped === path ? path : `"${escaped}"`;
}
