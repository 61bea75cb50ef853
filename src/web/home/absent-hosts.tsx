import { useHosts } from "../connection/context.ts";
import { Link, SETTINGS_PATH } from "../shell/route.tsx";
import { Callout } from "../ui/callout.tsx";
import { Hint } from "../ui/hint.tsx";

/** Says whose requests can't be seen now, and why. */
export function AbsentHosts({ status, className }: { status: "offline" | "refused"; className: string }) {
  const hosts = useHosts();
  const absent = hosts.filter((host) => host.status === status);
  if (!absent.length) return null;
  const settings = (
    <Link href={SETTINGS_PATH} className="px-2 py-2 font-medium text-accent hover:underline">
      Hosts
    </Link>
  );
  return (
    <div className={`space-y-2 ${className}`}>
      {absent.map(({ link, name, reason }) => (
        <Callout key={link.key} tone="warn" actions={status === "refused" && settings}>
          <p>
            <span className="font-medium">
              {name} {status === "offline" ? "is offline." : "refuses this device."}
            </span>{" "}
            <span className="text-muted">
              <Hint text={reason} />
            </span>
          </p>
        </Callout>
      ))}
    </div>
  );
}
