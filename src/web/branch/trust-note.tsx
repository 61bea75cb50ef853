import { Hint } from "../ui/hint.tsx";

export function TrustNote({ reason }: { reason?: string }) {
  return (
    <>
      {reason && (
        <p className="text-sm wrap-anywhere">
          <Hint text={reason} />
        </p>
      )}
      <p className="text-sm text-muted">
        Trusting the folder also lets agents load its settings, hooks and MCP servers.
      </p>
    </>
  );
}
