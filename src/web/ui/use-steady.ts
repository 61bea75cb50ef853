import { useEffect, useState } from "react";

/** This is long enough that a tap meant for what was there before does nothing. */
const STEADY_MS = 500;

/** Tells whether `value` has been the same for long enough to be acted on deliberately. */
export function useSteady(value: string): boolean {
  const [steady, setSteady] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSteady(value), STEADY_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return steady === value;
}
