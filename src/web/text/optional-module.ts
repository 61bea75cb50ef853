import { useEffect, useState } from "react";

/**
 * Makes a hook that fetches a module once it is `wanted`, and gives it from then on. Unlike `onDemand`, a failure is
 * no error: the caller goes on showing plain text.
 */
export function optionalModule<Module extends object>(load: () => Promise<Module>) {
  let loaded: Module | undefined;
  return function useModule(wanted = true): Module | undefined {
    const [module, setModule] = useState(loaded);
    useEffect(() => {
      if (!wanted || module) return;
      load().then(
        (arrived) => {
          loaded = arrived;
          setModule(arrived);
        },
        () => {},
      );
    }, [wanted, module]);
    return module;
  };
}
