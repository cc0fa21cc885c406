import type { ReactNode } from "react";
import { ActionView } from "@/components/decision/action-view";
import { AgentText } from "@/components/decision/agent-text";
import { DecisionCard } from "@/components/decision/decision-card";
import { formatDateTime, formatSeconds } from "@/components/ui/format";
import { CHANNEL_PHRASES } from "@/lib/core/decision/channel";
import type { Step } from "./steps";

function timing({ event, channel, isReply, secondsSinceAsked, secondsSinceOpened }: Step): string[] {
  const asked = event.type === "decision.created" ? [] : [`${formatSeconds(secondsSinceAsked)} after it was asked`];
  if (!isReply) return asked;
  if (event.data?.sharedFrom) return [...asked, "answered once for its whole batch"];
  // A message is not opened in Sayso.
  if (channel === "slack" || channel === "push") return asked;
  const opened =
    secondsSinceOpened === null
      ? "no record of opening the card"
      : `${formatSeconds(secondsSinceOpened)} after opening the card`;
  return [...asked, opened];
}

/** What happened at one step, above the card of that moment. */
export function StepView({ step }: { step: Step }): ReactNode {
  const { event, summary, channel, by, card, state, isReply } = step;
  const { reply, note } = event.data ?? {};
  return (
    <>
      <section aria-label="This step" aria-live="polite" className="min-h-17 space-y-1">
        <p className="text-base wrap-anywhere">
          <span className="font-semibold">
            <AgentText>{by}</AgentText>
          </span>{" "}
          <span className="text-faint">·</span> <AgentText>{summary}</AgentText>
        </p>
        <p className="text-xs text-faint">
          {[formatDateTime(event.at), channel && CHANNEL_PHRASES[channel], ...timing(step)].filter(Boolean).join(" · ")}
        </p>
        {typeof reply === "string" && (
          <p className="text-sm wrap-anywhere text-muted">
            Replied{" "}
            <code className="rounded bg-hover px-1 py-0.5 text-xs text-ink">
              <AgentText>{reply}</AgentText>
            </code>
            {typeof note === "string" && event.type !== "decision.denied" && (
              <AgentText>{` with the note: ${note}`}</AgentText>
            )}
          </p>
        )}
        {event.type === "action.edited" && state.action && (
          <div className="pt-2">
            <ActionView {...state} action={state.action} verdict={{ ...state.verdict, findings: [] }} />
          </div>
        )}
      </section>
      <figure className="overflow-hidden rounded-xl border shadow-control">
        <figcaption className="border-b bg-sunken px-4 py-1.5 text-xs text-faint md:px-5">
          {isReply
            ? `The card that ${by} answered`
            : card.erased
              ? "What remains of the card"
              : "The card at this moment"}
        </figcaption>
        <DecisionCard key={event.seq} decision={card} className="p-4 md:p-5" />
      </figure>
    </>
  );
}
