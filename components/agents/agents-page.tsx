"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { Agent, CreatedKey } from "@/lib/contract/access";
import { AgentCard } from "./agent-card";
import { NewAgentDialog } from "./new-agent-dialog";
import { agentsQuery } from "./queries";
import { SetupDialog } from "./setup-dialog";

interface Setup {
  agentId: string;
  newKey?: CreatedKey;
}

export function AgentsPage(): ReactNode {
  const agents = useQuery(agentsQuery);
  const [isAdding, setAdding] = useState(false);
  const [setup, setSetup] = useState<Setup>();
  const agentInSetup = agents.data?.find(({ id }) => id === setup?.agentId);

  function showNewKey(newKey: CreatedKey): void {
    setAdding(false);
    setSetup({ agentId: newKey.owner.id, newKey });
  }
  return (
    <>
      <PageHeader
        title="Agents"
        actions={
          <Button variant="primary" size="sm" onClick={() => setAdding(true)}>
            <Plus /> New agent
          </Button>
        }
      />
      <Loaded query={agents}>
        {(items) =>
          items.length > 0 ? (
            <Projects agents={items} onSetUp={setSetup} />
          ) : (
            <EmptyState
              icon={Bot}
              title="No agents yet"
              description="Connect a coding agent with one command, or call Sayso from a script, a framework or MCP."
            >
              <Button onClick={() => setAdding(true)}>Connect an agent</Button>
            </EmptyState>
          )
        }
      </Loaded>
      {isAdding && <NewAgentDialog onCreated={showNewKey} onClose={() => setAdding(false)} />}
      {agentInSetup && <SetupDialog agent={agentInSetup} newKey={setup?.newKey} onClose={() => setSetup(undefined)} />}
    </>
  );
}

function Projects({ agents, onSetUp }: { agents: Agent[]; onSetUp: (setup: Setup) => void }): ReactNode {
  const projects = [...new Set(agents.map(({ project }) => project))];
  return (
    <PageBody>
      {projects.map((project) => (
        <Section key={project} title={`Project: ${project}`}>
          {agents
            .filter((agent) => agent.project === project)
            .map((agent) => (
              <AgentCard key={agent.id} agent={agent} onSetUp={(newKey) => onSetUp({ agentId: agent.id, newKey })} />
            ))}
        </Section>
      ))}
    </PageBody>
  );
}
