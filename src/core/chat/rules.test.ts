import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";

test("an agent that does not drop a revoked rule is ended", () => {
  const chat = new SimulatedChat();
  chat.running();
  chat.ask({ id: "call", kind: "permission", tool: "Bash", rules: ["Bash(ls)"] });
  chat.answer("call", { type: "allow", remember: true });
  chat.do({ type: "revokeRule", rule: "Bash(ls)", by: person });
  expect(chat.effects).toEqual([{ type: "setRules", rules: [], orEnd: true }]);
  chat.do({ type: "rulesRefused", reason: "no reply" });
  expect(chat.state).toMatchObject({ owner: { kind: "asleep" }, rules: [], failure: { cause: "agent" } });
});
