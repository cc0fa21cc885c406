import { useQuery } from "@tanstack/react-query";
import { Laptop } from "lucide-react";
import type { ReactNode } from "react";
import { KeyExpiry, useListedKeys } from "@/components/agents/key-expiry";
import { KeyUse, RevokeButton } from "@/components/agents/key-row";
import { keysQuery } from "@/components/agents/queries";
import { useMe } from "@/components/api/me";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Badge } from "@/components/ui/badge";
import { CodeBlock } from "@/components/ui/code-block";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/relative-time";
import { Row, Rows } from "@/components/ui/rows";
import type { Key } from "@/lib/contract/agents";
import { fetchingLine } from "@/lib/contract/client-file";

/** A machine connects, and uses its key, with no event that its owner hears of. */
const REFRESH_MS = 5000;

/** The same line works in POSIX shells and in PowerShell. */
export function ConnectCommand(): ReactNode {
  return <CodeBlock code={fetchingLine(window.location.origin, "connect")} label="connect line" />;
}

/** The keys of this person's own agents. Undefined until they are known. */
function useMachines(): { machines: Key[] | undefined; error: Error | null } {
  const { id } = useMe();
  const { data, error } = useQuery({ ...keysQuery, refetchInterval: REFRESH_MS });
  const own = useListedKeys(data?.filter(({ agentOwner }) => agentOwner?.id === id) ?? []);
  return { machines: data && own, error };
}

function MachineRow({ apiKey }: { apiKey: Key }): ReactNode {
  const { host, hint, owner, project, createdAt, paused } = apiKey;
  return (
    <Row
      icon={<Laptop />}
      title={host ?? `${hint}…`}
      badges={
        <>
          {paused && <Badge tone="warning">{paused === "agent" ? "Paused" : "Project paused"}</Badge>}
          <KeyExpiry apiKey={apiKey} />
        </>
      }
      detail={
        <>
          {owner.name} in {project} · connected <RelativeTime at={createdAt} /> · <KeyUse apiKey={apiKey} />
        </>
      }
    >
      <RevokeButton apiKey={apiKey} />
    </Row>
  );
}

/** Someone who runs Sayso for themselves alone sees it only once they have connected a machine this way. */
export function Machines(): ReactNode {
  const { role } = useMe();
  const { machines, error } = useMachines();
  const isAlone = useIsAlone() ?? true;
  if ((isAlone || role === "auditor") && !machines?.length) return null;
  return (
    <Section title="Machines" description="Where your own agents run. Each can ask you, and can never answer.">
      <ErrorNotice error={error} />
      {machines && machines.length > 0 && (
        <Rows>
          {machines.map((key) => (
            <MachineRow key={key.id} apiKey={key} />
          ))}
        </Rows>
      )}
      {role !== "auditor" && (
        <div className="space-y-1.5">
          <p className="text-sm text-muted">
            To connect {machines?.length ? "another" : "one"}, run this there, in any shell or PowerShell. It needs only
            Node. Then open its link, or{" "}
            <Link href="/connect" className="link">
              type its code
            </Link>
            .
          </p>
          <ConnectCommand />
        </div>
      )}
    </Section>
  );
}

/** For an approver's empty inbox, while no machine of theirs could put anything in it. */
export function ConnectHint(): ReactNode {
  const { machines } = useMachines();
  if (!machines || machines.some(({ revokedAt }) => revokedAt === null)) return null;
  return (
    <div className="mt-4 basis-full space-y-1.5 text-left">
      <p className="text-center text-sm text-muted">To connect your own coding agent, run this. It needs only Node.</p>
      <ConnectCommand />
      <p className="text-center text-xs text-faint">
        If your team is only watching for now, add <code className="whitespace-nowrap">--observe</code> at the end.
      </p>
    </div>
  );
}
