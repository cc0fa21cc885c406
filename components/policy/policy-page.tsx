"use client";

import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { useMe } from "@/components/api/me";
import { currentNameOf, projectsQuery } from "@/components/api/projects";
import { GrantList } from "@/components/scopes/grant-list";
import { useLiveSettings } from "@/components/settings/queries";
import { Badge } from "@/components/ui/badge";
import { useIsAlone } from "@/components/settings/use-is-alone";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/input";
import { PageBody, PageHeader, Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { useUrlState } from "@/components/ui/use-url-state";
import type { Policy } from "@/lib/contract/policy";
import { keepDraft, useDrafts } from "./drafts";
import { LinkedRule } from "./linked-rule";
import { type AnyPolicy, ORGANISATION, usePolicy } from "./queries";
import { ReviewDialog } from "./review-dialog";
import { RuleList } from "./rule-list";
import { InheritedRules, RulesSection } from "./rules-section";
import { StakesSection } from "./stakes-section";
import { TrustSection } from "./trust-section";
import { TryIt } from "./try-it";

interface PolicyProps {
  project: string;
  saved: AnyPolicy;
}

function PolicyReader({ project, saved }: PolicyProps): ReactNode {
  const isProject = "stakes" in saved;
  return (
    <PageBody>
      {isProject && (
        <fieldset disabled className="min-w-0">
          <StakesSection policy={saved} onChange={() => undefined} />
        </fieldset>
      )}
      <Section title="Rules" description="When several match, the strictest wins. Only an admin can change them.">
        <RuleList rules={saved.rules} />
      </Section>
      {isProject && <InheritedRules project={project} />}
      {isProject && saved.trustedServers.length > 0 && (
        <Section title="Trusted MCP servers" description="Believed when they mark a tool as read-only.">
          <p className="font-mono text-xs wrap-anywhere">{saved.trustedServers.join(", ")}</p>
        </Section>
      )}
    </PageBody>
  );
}

function PolicyEditor({ project, saved: read }: PolicyProps): ReactNode {
  const { warnings } = read;
  const saved: AnyPolicy = { ...read, warnings: undefined };
  const [isReviewing, setReviewing] = useState(false);
  const draft = useDrafts().get(project);
  const policy: AnyPolicy = draft ?? saved;
  const discard = (): void => keepDraft(project, undefined);
  // A warning is about the rule as it was saved.
  const isAsSaved = (id: string): boolean =>
    new Set([policy, saved].map(({ rules }) => JSON.stringify(rules.find((rule) => rule.id === id)))).size === 1;

  function change(changes: Partial<Policy>): void {
    const next = { ...policy, ...changes };
    keepDraft(project, JSON.stringify(next) === JSON.stringify(saved) ? undefined : next);
  }

  function finish({ warnings: left }: AnyPolicy): void {
    setReviewing(false);
    discard();
    if (left?.some(({ isStranded }) => isStranded))
      toast("Saved with a rule that too few people can approve", "danger");
    else toast("Policy saved");
  }

  return (
    <>
      <PageBody width="wide" className="grid items-start gap-8 space-y-0 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="min-w-0 space-y-8">
          <LinkedRule rules={policy.rules} onAdd={(rule) => change({ rules: [...policy.rules, rule] })} />
          {"stakes" in policy && <StakesSection policy={policy} onChange={change} />}
          <RulesSection
            rules={policy.rules}
            project={project}
            warnings={warnings?.filter(
              (warning) => (warning.project ?? ORGANISATION) === project && isAsSaved(warning.rule),
            )}
            onChange={(rules) => change({ rules })}
          />
          {"stakes" in policy && (
            <>
              <InheritedRules project={project} />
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
            </>
          )}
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
          <Button onClick={discard}>Discard</Button>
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
  const projects = useQuery(projectsQuery);
  const names = projects.data?.map(({ name }) => name) ?? [];
  const project =
    currentNameOf(url.project, projects.data) || (names.includes("default") ? "default" : (names[0] ?? "default"));
  const policy = usePolicy(project);
  const hasOrganisationRules = Boolean(usePolicy(ORGANISATION).data?.rules.length);
  const hasChoice = useIsAlone() === false || names.length > 1 || hasOrganisationRules || project === ORGANISATION;
  const drafts = useDrafts();
  const View = useMe().role === "admin" ? PolicyEditor : PolicyReader;
  useLiveSettings();
  return (
    <>
      <PageHeader
        title="Policy"
        actions={
          hasChoice && (
            <Select
              aria-label="Project"
              className="w-48"
              value={project}
              onChange={(event) => setUrl({ project: event.target.value })}
            >
              {[...new Set([ORGANISATION, ...(names.length > 0 ? names : ["default"]), project])].map((name) => (
                <option key={name} value={name}>
                  {name === ORGANISATION ? "Whole organisation" : name}
                  {name !== project && drafts.has(name) && " (draft)"}
                </option>
              ))}
            </Select>
          )
        }
      >
        {policy.data && policy.data.version > 0 && <Badge>Version {policy.data.version}</Badge>}
      </PageHeader>
      <Loaded query={policy}>{(saved) => <View key={project} project={project} saved={saved} />}</Loaded>
    </>
  );
}
