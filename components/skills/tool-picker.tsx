import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { AgentText } from "@/components/decision/agent-text";
import { Button } from "@/components/ui/button";
import { Checkbox } from "@/components/ui/checkbox";
import { plural } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import type { Skill } from "@/lib/contract/skill";
import { type FoundTools, skillNameFor } from "@/lib/contract/tool-definition";
import { EffectBadges } from "./effects";
import { formOfTool, type SkillForm } from "./form";
import { RegisterDialog } from "./register-dialog";

interface ToolPickerProps {
  found: FoundTools;
  onTry: (form: SkillForm) => void;
  onRegistered: (skills: Skill[]) => void;
}

/** A list of tools, to try one by one or register together. */
export function ToolPicker({ found: { tools, faults }, onTry, onRegistered }: ToolPickerProps): ReactNode {
  const isAdmin = useMe().role === "admin";
  const [ticked, setTicked] = useState<string[]>([]);
  const [isRegistering, setRegistering] = useState(false);
  const names = tools.map(({ name = "" }) => skillNameFor(name));
  const rows = tools.map((tool, at) => {
    const name = names[at] ?? "";
    return { name, definition: tool.definition, form: formOfTool(tool), needsName: !name || names.indexOf(name) < at };
  });
  const pickable = rows.filter(({ needsName }) => !needsName);
  const picked = pickable.filter(({ name }) => ticked.includes(name));
  const hasAll = picked.length === pickable.length;
  const title = `Register ${plural(picked.length, "skill")}`;
  return (
    <section aria-label="Tools" className="min-w-0 space-y-3 rounded-xl border bg-raised p-4 md:p-5">
      <header className="flex flex-wrap items-center gap-2">
        <h2 className="mr-auto text-base font-semibold">{plural(tools.length, "tool")}</h2>
        {isAdmin && (
          <>
            <Button variant="ghost" onClick={() => setTicked(hasAll ? [] : names)}>
              {hasAll ? "Select none" : "Select all"}
            </Button>
            <Button variant="primary" disabled={picked.length === 0} onClick={() => setRegistering(true)}>
              {picked.length === 0 ? "Register" : title}
            </Button>
          </>
        )}
      </header>
      {faults.length > 0 && (
        <Notice tone="warning">
          {faults.length.toLocaleString("en")} left out. <AgentText>{faults.slice(0, 5).join(" ")}</AgentText>
        </Notice>
      )}
      <ul className="-mx-1 max-h-[60dvh] divide-y overflow-y-auto px-1">
        {rows.map(({ name, form, needsName }, at) => (
          <li key={at} className="flex items-start gap-3 py-2.5">
            <div className="min-w-0 flex-1 space-y-0.5">
              <div className="flex flex-wrap items-center gap-x-2 font-medium wrap-anywhere">
                {isAdmin ? (
                  <Checkbox
                    disabled={needsName}
                    checked={!needsName && ticked.includes(name)}
                    onChange={({ target }) =>
                      setTicked(target.checked ? [...ticked, name] : ticked.filter((one) => one !== name))
                    }
                  >
                    {name || "No name"}
                  </Checkbox>
                ) : (
                  name
                )}
                <EffectBadges effects={form.effects} />
              </div>
              <p className="line-clamp-2 text-xs wrap-anywhere text-muted">
                <AgentText>
                  {needsName ? "It needs a name of its own. Try it, and give it one." : form.description}
                </AgentText>
              </p>
            </div>
            <Button size="sm" aria-label={`Try ${form.name}`} onClick={() => onTry(form)}>
              Try
            </Button>
          </li>
        ))}
      </ul>
      {isRegistering && (
        <RegisterDialog
          title={title}
          tools={picked}
          project={undefined}
          onRegistered={onRegistered}
          onClose={() => setRegistering(false)}
        />
      )}
    </section>
  );
}
