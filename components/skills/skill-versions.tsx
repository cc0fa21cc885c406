import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo, useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { useMe } from "@/components/api/me";
import { blocksOfPatch } from "@/components/decision/action-parts";
import { Diff } from "@/components/decision/diff";
import { AgentText } from "@/components/decision/agent-text";
import { Badge } from "@/components/ui/badge";
import { Button, buttonClass } from "@/components/ui/button";
import { Link } from "@/components/ui/link";
import { ErrorNotice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/relative-time";
import { ShowOlder } from "@/components/ui/show-older";
import { Loaded } from "@/components/ui/states";
import { listSkillVersions } from "@/lib/contract/endpoints/skills";
import type { Skill } from "@/lib/contract/skill";
import { keyOfVersion, skillsQuery } from "./queries";
import { RegisterDialog } from "./register-dialog";
import { definitionOf, describeNewVersion, keyOfSkill, patchBetween } from "./skill-words";

export function playgroundHref(version: Skill): string {
  return `/skills?${new URLSearchParams({ tab: "playground", from: keyOfVersion(version), skill: keyOfSkill(version) })}`;
}

function ChangedLines({ before, after }: { before: Skill; after: Skill }): ReactNode {
  const patch = useMemo(() => patchBetween(before, after), [before, after]);
  if (!patch)
    return <p className="text-xs text-muted">{patch === "" ? "No line changed." : "Too much changed to show."}</p>;
  return (
    <div className="overflow-hidden rounded-lg border bg-sunken">
      <Diff blocks={blocksOfPatch(patch)} excerpts={[]} />
    </div>
  );
}

interface VersionProps {
  version: Skill;
  previous: Skill | undefined;
  isLatest: boolean;
  onRestore?: () => void;
}

function Version({ version, previous, isLatest, onRestore }: VersionProps): ReactNode {
  const [isOpen, setOpen] = useState(isLatest);
  const label = `Version ${version.version}`;
  return (
    <li aria-label={label} className="space-y-1.5 px-3 py-2.5">
      <div className="flex min-h-7 flex-wrap items-center gap-x-2">
        <span className="font-medium">{label}</span>
        {isLatest && <Badge tone="accent">Latest</Badge>}
        <span className="text-xs wrap-anywhere text-faint">
          {version.registeredBy} · <RelativeTime at={version.registeredAt} />
        </span>
        {!isLatest && (
          <span className="ml-auto flex gap-1.5">
            <Link href={playgroundHref(version)} className={buttonClass({ size: "sm" })}>
              Try it
            </Link>
            {onRestore && (
              <Button size="sm" onClick={onRestore}>
                Restore
              </Button>
            )}
          </span>
        )}
      </div>
      {previous ? (
        <details open={isOpen} className="space-y-2" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
          <summary className="wrap-anywhere text-muted">
            <AgentText>{describeNewVersion(previous, version)}</AgentText>
          </summary>
          {isOpen && <ChangedLines before={previous} after={version} />}
        </details>
      ) : (
        <p className="text-muted">First registered.</p>
      )}
    </li>
  );
}

export function SkillVersions({ skill }: { skill: Skill }): ReactNode {
  const { name, project } = skill;
  const isAdmin = useMe().role === "admin";
  const [restored, setRestored] = useState<Skill>();
  const versions = useInfiniteQuery({
    queryKey: [...skillsQuery.queryKey, keyOfSkill(skill)],
    queryFn: ({ pageParam: cursor, signal }) =>
      api(listSkillVersions, { params: { name }, query: { project: project ?? undefined, cursor }, signal }),
    initialPageParam: "",
    getNextPageParam: ({ nextCursor }) => nextCursor,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  return (
    <Section title="Versions">
      <Loaded query={versions}>
        {(items) => (
          <ol className="divide-y rounded-lg border">
            {/* The last of a page waits for the one before it, which says what it changed. */}
            {items.slice(0, versions.hasNextPage ? -1 : undefined).map((version, at) => (
              <Version
                key={version.version}
                version={version}
                previous={items[at + 1]}
                isLatest={at === 0}
                onRestore={isAdmin ? () => setRestored(version) : undefined}
              />
            ))}
          </ol>
        )}
      </Loaded>
      {versions.isFetchNextPageError && <ErrorNotice error={versions.error} />}
      <ShowOlder pages={versions} />
      {restored && (
        <RegisterDialog
          title={`Restore version ${restored.version} of ${name}`}
          submitLabel="Restore as a new version"
          tools={[{ name, definition: definitionOf(restored) }]}
          project={project}
          onClose={() => setRestored(undefined)}
        />
      )}
    </Section>
  );
}
