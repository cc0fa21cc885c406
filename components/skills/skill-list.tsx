import { useSearchParams } from "next/navigation";
import { useEffect, useRef, type ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Badge } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import { Link } from "@/components/ui/link";
import { UrlSearchInput } from "@/components/ui/url-search-input";
import { named, UrlSelect } from "@/components/ui/url-select";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Skill } from "@/lib/contract/skill";
import { keyOfSkill, parametersOf, describeAudience } from "./skill-words";

const BY_NAME = new Intl.Collator("en", { numeric: true });

/** Gives this page's address with another skill selected, or with none. */
export function useSkillHref(): (skill?: Skill) => string {
  const params = useSearchParams();
  return (skill) => {
    const next = new URLSearchParams(params);
    if (skill) next.set("skill", keyOfSkill(skill));
    else next.delete("skill");
    return `/skills?${next}`;
  };
}

export function StandingBadge({ skill }: { skill: Skill }): ReactNode {
  if (skill.retired) return <Badge>Retired</Badge>;
  return skill.shadowed && <Badge tone="warning">Shadowed</Badge>;
}

function matches(skill: Skill, search: string): boolean {
  const { name, description, registeredBy, effects = [], retired, shadowed } = skill;
  const standing = [retired && "retired", shadowed && "shadowed"];
  const text = [name, description, registeredBy, ...effects, ...standing, ...Object.keys(parametersOf(skill))];
  const searched = text.join(" ").toLowerCase();
  return search.split(/\s+/).every((word) => searched.includes(word.toLowerCase()));
}

export function SkillList({ skills, selected }: { skills: Skill[]; selected?: Skill }): ReactNode {
  const [{ q, project }] = useUrlState(["q", "project"]);
  const hrefOf = useSkillHref();
  const list = useRef<HTMLUListElement>(null);
  const selectedKey = selected && keyOfSkill(selected);
  useEffect(() => {
    list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }, [selectedKey]);
  const projects = named(skills.flatMap((skill) => skill.project ?? []));
  const shown = skills
    .filter((skill) => matches(skill, q) && (!project || (skill.project ?? project) === project))
    .toSorted((a, b) => Number(Boolean(a.retired)) - Number(Boolean(b.retired)) || BY_NAME.compare(a.name, b.name));
  return (
    <>
      <div className="flex gap-2 border-b p-2">
        <UrlSearchInput label={`Search ${plural(skills.length, "skill")}`} className="flex-1" />
        {(projects.length > 1 || project) && (
          <UrlSelect name="project" label="Any project" choices={projects} className="w-32" />
        )}
      </div>
      {shown.length === 0 && <p className="p-8 text-center text-muted">No skill matches.</p>}
      <ul ref={list} aria-label="Skills" className="min-h-0 flex-1 divide-y overflow-y-auto">
        {shown.map((skill) => (
          <li key={keyOfSkill(skill)}>
            <Link
              href={hrefOf(skill)}
              aria-current={skill === selected ? "true" : undefined}
              className="block space-y-0.5 px-4 py-2.5 -outline-offset-2 hover:bg-hover aria-[current]:bg-selected"
            >
              <span className="flex items-center gap-2">
                <span className="truncate font-medium">{skill.name}</span>
                <StandingBadge skill={skill} />
                <span className="ml-auto max-w-1/2 shrink-0 truncate text-xs text-muted">
                  {describeAudience(skill)}
                </span>
              </span>
              <span className="block truncate text-xs text-muted">
                <AgentText>
                  {(skill.description || Object.keys(parametersOf(skill)).join(", ")).slice(0, 200) || "No parameters"}
                </AgentText>
              </span>
            </Link>
          </li>
        ))}
      </ul>
    </>
  );
}
