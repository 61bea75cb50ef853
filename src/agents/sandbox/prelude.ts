import { PROTECTED_NAMES } from "../../workspace/placeholders.ts";

/** The prelude finds the sandbox's folder in this variable. */
export const FOLDER_VARIABLE = "REINS_FOLDER";

const CACHE_VARIABLES =
  `npm_config_cache pnpm_config_store_dir YARN_CACHE_FOLDER YARN_GLOBAL_FOLDER BUN_INSTALL_CACHE_DIR
  PIP_CACHE_DIR UV_CACHE_DIR GOCACHE GOMODCACHE CARGO_HOME`.split(/\s+/);

/**
 * This shell script runs ahead of a command, and does nothing outside a sandbox. Package managers get caches of their
 * own, as programs outside would run what a command left in the person's. Git ignores the placeholders, at which
 * `git add -A` would fail. And npm does not look for its own updates, which would make `npm test` ask for a host.
 */
export const PRELUDE = `if [ -n "\${SANDBOX_RUNTIME:-}" ]; then
  reins_own="$TMPDIR/reins-$(printf %s "$${FOLDER_VARIABLE}" | cksum | cut -d ' ' -f 1)"
  export ${CACHE_VARIABLES.map((name) => `${name}="$reins_own/${name}"`).join(" ")}
  export npm_config_update_notifier=false
  (
    mkdir -p "$reins_own" && cd "$${FOLDER_VARIABLE}" && prefix=$(git rev-parse --show-prefix) || exit
    list=$(mktemp "$reins_own/ignore.XXXXXX") || exit
    {
      cat "$(git config --path core.excludesFile || echo "\${XDG_CONFIG_HOME:-$HOME/.config}/git/ignore")"
      echo
      for name in ${PROTECTED_NAMES.join(" ")}; do
        [ -s "$name" ] || [ -d "$name" ] || echo "/$prefix$name"
      done
    } >| "$list"
    mv -f "$list" "$reins_own/ignore"
  ) 2>/dev/null && export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }'core.excludesFile=$reins_own/ignore'"
  unset reins_own
fi
`;
