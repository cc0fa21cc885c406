import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Switch } from "@/components/ui/checkbox";
import { Link } from "@/components/ui/link";
import { RelativeTime } from "@/components/ui/relative-time";
import { toastError } from "@/components/ui/toast";
import type { Agent, CreatedKey } from "@/lib/contract/agents";
import { HeldBy, ManageAgent } from "./agent-dialogs";
import { useListedKeys } from "./key-expiry";
import { KeyRow } from "./key-row";
import { NewKeyButton } from "./new-key-button";
import { useSetTrust } from "./queries";

interface AgentCardProps {
  agent: Agent;
  onSetUp: (newKey?: CreatedKey) => void;
}

export function ActivityLink(filters: { project: string; agent?: string; owner?: string }): ReactNode {
  const query = new URLSearchParams(Object.entries({ view: "all", ...filters }).filter(([, value]) => value));
  return (
    <Link href={`/activity?${query}`} className={buttonClass({ variant: "ghost", size: "sm" })}>
      Activity
    </Link>
  );
}

export function AgentCard({ agent, onSetUp }: AgentCardProps): ReactNode {
  const { id, name, project, owner, trusted, lastSeenAt } = agent;
  const keys = useListedKeys(agent.keys);
  const setTrust = useSetTrust(id);
  return (
    <article aria-label={owner ? `${name} of ${owner.name}` : name} className="divide-y rounded-lg border bg-raised">
      <header className="flex flex-wrap items-center gap-x-3 gap-y-2 py-2.5 pr-2.5 pl-4">
        <div className="min-w-40 flex-1">
          <h3 className="font-medium wrap-anywhere">{name}</h3>
          <HeldBy {...agent} />
          <p className="text-xs text-faint">
            {owner && `${owner.name}’s · `}
            {lastSeenAt ? (
              <>
                Last seen <RelativeTime at={lastSeenAt} />
              </>
            ) : (
              "Not seen yet"
            )}
          </p>
        </div>
        <div className="flex flex-wrap gap-1.5">
          <ActivityLink project={project} agent={name} owner={owner?.email} />
          <Button size="sm" onClick={() => onSetUp()}>
            Set up
          </Button>
          <NewKeyButton holder={{ agent: name, project, owner: owner?.email }} onCreated={onSetUp} />
          <ManageAgent agent={agent} />
        </div>
      </header>
      {keys.length > 0 ? (
        <ul aria-label="Keys" className="py-1">
          {keys.map((key) => (
            <KeyRow key={key.id} apiKey={key} />
          ))}
        </ul>
      ) : (
        <p className="px-4 py-2.5 text-sm text-muted">Every key is revoked, so this agent cannot ask.</p>
      )}
      <div className="px-4 py-2.5">
        <Switch
          className="flex w-fit gap-2.5 text-sm"
          checked={setTrust.isPending ? setTrust.variables : trusted}
          onChange={(event) => setTrust.mutate(event.target.checked, { onError: toastError })}
        >
          <span>
            Trusted{" "}
            <span className="text-faint">
              · believe it when it says that an unknown action only reads or edits locally
            </span>
          </span>
        </Switch>
      </div>
    </article>
  );
}
