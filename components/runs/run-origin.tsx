import { Bot, FolderGit2, GitBranch, Laptop, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { namedProject } from "@/components/decision/origin";
import { PromptLine } from "@/components/decision/prompt";
import { useAgentName } from "@/components/decision/whose";
import type { Run } from "@/lib/contract/runs";
import { repositoryOf } from "@/lib/core/decision/summarize";

/** A run is known by its task, and by its id only for want of one. */
export function RunName({ run: { context, runId } }: { run: Run }): ReactNode {
  if (context?.task) return <PromptLine task={context.task} />;
  return (
    <bdi>
      Run <AgentText>{runId}</AgentText>
    </bdi>
  );
}

/** Where a run works, and whose it is. */
export function RunOrigin({ run }: { run: Run }): ReactNode {
  const { context, project } = run;
  const agent = useAgentName(run);
  const facts: [label: string, icon: LucideIcon, name: string | undefined][] = [
    ["Repository", FolderGit2, repositoryOf(context ?? {})],
    ["Branch", GitBranch, context?.branch],
    ["Agent", Bot, [agent, namedProject(project)].filter(Boolean).join(" · ")],
    ["Host", Laptop, context?.host],
  ];
  return (
    <p className="flex flex-wrap gap-x-3 gap-y-0.5 text-xs text-muted">
      {facts.map(
        ([label, Icon, name]) =>
          name && (
            <span key={label} className="flex max-w-full min-w-0 items-center gap-1">
              <Icon role="img" aria-label={label} aria-hidden={false} className="size-3 shrink-0" />
              <bdi className="truncate">
                <AgentText>{name}</AgentText>
              </bdi>
            </span>
          ),
      )}
    </p>
  );
}
