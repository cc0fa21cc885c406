import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { useState, type ReactNode, type SubmitEvent } from "react";
import { agentsQuery, useSetTrust } from "@/components/agents/queries";
import { Button } from "@/components/ui/button";
import { Switch } from "@/components/ui/checkbox";
import { Input } from "@/components/ui/input";
import { Section } from "@/components/ui/page";
import { toast, toastError } from "@/components/ui/toast";
import type { Agent } from "@/lib/contract/agents";
import { splitList } from "./rule-form";

function AgentTrust({ agent: { id, name, trusted } }: { agent: Agent }): ReactNode {
  const setTrust = useSetTrust(id);
  const onSuccess = (): void => toast(trusted ? `${name} is no longer trusted` : `${name} is now trusted`);
  return (
    <Switch
      checked={trusted}
      disabled={setTrust.isPending}
      onChange={() => setTrust.mutate(!trusted, { onSuccess, onError: toastError })}
    >
      {name}
    </Switch>
  );
}

interface TrustSectionProps {
  project: string;
  servers: string[];
  onChange: (servers: string[]) => void;
}

export function TrustSection({ project, servers, onChange }: TrustSectionProps): ReactNode {
  const agents = useQuery({ ...agentsQuery, refetchInterval: false }).data?.filter(
    (agent) => agent.project === project,
  );
  const [name, setName] = useState("");

  function add(event: SubmitEvent): void {
    event.preventDefault();
    onChange([...new Set([...servers, ...splitList(name)])]);
    setName("");
  }

  return (
    <Section title="Trust" description="Whose word Sayso takes that something is harmless.">
      <div className="divide-y rounded-lg border">
        <div className="space-y-2.5 p-3">
          <div>
            <h3 className="font-medium">Agents</h3>
            <p className="text-xs text-muted">
              Believed about actions that Sayso doesn&apos;t know. A switch takes effect at once.
            </p>
          </div>
          <div className="flex flex-wrap gap-x-6 gap-y-2">
            {agents?.map((agent) => (
              <AgentTrust key={agent.id} agent={agent} />
            ))}
            {agents?.length === 0 && <p className="text-faint">This project has no agents yet.</p>}
          </div>
        </div>
        <div className="space-y-2.5 p-3">
          <div>
            <h3 className="font-medium">MCP servers</h3>
            <p className="text-xs text-muted">Believed when they mark a tool as read-only.</p>
          </div>
          <form onSubmit={add} className="flex flex-wrap items-center gap-2">
            {servers.map((server) => (
              <span
                key={server}
                className="inline-flex max-w-full items-center rounded-md bg-hover pl-2.5 font-mono text-xs"
              >
                <span className="truncate">{server}</span>
                <Button
                  variant="ghost"
                  size="icon"
                  aria-label={`Stop trusting ${server}`}
                  onClick={() => onChange(servers.filter((other) => other !== server))}
                >
                  <X />
                </Button>
              </span>
            ))}
            <Input
              required
              aria-label="Server name"
              placeholder="Server name"
              autoCapitalize="none"
              maxLength={200}
              className="w-40"
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
            <Button type="submit">Add</Button>
          </form>
        </div>
      </div>
    </Section>
  );
}
