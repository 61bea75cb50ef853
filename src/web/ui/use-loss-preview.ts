import { useEffect, useState } from "react";
import { useAction } from "./use-action.ts";

/** Loads what a destructive step would do. It does not change under the person's hands: only a refusal brings a newer one. */
export function useLossPreview<Preview extends { digest: string }>(read: () => Promise<Preview>) {
  const loading = useAction();
  const [preview, setPreview] = useState<Preview>();
  const load = async () => setPreview(await read());
  useEffect(() => void loading.run(load), []);

  async function confirm(step: (digest: string) => Promise<unknown>): Promise<boolean> {
    if (!preview) return false;
    try {
      await step(preview.digest);
      return true;
    } catch (error) {
      await load().catch(() => {});
      throw error;
    }
  }

  return { preview, loading, confirm };
}
