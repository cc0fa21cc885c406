import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { RelativeTime } from "@/components/ui/relative-time";
import { isJsonObject, type Json } from "@/lib/contract/json";
import type { Skill } from "@/lib/contract/skill";
import { EffectBadges } from "./effects";

const NAMES_SHOWN = 12;

function Names({ label, of }: { label: string; of: Json | undefined }): ReactNode {
  const names = isJsonObject(of) ? Object.keys(of) : [];
  if (names.length === 0) return null;
  const rest = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : "";
  return (
    <>
      <dt className="text-faint">{label}</dt>
      <dd className="font-mono wrap-anywhere text-muted">
        <AgentText>{names.slice(0, NAMES_SHOWN).join(", ") + rest}</AgentText>
      </dd>
    </>
  );
}

function SkillCard({ skill, onOpen }: { skill: Skill; onOpen: () => void }): ReactNode {
  const { name, version, project, description, effects = [], registeredBy, registeredAt } = skill;
  return (
    <article aria-label={name} className="space-y-2 rounded-lg border bg-raised py-3 pr-2.5 pl-4">
      <header className="flex items-start gap-3">
        <div className="min-w-0 flex-1 space-y-0.5">
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <h2 className="font-medium wrap-anywhere">{name}</h2>
            <Badge>Version {version}</Badge>
            <EffectBadges effects={effects} />
          </div>
          <p className="text-xs wrap-anywhere text-faint">
            {project === null ? "Every project" : `Project ${project}`} · {registeredBy} ·{" "}
            <RelativeTime at={registeredAt} />
          </p>
        </div>
        <Button size="sm" aria-label={`Try ${name}`} onClick={onOpen}>
          <FlaskConical /> Try it
        </Button>
      </header>
      {description && (
        <p className="line-clamp-3 wrap-anywhere text-muted">
          <AgentText>{description}</AgentText>
        </p>
      )}
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-1 text-xs empty:hidden">
        <Names label="Parameters" of={skill.schema.properties} />
        <Names label="Templates" of={skill.templates} />
        <Names label="States" of={skill.states} />
      </dl>
    </article>
  );
}

export function SkillList({ skills, onOpen }: { skills: Skill[]; onOpen: (skill: Skill) => void }): ReactNode {
  return (
    <div className="space-y-3">
      {skills.map((skill) => (
        <SkillCard key={`${skill.project} ${skill.name}`} skill={skill} onOpen={() => onOpen(skill)} />
      ))}
    </div>
  );
}
