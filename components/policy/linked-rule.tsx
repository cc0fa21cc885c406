import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { useUrlState } from "@/components/ui/use-url-state";
import { type Rule, ruleSchema } from "@/lib/contract/policy";
import { RuleDialog } from "./rule-dialog";

function readRule(text: string): Rule | null {
  try {
    return ruleSchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

/** The rule in the address's `draft`. Anyone can write such a link, so it only fills in the form. */
export function LinkedRule({ rules, onAdd }: { rules: Rule[]; onAdd: (rule: Rule) => void }): ReactNode {
  const [{ draft }, update] = useUrlState(["draft"]);
  if (draft === "") return null;
  const rule = readRule(draft);
  if (rule === null) return <Notice tone="warning">The rule in this link is incomplete, so it was left out.</Notice>;
  const close = (): void => update({ draft: "" });
  return (
    <RuleDialog
      rule={rule}
      takenIds={rules.map(({ id }) => id)}
      onDone={(reviewed) => {
        onAdd(reviewed);
        close();
      }}
      onClose={close}
    />
  );
}
