import { Bot, CirclePlay, FolderGit2, GitBranch, GitCommitHorizontal, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import type { ShownOwner } from "@/lib/contract/owner";
import type { RunContext } from "@/lib/contract/run-context";
import { repositoryOf } from "@/lib/core/decision/summarize";
import { revealInvisible } from "@/lib/core/invisible";
import { AgentText } from "./agent-text";
import { useAgentName } from "./whose";

/** A team that has never named a project has only this one, and its name tells them nothing. */
export function namedProject(project: string): string | undefined {
  return project === "default" ? undefined : project;
}

interface Place {
  label: string;
  icon: LucideIcon;
  name: string;
}

function placesOf(run: RunContext | null): Place[] {
  if (!run) return [];
  return [
    { label: "Repository", icon: FolderGit2, name: repositoryOf(run) },
    { label: "Branch", icon: GitBranch, name: run.branch },
    { label: "Subagent", icon: Bot, name: run.subagent },
  ].filter((place): place is Place => Boolean(place.name));
}

interface PlaceNameProps {
  place: Place;
  shown?: string;
  className: string;
}

function PlaceName({ place, shown = place.name, className }: PlaceNameProps): ReactNode {
  const { label, icon: Icon, name } = place;
  return (
    <span title={`${label}: ${revealInvisible(name)}`} className={cn("flex min-w-0 items-center gap-1", className)}>
      <Icon role="img" aria-label={label} aria-hidden={false} className="size-3 shrink-0" />
      <bdi className="truncate">
        <AgentText>{shown}</AgentText>
      </bdi>
    </span>
  );
}

/** The caller chose the address, so the link is named by where it leads. */
function JobLink({ address = "" }: { address?: string }): ReactNode {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return null;
  return (
    <a
      href={url.href}
      title={url.href}
      target="_blank"
      rel="noreferrer"
      className="link flex max-w-full min-w-0 items-center gap-1"
    >
      <CirclePlay className="size-3 shrink-0" />
      <span className="shrink-0">Run on</span> {/* Cut at the front, since the end of a host says whose it is. */}
      <span dir="rtl" className="truncate">
        <bdi>{url.host}</bdi>
      </span>
    </a>
  );
}

/** Where a card's run works. No name takes more than a line, so that none can push the action out of view. */
export function Places({ run, className }: { run: RunContext | null; className?: string }): ReactNode {
  const places = placesOf(run);
  const { commit, jobUrl } = run ?? {};
  if (places.length === 0 && !(commit ?? jobUrl)) return null;
  return (
    <p className={cn("flex flex-wrap gap-x-3 gap-y-0.5 text-xs text-muted", className)}>
      {places.map((place) => (
        <PlaceName key={place.label} place={place} className="max-w-full" />
      ))}
      {commit && (
        <PlaceName
          place={{ label: "Commit", icon: GitCommitHorizontal, name: commit }}
          shown={/^[\da-f]{40,64}$/i.test(commit) ? commit.slice(0, 10) : commit}
          className="max-w-full"
        />
      )}
      <JobLink address={jobUrl} />
    </p>
  );
}

interface OriginProps {
  decision: { agent: string; owner: ShownOwner; project: string; run: RunContext | null };
  /** A heading above the row names the agent, which is then repeated only for want of anything else. */
  isAgentKnown?: boolean;
}

/** Whose a row is, on one line. Where that runs short, the short names stay whole and the long ones share the rest. */
export function Origin({ decision, isAgentKnown = false }: OriginProps): ReactNode {
  const { project, run } = decision;
  const agent = useAgentName(decision);
  const places = placesOf(run);
  const repository = run && repositoryOf(run)?.split("/").findLast(Boolean);
  const names = [(!isAgentKnown || places.length === 0) && agent, project !== repository && namedProject(project)];
  return (
    <span className="flex min-w-0 gap-2">
      <span className="max-w-fit flex-1 truncate empty:hidden">{names.filter(Boolean).join(" · ")}</span>
      {places.map((place) => (
        <PlaceName
          key={place.label}
          place={place}
          className="max-w-fit flex-1"
          shown={place.label === "Repository" && repository ? repository : undefined}
        />
      ))}
    </span>
  );
}
