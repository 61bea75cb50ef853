/** Every process of a run inherits this variable, which finds it again after its parent has died. */
export const MARKER_VARIABLE = "REINS_RUN";

/** The processes of a terminal UI, which no keeper holds, inherit their token in this variable. */
export const TERMINAL_TOKEN_VARIABLE = "REINS_TERMINAL";

/** This goes in the environment of a host or a keeper, which belongs to no run even if an agent's command started it. */
export const OUTSIDE_ANY_RUN = { [MARKER_VARIABLE]: "none" };
