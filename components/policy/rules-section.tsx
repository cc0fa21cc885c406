import { Pencil, Plus, Trash2 } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page";
import { NoRows, Rows } from "@/components/ui/rows";
import type { Rule } from "@/lib/contract/policy";
import { EFFECT_LABELS, OPERATOR_LABELS, THEN_LOOKS } from "./labels";
import { RuleDialog } from "./rule-dialog";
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

function termsOf({ waives = [], maxPerDay, approvals = 1, approvers, message }: Rule): string {
  return [
    waives.length > 0 && `Even if it ${waives.map((effect) => EFFECT_LABELS[effect]).join(" or ")}.`,
    maxPerDay && `Up to ${maxPerDay} a day.`,
    approvals > 1 && `Needs ${approvals} different people.`,
    approvers && `Only ${approvers.join(", ")}.`,
    message && `“${message}”`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function RulesSection({ rules, onChange }: { rules: Rule[]; onChange: (rules: Rule[]) => void }): ReactNode {
  const [editing, setEditing] = useState<{ rule?: Rule }>();
  const sorted = rules.toSorted((a, b) => STRICTEST_FIRST.indexOf(a.then) - STRICTEST_FIRST.indexOf(b.then));

  function keep(rule: Rule): void {
    const index = rules.findIndex(({ id }) => id === editing?.rule?.id);
    onChange(index < 0 ? [...rules, rule] : rules.with(index, rule));
    setEditing(undefined);
  }

  return (
    <Section
      title="Rules"
      description="When several match, the strictest wins."
      actions={
        <Button size="sm" onClick={() => setEditing({})}>
          <Plus /> New rule
        </Button>
      }
    >
      {rules.length === 0 ? (
        <NoRows>
          No rules yet. Reads, tests and edits in the project go through, and everything else is asked about.
        </NoRows>
      ) : (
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
              </div>
              <Button variant="ghost" size="icon" aria-label={`Edit ${rule.id}`} onClick={() => setEditing({ rule })}>
                <Pencil />
              </Button>
              <Button
                variant="ghost"
                size="icon"
                aria-label={`Remove ${rule.id}`}
                onClick={() => onChange(rules.filter((other) => other !== rule))}
              >
                <Trash2 />
              </Button>
            </li>
          ))}
        </Rows>
      )}
      {editing && (
        <RuleDialog
          rule={editing.rule}
          takenIds={rules.map(({ id }) => id).filter((id) => id !== editing.rule?.id)}
          onDone={keep}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}
