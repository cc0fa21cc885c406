import { useQuery } from "@tanstack/react-query";
import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { projectsQuery } from "@/components/api/projects";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import type { Rule, RuleWarning } from "@/lib/contract/policy";
import { appliesIn } from "@/lib/core/policy/in-force";
import { ORGANISATION, usePolicy } from "./queries";
import { RuleDialog } from "./rule-dialog";
import { RuleList, type RuleListProps } from "./rule-list";

/** The organisation's rules that apply in a project. */
function useInherited(project: string): { rules: Rule[]; warnings?: RuleWarning[] } {
  const names = useQuery(projectsQuery).data?.find(({ name }) => name === project) ?? { name: project };
  const { rules: all = [], warnings } = usePolicy(ORGANISATION).data ?? {};
  return { rules: all.filter((rule) => appliesIn(rule, names)), warnings };
}

/** Draws nothing if there are none. */
export function InheritedRules({ project }: { project: string }): ReactNode {
  const { rules, warnings } = useInherited(project);
  if (rules.length === 0) return null;
  return (
    <Section
      title="From the organisation"
      description="These apply here too, and no rule of this project can loosen them."
      actions={
        <Link href={`/policy?project=${ORGANISATION}`} className={buttonClass({ size: "sm" })}>
          Open
        </Link>
      }
    >
      <RuleList rules={rules} warnings={warnings?.filter((warning) => warning.project === null)} />
    </Section>
  );
}

interface RulesSectionProps extends Pick<RuleListProps, "rules" | "warnings"> {
  project: string;
  onChange: (rules: Rule[]) => void;
}

export function RulesSection({ rules, warnings, project, onChange }: RulesSectionProps): ReactNode {
  const isOrganisation = project === ORGANISATION;
  const inherits = useInherited(project).rules.length > 0;
  const [editing, setEditing] = useState<{ rule?: Rule }>();

  function keep(rule: Rule): void {
    const index = rules.findIndex(({ id }) => id === editing?.rule?.id);
    onChange(index < 0 ? [...rules, rule] : rules.with(index, rule));
    setEditing(undefined);
  }

  return (
    <Section
      title="Rules"
      description={
        isOrganisation
          ? "These apply in every project, beside its own. The strictest that matches wins."
          : "When several match, the strictest wins."
      }
      actions={
        <Button size="sm" onClick={() => setEditing({})}>
          <Plus /> New rule
        </Button>
      }
    >
      <RuleList
        rules={rules}
        warnings={warnings}
        empty={
          isOrganisation
            ? "No rules yet. Each project goes by its own."
            : inherits
              ? "No rules of its own yet."
              : "No rules yet. Reads, tests and edits in the project go through, and everything else is asked about."
        }
        controlsOf={(rule) => (
          <>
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
          </>
        )}
      />
      {editing && (
        <RuleDialog
          rule={editing.rule}
          isOrganisation={isOrganisation}
          takenIds={rules.map(({ id }) => id).filter((id) => id !== editing.rule?.id)}
          onDone={keep}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  );
}
