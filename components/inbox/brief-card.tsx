import { useQuery } from "@tanstack/react-query";
import type { ReactNode, Ref } from "react";
import { decisionQuery } from "@/components/api/decisions";
import { ActionView } from "@/components/decision/action-view";
import { AgentText } from "@/components/decision/agent-text";
import { EditNotice } from "@/components/decision/edit-notice";
import { Markdown } from "@/components/decision/markdown";
import { Notes } from "@/components/decision/notes";
import { namedProject, Places } from "@/components/decision/origin";
import { Prompt } from "@/components/decision/prompt";
import { Reasons } from "@/components/decision/reasons";
import { SettledValues } from "@/components/decision/settled-values";
import { useAgentName } from "@/components/decision/whose";
import { cn } from "@/components/ui/cn";
import type { Decision } from "@/lib/contract/decision";
import type { DecisionSummary } from "@/lib/contract/summary";
import { howItEnded } from "@/lib/core/card/words";
import { drafts, hasUnsentDialog } from "./drafts";

/**
 * A card in brief. A long action scrolls and the details fold, so that neither pushes the other cards out of view.
 * A script is drawn in full: its command says nothing, and a box that scrolls would hide the text below it.
 */
export function BriefCard({ decision, scriptEnd }: { decision: Decision; scriptEnd: Ref<HTMLDivElement> }): ReactNode {
  const agent = useAgentName(decision);
  const { title, project, action, details, text, values, stage, verdict, edited, scripts, run } = decision;
  const { note } = drafts.useRecord(decision.id);
  const question = stage?.questions[0]?.title ?? title;
  return (
    <article id={`review-${decision.id}`} className="space-y-2 py-4 last:pb-0">
      <header className="wrap-anywhere">
        <h3 className="text-base font-semibold">
          <AgentText>{title}</AgentText>
        </h3>
        <p className="text-xs text-faint">
          {agent}
          {namedProject(project) && ` in ${project}`}
          {question !== title && <AgentText>{` asks: ${question}`}</AgentText>}
        </p>
        <Places run={run} className="mt-0.5" />
      </header>
      <Reasons decision={decision} />
      <Notes notes={decision.notes} />
      <EditNotice decision={decision} />
      {action && (
        <div tabIndex={0} className={cn("rounded-lg", scripts.length === 0 && "max-h-56 overflow-y-auto")}>
          <ActionView action={action} verdict={verdict} edited={edited} scripts={scripts} pushes={decision.pushes} />
          <div ref={scriptEnd} />
        </div>
      )}
      <SettledValues values={values} />
      {text?.trim() && <Prompt task={text} agent={agent} noun="request" />}
      {run?.task && run.task !== text && <Prompt task={run.task} agent={agent} />}
      {note && <p className="wrap-anywhere text-muted">Your note goes with it: {note}</p>}
      {details && (
        <details className="space-y-2">
          <summary className="text-muted">Details</summary>
          <Markdown text={details} />
        </details>
      )}
    </article>
  );
}

/** Takes the place of a card that was settled or changed after the review began, or has an unsent draft. */
export function LeftOut({ decision: { id, title } }: { decision: DecisionSummary }): ReactNode {
  const { data } = useQuery(decisionQuery(id));
  const obstacle = hasUnsentDialog(drafts.useRecord(id))
    ? "It has an edit, a question or a denial note that you have not sent"
    : "It has changed";
  return (
    <article className="space-y-1 py-4 wrap-anywhere text-faint last:pb-0">
      <h3 className="text-base font-semibold line-through">
        <AgentText>{title}</AgentText>
      </h3>
      <p role="status">{data && !data.stage ? howItEnded(data) : obstacle}, so it is left out.</p>
    </article>
  );
}
