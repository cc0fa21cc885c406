import { TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { NoRows, Rows } from "@/components/ui/rows";
import type { Rule, RuleWarning } from "@/lib/contract/policy";
import { describeApprovers, EFFECT_LABELS, OPERATOR_LABELS, THEN_LOOKS } from "./labels";
import { formatValue } from "./rule-form";

const STRICTEST_FIRST = ["deny", "stop", "ask", "allow"];

function Code({ children }: { children: string }): ReactNode {
  return (
    <code className="rounded bg-hover px-1 py-px font-mono text-xs text-ink">
      <AgentText>{children}</AgentText>
    </code>
  );
}

function When({ rule: { match, where = [] } }: { rule: Rule }): ReactNode {
  const { effect, ...globs } = match;
  const clauses = [
    ...Object.entries(globs).map(([key, glob]) => (
      <>
        the {key} is <Code>{glob}</Code>
      </>
    )),
    ...(effect ? [`it ${EFFECT_LABELS[effect]}`] : []),
    ...where.map(({ path, op, value }) => (
      <>
        <Code>{path}</Code> {OPERATOR_LABELS[op]} <Code>{formatValue(value)}</Code>
      </>
    )),
  ];
  if (clauses.length === 0) return "For every request.";
  return (
    <>
      {clauses.map((clause, index) => (
        <Fragment key={index}>
          {index === 0 ? "When " : " and "}
          {clause}
        </Fragment>
      ))}
      .
    </>
  );
}

function termsOf(rule: Rule): string {
  const { waives = [], maxPerDay, budget, approvals = 1, approvers, notRequester, examples, message } = rule;
  const checked = (examples?.match?.length ?? 0) + (examples?.notMatch?.length ?? 0);
  return [
    waives.length > 0 && `Even if it ${waives.map((effect) => EFFECT_LABELS[effect]).join(" or ")}.`,
    rule.asWritten && "Only as written.",
    maxPerDay && `Up to ${maxPerDay} a day.`,
    budget &&
      `Until ${budget.sum} adds up to ${budget.max.toLocaleString("en", { maximumFractionDigits: 6 })} in 24 hours${budget.per ? ` for one ${budget.per}` : ""}.`,
    approvals > 1 && `Needs ${approvals} different people.`,
    approvers && `Only ${describeApprovers(approvers)}.`,
    notRequester && "Not whoever asked.",
    rule.passkey && "Each yes needs a passkey.",
    checked > 0 && `Checked by ${plural(checked, "example")}.`,
    message && `“${message}”`,
  ]
    .filter(Boolean)
    .join(" ");
}

export interface RuleListProps {
  rules: Rule[];
  warnings?: RuleWarning[];
  empty?: string;
  controlsOf?: (rule: Rule) => ReactNode;
}

export function RuleList({ rules, warnings = [], empty = "No rules.", controlsOf }: RuleListProps): ReactNode {
  if (rules.length === 0) return <NoRows>{empty}</NoRows>;
  const sorted = rules.toSorted((a, b) => STRICTEST_FIRST.indexOf(a.then) - STRICTEST_FIRST.indexOf(b.then));
  return (
    <Rows>
      {sorted.map((rule) => (
        <li key={rule.id} className="flex items-start gap-1 py-2.5 pr-2 pl-3">
          <div className="min-w-0 flex-1 space-y-1 wrap-anywhere">
            <p className="flex items-center gap-2 font-medium">
              <Badge tone={THEN_LOOKS[rule.then].tone}>{THEN_LOOKS[rule.then].label}</Badge>
              {rule.id}
            </p>
            <p className="text-sm leading-6 text-muted">
              <When rule={rule} /> {termsOf(rule)}
            </p>
            {warnings
              .filter((warning) => warning.rule === rule.id)
              .map(({ message, isStranded }) => (
                <Notice key={message} tone={isStranded ? "warning" : "neutral"} icon={TriangleAlert}>
                  {message}
                </Notice>
              ))}
          </div>
          {controlsOf?.(rule)}
        </li>
      ))}
    </Rows>
  );
}
