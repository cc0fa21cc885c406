import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { agentsQuery } from "@/components/agents/queries";
import { Choices } from "@/components/settings/choices";
import type { Agent } from "@/lib/contract/agents";
import { agentNameOf } from "@/lib/core/card/words";

function useAgents(): Agent[] | undefined {
  return useQuery({ ...agentsQuery, refetchInterval: false }).data;
}

function describeAgent({ name, owner, project, state }: Agent): string {
  return `${agentNameOf({ agent: name, owner })} in ${project}${state === "retired" ? " (retired)" : ""}`;
}

/** `saved` stay on offer whatever became of them, so that saving drops none. */
export function AgentChoices({ saved }: { saved: string[] }): ReactNode {
  const offered = useAgents()?.filter(({ id, state }) => state !== "retired" || saved.includes(id));
  const choices = offered?.map((agent) => ({ value: agent.id, label: describeAgent(agent) }));
  return (
    <Choices
      legend="Agents"
      name="agents"
      choices={choices ?? saved.map((id) => ({ value: id, label: id }))}
      defaultValue={saved}
      hint={
        choices?.length === 0
          ? "There are no agents yet. Make a key for one first."
          : "It gets their own decisions and nothing else, so no checkpoints."
      }
    />
  );
}

export function ChosenAgents({ ids }: { ids: string[] }): ReactNode {
  const chosen = useAgents()?.filter(({ id }) => ids.includes(id));
  return ` · only for ${chosen?.map(describeAgent).join(", ") ?? "some agents"}`;
}
