import { useMutation, useQuery } from "@tanstack/react-query";
import { CheckCheck, KeyRound, Sparkles } from "lucide-react";
import { useState, type ReactNode } from "react";
import { curlCommand } from "@/components/agents/curl-command";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { projectsQuery } from "@/components/api/projects";
import { ConnectCommand, ConnectHint } from "@/components/machines/machines";
import { Button, buttonClass } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { Input } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { PageBody } from "@/components/ui/page";
import { EmptyState, LoadingState } from "@/components/ui/states";
import { toastError } from "@/components/ui/toast";
import type { CreatedKey } from "@/lib/contract/agents";
import { createKey } from "@/lib/contract/endpoints/agents";
import { SAMPLE_AGENT, sendSamples } from "./samples";

interface KeyProps {
  newKey: CreatedKey | undefined;
  onNewKey: (key: CreatedKey) => void;
}

function Step({ number, title, children }: { number: number; title: string; children: ReactNode }): ReactNode {
  return (
    <li className="flex gap-3 p-4">
      <span className="grid size-5 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent">
        {number}
      </span>
      <div className="min-w-0 flex-1 space-y-2.5">
        <h3 className="leading-5 font-medium">{title}</h3>
        {children}
      </div>
    </li>
  );
}

function FirstSteps({ newKey, onNewKey }: KeyProps): ReactNode {
  const [agent, setAgent] = useState("my-agent");
  const makeKey = useMutation({
    mutationFn: () => api(createKey, { body: { agent } }),
    onSuccess: (key) => onNewKey(key),
  });
  const samples = useMutation({ mutationFn: sendSamples, onError: toastError });
  return (
    <div className="space-y-4">
      <ol aria-label="Connect an agent" className="divide-y rounded-xl border">
        <Step number={1} title="Make a key for your agent">
          {newKey ? (
            <>
              <CodeBlock code={newKey.key} label="key" />
              <p className="text-xs text-faint">
                Copy it now: it is shown only here. It can ask, and can never answer.
              </p>
            </>
          ) : (
            <form
              className="flex gap-2"
              onSubmit={(event) => {
                event.preventDefault();
                makeKey.mutate();
              }}
            >
              <Input
                required
                aria-label="Agent name"
                className="max-w-56"
                value={agent}
                onChange={(event) => setAgent(event.target.value)}
              />
              <Button type="submit" variant="primary" loading={makeKey.isPending}>
                <KeyRound /> Make a key
              </Button>
            </form>
          )}
          <ErrorNotice error={makeKey.error} />
        </Step>
        <Step number={2} title="Ask from a terminal. It waits until you answer here.">
          <CodeBlock code={curlCommand(window.location.origin, newKey?.key ?? "$SAYSO_KEY")} label="command" />
        </Step>
      </ol>
      <div className="flex flex-wrap items-center justify-center gap-3 text-muted">
        Or look around first:
        <Button loading={samples.isPending} onClick={() => samples.mutate()}>
          <Sparkles className="text-accent" /> Send sample decisions
        </Button>
      </div>
      <section aria-label="Connect a coding agent" className="space-y-2.5 rounded-xl border p-4">
        <h3 className="leading-5 font-medium">To connect a coding agent, run this. It needs only Node, and no key.</h3>
        <ConnectCommand />
      </section>
    </div>
  );
}

/** Until a real agent exists, it teaches an admin how to connect one. */
export function EmptyInbox({ isBesideCard, ...keyProps }: KeyProps & { isBesideCard: boolean }): ReactNode {
  const { role } = useMe();
  const canConnect = role === "admin" && !isBesideCard;
  const projects = useQuery({ ...projectsQuery, enabled: canConnect });
  const [wantsSteps, setWantsSteps] = useState(false);
  if (projects.isLoading) return <LoadingState />;

  const hasAgents = projects.data?.some(({ agents }) => agents.some((name) => name !== SAMPLE_AGENT));
  const showsSteps = canConnect && (wantsSteps || !hasAgents || keyProps.newKey !== undefined);
  const heading = {
    icon: CheckCheck,
    title: "Nothing is waiting",
    description: "When an agent needs you, it appears here at once.",
  };
  if (showsSteps) {
    return (
      <PageBody className="max-w-2xl space-y-0">
        <EmptyState {...heading} className="pt-4 pb-8 md:pt-10" />
        <FirstSteps {...keyProps} />
      </PageBody>
    );
  }
  return (
    <EmptyState {...heading}>
      <Link href="/activity" className={buttonClass()}>
        See what went through
      </Link>
      {canConnect && <Button onClick={() => setWantsSteps(true)}>Connect an agent</Button>}
      {role === "approver" && !isBesideCard && <ConnectHint />}
    </EmptyState>
  );
}
