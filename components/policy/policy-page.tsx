"use client";

import { useQuery } from "@tanstack/react-query";
import { useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { projectsQuery } from "@/components/api/projects";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { createStore } from "@/components/ui/store";
import { toast } from "@/components/ui/toast";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Policy, VersionedPolicy } from "@/lib/contract/policy";
import { LinkedRule } from "./linked-rule";
import { usePolicy } from "./queries";
import { ReviewDialog } from "./review-dialog";
import { RulesSection } from "./rules-section";
import { StakesSection } from "./stakes-section";
import { TrustSection } from "./trust-section";
import { TryIt } from "./try-it";
import { GrantList } from "@/components/scopes/grant-list";

/** Each project's unsaved draft. It outlives the page, so a look at the inbox loses nothing. */
const drafts = createStore<ReadonlyMap<string, VersionedPolicy | undefined>>(new Map());

function useDraft(project: string): [VersionedPolicy | undefined, (draft?: VersionedPolicy) => void] {
  const draft = useSyncExternalStore(drafts.subscribe, drafts.get, drafts.get).get(project);
  useEffect(() => {
    if (!draft) return;
    const warn = (event: BeforeUnloadEvent): void => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [draft]);
  return [draft, (next) => drafts.set(new Map(drafts.get()).set(project, next))];
}

function PolicyEditor({ project, saved }: { project: string; saved: VersionedPolicy }): ReactNode {
  const [draft, setDraft] = useDraft(project);
  const [isReviewing, setReviewing] = useState(false);
  const policy = draft ?? saved;

  function change(changes: Partial<Policy>): void {
    const next = { ...policy, ...changes };
    setDraft(JSON.stringify(next) === JSON.stringify(saved) ? undefined : next);
  }

  function finish(): void {
    setReviewing(false);
    setDraft(undefined);
    toast("Policy saved");
  }

  return (
    <>
      <PageBody width="wide" className="grid items-start gap-8 space-y-0 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="min-w-0 space-y-8">
          <LinkedRule rules={policy.rules} onAdd={(rule) => change({ rules: [...policy.rules, rule] })} />
          <StakesSection policy={policy} onChange={change} />
          <RulesSection rules={policy.rules} onChange={(rules) => change({ rules })} />
          <TrustSection
            project={project}
            servers={policy.trustedServers}
            onChange={(trustedServers) => change({ trustedServers })}
          />
          <Section
            title="Scopes and nevers"
            description="What people have settled on cards, for a run or for the project."
          >
            <GrantList filter={{ project }} empty="Nothing yet." />
          </Section>
        </div>
        <TryIt project={project} policy={policy} />
      </PageBody>
      {draft && (
        <div className="flex shrink-0 items-center gap-2 border-t bg-raised px-4 py-2">
          <p className="flex-1 text-muted">
            {draft.version < saved.version
              ? "Someone saved a newer version. Discard your draft to see it."
              : "Not saved yet"}
          </p>
          <Button onClick={() => setDraft(undefined)}>Discard</Button>
          <Button variant="primary" onClick={() => setReviewing(true)}>
            Review and save
          </Button>
        </div>
      )}
      {draft && isReviewing && (
        <ReviewDialog project={project} draft={draft} onSaved={finish} onClose={() => setReviewing(false)} />
      )}
    </>
  );
}

export function PolicyPage(): ReactNode {
  const [url, setUrl] = useUrlState(["project"]);
  const names = useQuery(projectsQuery).data?.map(({ name }) => name) ?? [];
  const project = url.project || (names.includes("default") ? "default" : (names[0] ?? "default"));
  const policy = usePolicy(project);
  return (
    <>
      <PageHeader
        title="Policy"
        actions={
          names.length > 1 && (
            <Select
              aria-label="Project"
              className="w-44"
              value={project}
              onChange={(event) => setUrl({ project: event.target.value })}
            >
              {names.map((name) => (
                <option key={name}>{name}</option>
              ))}
            </Select>
          )
        }
      >
        {policy.data && policy.data.version > 0 && <Badge>Version {policy.data.version}</Badge>}
      </PageHeader>
      <Loaded query={policy}>{(saved) => <PolicyEditor key={project} project={project} saved={saved} />}</Loaded>
    </>
  );
}
