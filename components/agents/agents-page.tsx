"use client";

import { useQuery } from "@tanstack/react-query";
import { Archive, Bot, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Button } from "@/components/ui/button";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { NoRows, Row, Rows } from "@/components/ui/rows";
import { EmptyState, Loaded } from "@/components/ui/states";
import type { Agent, CreatedKey, Kept, Project } from "@/lib/contract/agents";
import { agentNameOf } from "@/lib/core/card/words";
import { ActivityLink, AgentCard } from "./agent-card";
import { HeldBy, ManageAgent, ManageProject } from "./agent-dialogs";
import { NewAgentDialog } from "./new-agent-dialog";
import { agentsQuery, everyProjectQuery } from "./queries";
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

function Retired({ projects, agents }: { projects: Project[]; agents: Agent[] }): ReactNode {
  if (projects.length + agents.length === 0) return null;
  return (
    <Section title="Retired" description="They cannot ask. Their history stays in the record.">
      <Rows>
        {projects.map((project) => (
          <Row
            key={project.name}
            icon={<Archive />}
            title={`Project: ${project.name}`}
            detail={<HeldBy {...project} />}
          >
            <ActivityLink project={project.name} />
            <ManageProject project={project} />
          </Row>
        ))}
        {agents.map((agent) => (
          <Row
            key={agent.id}
            icon={<Bot />}
            title={`${agentNameOf({ agent: agent.name, owner: agent.owner })} in ${agent.project}`}
            detail={<HeldBy {...agent} />}
          >
            <ActivityLink project={agent.project} agent={agent.name} owner={agent.owner?.email} />
            <ManageAgent agent={agent} />
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

function Projects({ agents, onSetUp }: { agents: Agent[]; onSetUp: (setup: Setup) => void }): ReactNode {
  const projects = useQuery(everyProjectQuery);
  useLiveRefresh(["projects"], ({ type }) => type.startsWith("project."));
  const isAlone = useIsAlone() ?? true;
  const isRetired = ({ state }: Kept): boolean => state === "retired";
  // The two lists learn of a rename at different moments.
  const agentsOf = ({ name, formerNames = [] }: Project): Agent[] =>
    agents.filter(({ project }) => project === name || formerNames.includes(project));
  return (
    <Loaded query={projects}>
      {(items) => {
        const kept = items.filter((project) => !isRetired(project));
        const hasProjects = !isAlone || items.length > 1;
        return (
          <PageBody>
            {kept.map((project) => {
              const own = agentsOf(project).filter((agent) => !isRetired(agent));
              return (
                <Section
                  key={project.name}
                  title={`Project: ${project.name}`}
                  description={project.heldBy && <HeldBy {...project} />}
                  actions={(hasProjects || project.state !== "active") && <ManageProject project={project} />}
                >
                  {own.length === 0 && <NoRows>No agents.</NoRows>}
                  {own.map((agent) => (
                    <AgentCard
                      key={agent.id}
                      agent={agent}
                      onSetUp={(newKey) => onSetUp({ agentId: agent.id, newKey })}
                    />
                  ))}
                </Section>
              );
            })}
            <Retired projects={items.filter(isRetired)} agents={kept.flatMap(agentsOf).filter(isRetired)} />
          </PageBody>
        );
      }}
    </Loaded>
  );
}
