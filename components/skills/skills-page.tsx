"use client";

import { useQuery } from "@tanstack/react-query";
import { Puzzle } from "lucide-react";
import type { ReactNode } from "react";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { PageBody, PageHeader } from "@/components/ui/page";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Skill } from "@/lib/contract/skill";
import { EXAMPLES, type Starter } from "./examples";
import { Playground } from "./playground";
import { skillsQuery } from "./queries";
import { SkillList } from "./skill-list";

const TABS = [
  { value: "", label: "Registered" },
  { value: "playground", label: "Playground" },
];

function keyOfSkill({ project, name }: Skill): string {
  return project === null ? name : `${project}/${name}`;
}

function keyOfExample({ name }: Starter): string {
  return `~${name}`;
}

function PlaygroundTab({
  skills,
  from,
  onPick,
}: {
  skills: Skill[];
  from: string;
  onPick: (key: string) => void;
}): ReactNode {
  const skill = skills.find((one) => keyOfSkill(one) === from);
  const example = EXAMPLES.find((one) => keyOfExample(one) === from) ?? EXAMPLES[0];
  const key = skill ? from : keyOfExample(example);
  return (
    <PageBody width="wide" className="space-y-4 md:pt-6">
      <label className="flex items-center gap-3 text-sm font-medium">
        <span className="shrink-0">Start from</span>
        <Select className="w-80 font-normal" value={key} onChange={(event) => onPick(event.target.value)}>
          <optgroup label="Examples">
            {EXAMPLES.map((one) => (
              <option key={one.name} value={keyOfExample(one)}>
                {one.description}
              </option>
            ))}
          </optgroup>
          {skills.length > 0 && (
            <optgroup label="Registered skills">
              {skills.map((one) => (
                <option key={keyOfSkill(one)}>{keyOfSkill(one)}</option>
              ))}
            </optgroup>
          )}
        </Select>
      </label>
      <Playground key={key} starter={skill ?? { ...example, description: undefined }} />
    </PageBody>
  );
}

export function SkillsPage(): ReactNode {
  const skills = useQuery(skillsQuery);
  const [{ tab, from }, setUrl] = useUrlState(["tab", "from"]);
  const isPlayground = tab === "playground";
  useLiveRefresh(skillsQuery.queryKey, ({ type }) => type === "skill.registered");

  function content(items: Skill[]): ReactNode {
    if (isPlayground) return <PlaygroundTab skills={items} from={from} onPick={(key) => setUrl({ from: key })} />;
    if (items.length > 0) {
      return (
        <PageBody>
          <SkillList skills={items} onOpen={(skill) => setUrl({ tab: "playground", from: keyOfSkill(skill) })} />
        </PageBody>
      );
    }
    return (
      <EmptyState
        icon={Puzzle}
        title="No skills yet"
        description="A skill is a tool's JSON Schema. Sayso turns it into the fewest questions and hands back typed parameters."
      >
        <Button onClick={() => setUrl({ tab: "playground" })}>Try one in the playground</Button>
      </EmptyState>
    );
  }
  return (
    <>
      <PageHeader
        title="Skills"
        actions={
          <Tabs label="View" tabs={TABS} value={isPlayground ? tab : ""} onChange={(value) => setUrl({ tab: value })} />
        }
      />
      <Loaded query={skills}>{content}</Loaded>
    </>
  );
}
