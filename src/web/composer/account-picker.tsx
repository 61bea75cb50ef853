import { CircleUser } from "lucide-react";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { Picker } from "../ui/picker.tsx";
import type { useAction } from "../ui/use-action.ts";

type Props = {
  agent: string;
  /** This is a folder of the project. */
  path: string | undefined;
  account: string;
  action: ReturnType<typeof useAction>;
  onPick(account: string): void;
};

export default function AccountPicker({ agent, path, account, action, onPick }: Props) {
  const client = useClient();
  const { names = [], preferred } = useQuery("account/list", { agent, path }).value ?? {};
  const options = names.map((name) => ({
    value: name,
    name,
    line: name === preferred ? "For new chats in this project" : undefined,
  }));
  const prefer = (path: string) => ({
    name: `Use ${account} for new chats in this project`,
    run: () => action.run(() => client.call("account/prefer", { agent, path, account })),
  });
  return (
    <Picker
      label="Account"
      icon={<CircleUser className="size-3.5 shrink-0" />}
      face={<span className="truncate font-normal">Account: {account}</span>}
      className="-my-1 max-w-full self-start text-muted hover:bg-wash"
      value={account}
      fallback={account}
      options={useMay("person") ? options : []}
      actions={path && account !== preferred ? [prefer(path)] : undefined}
      onPick={onPick}
    />
  );
}
