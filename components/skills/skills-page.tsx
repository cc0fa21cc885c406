"use client";

import { useQuery } from "@tanstack/react-query";
import { Plus, Puzzle } from "lucide-react";
import type { ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { useLiveRefresh } from "@/components/api/use-live-refresh";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { PageHeader } from "@/components/ui/page";
import { SplitView, useIsWide } from "@/components/ui/split-view";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Skill } from "@/lib/contract/skill";
import { keyOfNewDraft, PlaygroundTab } from "./playground-tab";
import { skillsQuery } from "./queries";
import { SkillDetail } from "./skill-detail";
import { SkillList } from "./skill-list";
import { keyOfSkill } from "./skill-words";

const TABS = [
  { value: "", label: "Registered" },
  { value: "playground", label: "Playground" },
];

function Registry({ skills, selectedKey }: { skills: Skill[]; selectedKey: string }): ReactNode {
  const isWide = useIsWide();
  const selected = skills.find((skill) => keyOfSkill(skill) === selectedKey);
  const others = skills.filter((skill) => skill !== selected && skill.name === selected?.name);
  const detail = selected ? (
    <SkillDetail key={selectedKey} skill={selected} others={others} />
  ) : (
    isWide && <EmptyState icon={Puzzle} title="Pick a skill" description="See what it asks, and how it has changed." />
  );
  return (
    <SplitView detail={detail}>
      {selectedKey && !selected && (
        <Notice className="m-2 mb-0">There is no skill {selectedKey} that you can see.</Notice>
      )}
      <SkillList skills={skills} selected={selected} />
    </SplitView>
  );
}

export function SkillsPage(): ReactNode {
  const skills = useQuery(skillsQuery);
  const isAdmin = useMe().role === "admin";
  const [{ tab, skill }, setUrl] = useUrlState(["tab", "skill", "from", "q", "project"]);
  const isPlayground = tab === "playground";
  useLiveRefresh(skillsQuery.queryKey, ({ type }) => type.startsWith("skill."));

  const showRegistered = ([first]: Skill[]): void =>
    setUrl({ tab: "", q: "", project: "", skill: first && keyOfSkill(first) });
  const add = isAdmin && (
    <Button variant="primary" onClick={() => setUrl({ tab: "playground", from: keyOfNewDraft() })}>
      <Plus /> Add
    </Button>
  );
  function content(items: Skill[]): ReactNode {
    if (isPlayground) return <PlaygroundTab onRegistered={showRegistered} />;
    if (items.length > 0) return <Registry skills={items} selectedKey={skill} />;
    return (
      <EmptyState
        icon={Puzzle}
        title="No skills yet"
        description="A skill is a tool's JSON Schema. Sayso turns it into the fewest questions and hands back typed parameters."
      >
        <Button onClick={() => setUrl({ tab: "playground" })}>Try one in the playground</Button>
        {add}
      </EmptyState>
    );
  }
  return (
    <>
      <PageHeader
        title="Skills"
        actions={
          <>
            {!isPlayground && Boolean(skills.data?.length) && add}
            <Tabs
              label="View"
              tabs={TABS}
              value={isPlayground ? tab : ""}
              onChange={(value) => setUrl({ tab: value })}
            />
          </>
        }
      />
      <Loaded query={skills}>{content}</Loaded>
    </>
  );
}
