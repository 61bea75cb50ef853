import { useQuery } from "../connection/use-query.ts";
import { Exact } from "../text/exact.tsx";
import { Callout } from "../ui/callout.tsx";

const LISTED = 5;

/** Warns that a passed check may prove less than it did. */
export function CheckEdits({ chat }: { chat: string }) {
  const edits = useQuery("check/edits", { chat }).value ?? [];
  if (!edits.length) return null;
  return (
    <div className="border-b border-line p-2">
      <Callout tone="warn">
        <p className="font-medium">What the check runs has changed</p>
        {edits.slice(0, LISTED).map((edit) => (
          <p key={edit} className="wrap-anywhere">
            <Exact text={edit} />
          </p>
        ))}
        {edits.length > LISTED && <p>and {edits.length - LISTED} more</p>}
      </Callout>
    </div>
  );
}
