/** A finding without a `path` is about the whole branch. `code` is the line as the reviewer quoted it. */
export type Finding = { path?: string; line?: number; code?: string; text: string };

/** `remarks` is all of the reply that is not a finding. A reply that is not `parsed` is all remarks. */
export type Opinion = { parsed: boolean; remarks: string; findings: Finding[] };
