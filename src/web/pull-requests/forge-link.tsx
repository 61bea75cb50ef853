import type { ReactNode } from "react";

/** The host passes on only http and https addresses. */
export function ForgeLink({ url, children }: { url: string; children: ReactNode }) {
  return (
    <a href={url} title={url} target="_blank" rel="noopener noreferrer" className="text-accent hover:underline">
      {children}
    </a>
  );
}
