import { expect, test } from "vitest";
import { parseOpinion } from "./findings.ts";

const fenced = (value, language = "json") => `\`\`\`${language}\n${JSON.stringify(value, null, 2)}\n\`\`\``;

test("findings come out of their block, and the words around it stay", () => {
  const list = [{ path: "a.js", line: "12-14", code: "\\@x", comment: "Wrong.", severity: "high" }, { note: "Odd" }];
  const quoted = fenced([1, 2], "js");
  const reply = `One bug.\n\n${quoted}\n\n${fenced({ findings: list })}`;
  const findings = [{ path: "a.js", line: 12, code: "@x", text: "Wrong.\nseverity: high" }, { text: '{"note":"Odd"}' }];
  expect(parseOpinion(reply)).toEqual({ parsed: true, remarks: `One bug.\n\n${quoted}`, findings });
  expect(parseOpinion(reply.replaceAll("\n", "\r\n")).findings).toEqual(findings);
  expect(parseOpinion(`Fine.\n${fenced([])}`)).toEqual({ parsed: true, remarks: "Fine.", findings: [] });
});

test.each(["Line 3 is wrong.", '```json\n[{"comment": "cut sho\n```', "null", '{"findings":[],"why":"x"}', ""])(
  "a reply that is not understood is kept whole: %j",
  (reply) => expect(parseOpinion(reply)).toEqual({ parsed: false, remarks: reply, findings: [] }),
);
