const RANDOM_UUID = /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/;

/** Returns the id as people see it. An imported prompt's may begin with its session or the time, so its end is shown. */
export function shortPromptId(id: string): string {
  return RANDOM_UUID.test(id) ? id.slice(0, 8) : id.slice(-8);
}

/** Says whether a person could mean that prompt by `typed`. */
export function namesPrompt(typed: string, id: string): boolean {
  return id.startsWith(typed) || shortPromptId(id) === typed;
}

/** Returns a prefix that tells the session from others. An id that begins with the time needs all of that. */
export function shortSessionId(id: string): string {
  return id.slice(0, RANDOM_UUID.test(id) ? 8 : 13);
}
