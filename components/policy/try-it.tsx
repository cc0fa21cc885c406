import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { projectsQuery } from "@/components/api/projects";
import { AgentText } from "@/components/decision/agent-text";
import { Input, Select, Textarea } from "@/components/ui/input";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { parseObject } from "@/components/ui/parse-object";
import { Tabs } from "@/components/ui/tabs";
import { useAfterPause } from "@/components/ui/use-after-pause";
import type { Action } from "@/lib/contract/request";
import { type AnyPolicy, ORGANISATION, useTrial } from "./queries";
import { TreatmentBadge } from "./treatment-badge";

const KINDS = [
  { value: "shell", label: "Command", example: "npm test && git push" },
  { value: "sql", label: "SQL", example: "DELETE FROM orders" },
  { value: "tool", label: "Tool call", example: '{"cents": 2000, "currency": "usd"}' },
] as const;

interface Attempt {
  kind: (typeof KINDS)[number]["value"];
  text: string;
  tool: string;
}

/** The action to judge, or else what is still needed. */
function actionOf({ kind, text, tool }: Attempt): Action | string {
  if (kind !== "tool") {
    if (text.trim() === "") return "Type something to see what would happen. It is never run.";
    return { tool: kind, input: { [kind === "sql" ? "query" : "command"]: text } };
  }
  if (tool.trim() === "") return "Name a tool to see what would happen. It is never called.";
  const input = parseObject(text).value;
  return input ? { tool, input } : "Write the arguments as a JSON object.";
}

export function TryIt({ project, policy }: { project: string; policy: AnyPolicy }): ReactNode {
  const [attempt, setAttempt] = useState<Attempt>({ kind: "shell", text: "", tool: "" });
  const [agent, setAgent] = useState("");
  const [chosen, setChosen] = useState<string>();
  const projects = useQuery(projectsQuery).data ?? [];
  const sentIn = project === ORGANISATION ? (chosen ?? projects[0]?.name) : project;
  const agents = projects.find(({ name }) => name === sentIn)?.agents ?? [];
  const action = actionOf(useAfterPause(attempt));
  const trial = useTrial(
    project,
    typeof action === "string"
      ? undefined
      : { policy, project: sentIn, request: { action }, agent: agent || undefined },
  );
  const { rule, organisation } = trial.data ?? {};
  const isOwnRule = project !== ORGANISATION && policy.rules.some(({ id }) => id === rule);

  return (
    <Section
      title="Try it"
      description="Uses the policy as you see it here, saved or not."
      className="lg:sticky lg:top-8"
    >
      <div className="space-y-2 rounded-lg border p-3">
        <Tabs
          label="Kind of action"
          className="flex"
          tabs={KINDS}
          value={attempt.kind}
          onChange={(kind) => setAttempt({ ...attempt, kind, text: "" })}
        />
        {attempt.kind === "tool" && (
          <Input
            aria-label="Tool name"
            placeholder="refund"
            autoCapitalize="none"
            className="font-mono"
            value={attempt.tool}
            onChange={(event) => setAttempt({ ...attempt, tool: event.target.value })}
          />
        )}
        <Textarea
          aria-label={attempt.kind === "tool" ? "Arguments" : "Action to try"}
          placeholder={KINDS.find(({ value }) => value === attempt.kind)?.example}
          autoCapitalize="none"
          spellCheck={false}
          className="font-mono"
          value={attempt.text}
          onChange={(event) => setAttempt({ ...attempt, text: event.target.value })}
        />
        {project === ORGANISATION && projects.length > 1 && (
          <Select
            aria-label="Sent in"
            value={sentIn}
            onChange={(event) => {
              setChosen(event.target.value);
              setAgent("");
            }}
          >
            {projects.map(({ name }) => (
              <option key={name} value={name}>
                In {name}
              </option>
            ))}
          </Select>
        )}
        {agents.length > 0 && (
          <Select aria-label="Sent by" value={agent} onChange={(event) => setAgent(event.target.value)}>
            <option value="">From any agent</option>
            {agents.map((name) => (
              <option key={name} value={name}>
                From {name}
              </option>
            ))}
          </Select>
        )}
        <div role="status" aria-label="What would happen" className="min-h-16 space-y-1.5 pt-1 wrap-anywhere">
          {typeof action === "string" ? (
            <p className="text-faint">{action}</p>
          ) : trial.error ? (
            <ErrorNotice error={trial.error} />
          ) : (
            trial.data && (
              <>
                <p className="flex flex-wrap items-center gap-2 text-xs text-muted">
                  <TreatmentBadge treatment={trial.data} />
                  {organisation ? `because of the organisation’s ${rule}` : isOwnRule && `because of ${rule}`}
                </p>
                <p>
                  <AgentText>{trial.data.message}</AgentText>
                </p>
                {trial.data.shortfalls?.map((shortfall) => (
                  <p key={shortfall} className="text-xs text-muted">
                    <AgentText>{shortfall}</AgentText>
                  </p>
                ))}
              </>
            )
          )}
        </div>
      </div>
    </Section>
  );
}
