import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Section } from "@/components/ui/page";
import { isJsonObject, type Json } from "@/lib/contract/json";
import { RawEvent } from "./raw-event";
import type { Step } from "./steps";

function pairs(values: Json | undefined): string {
  return isJsonObject(values)
    ? Object.entries(values)
        .map(([name, value]) => `${name} ${value}`)
        .join(", ")
    : "";
}

function factsOf({ card: { verdict, mode } }: Step, steps: Step[]): [name: string, value: string][] {
  const { kind, rule, risk, effects, findings, dimensions, confidence } = verdict;
  const request = steps[0]?.event.data?.request;
  const context = steps.findLast(({ event }) => event.data?.judgeContext)?.event.data?.judgeContext;
  return [
    ["Verdict", `${kind}, by the rule ${rule}`],
    ["Mode", mode],
    ["Risk", `${risk.score} of 100, ${risk.level}`],
    ["Effects", effects.join(", ")],
    ["Findings", findings.map(({ effect, sentence }) => `${effect}: ${sentence}`).join("\n")],
    ["Dimensions", pairs(dimensions)],
    ["Confidence", confidence ? [`${confidence.score}, ${confidence.level}`, ...confidence.reasoning].join("\n") : ""],
    ["Signals", isJsonObject(request) ? pairs(request.signals) : ""],
    ["Versions", isJsonObject(context) ? `policy ${context.policyVersion}, judge ${context.judgeVersion}` : ""],
  ];
}

/** The judge's workings and the raw event. `steps` are the decision's own, up to this one. */
export function VerboseView({ step, steps }: { step: Step; steps: Step[] }): ReactNode {
  return (
    <>
      <Section title="How it was judged">
        <dl className="divide-y rounded-lg border text-sm">
          {factsOf(step, steps).map(
            ([name, value]) =>
              value && (
                <div key={name} className="grid grid-cols-[6rem_minmax(0,1fr)] gap-3 px-3 py-2">
                  <dt className="text-muted">{name}</dt>
                  <dd className="wrap-anywhere whitespace-pre-line">
                    <AgentText>{value}</AgentText>
                  </dd>
                </div>
              ),
          )}
        </dl>
      </Section>
      <Section title={`Event ${step.event.seq}`}>
        <RawEvent event={step.event} />
      </Section>
    </>
  );
}
