import { Button } from "./button.tsx";
import { Callout } from "./callout.tsx";
import { Hint } from "./hint.tsx";
import type { Action } from "./use-action.ts";

export function ActionError({ action }: { action: Action }) {
  if (!action.error) return null;
  return (
    <Callout
      tone="danger"
      actions={
        <Button look="quiet" onClick={action.dismiss}>
          Dismiss
        </Button>
      }
    >
      <p className="max-h-[30dvh] overflow-y-auto whitespace-pre-wrap">
        <Hint text={action.error} />
      </p>
    </Callout>
  );
}
