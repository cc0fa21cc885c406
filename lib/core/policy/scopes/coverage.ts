// Which scopes could cover a finding, and which of those in force does.
import type { RecordedFinding } from "@/lib/contract/events/judging";
import type { DecisionRequest } from "@/lib/contract/request";
import { hasEffect, isRoutine } from "@/lib/core/actions/effects";
import { hasCode, partOf } from "@/lib/core/actions/parts";
import { locate } from "@/lib/core/actions/paths";
import { CURRENT_BRANCH, OWN_REMOTE, SAYSO_ITSELF } from "@/lib/core/actions/scoping/destinations";
import { pathOutside } from "@/lib/core/actions/scoping/folders";
import { isStorable, kindOf, scopeKeysOf, subjectOf } from "@/lib/core/actions/scoping/keys";
import type { Part, Reading } from "@/lib/core/actions/types";
import { mayChangeScript } from "@/lib/core/policy/script-grants";
import type { Grant } from "@/lib/core/policy/types";
import { isFragile, lapses, spellingsOf } from "./lapses";
import { USUAL_DEFAULT } from "@/lib/core/actions/facts/pushes";
import { found } from "@/lib/core/actions/findings";

export interface Asked {
  request: DecisionRequest;
  reading: Reading;
}

const KEEPS_THE_BRANCH = /^git (?:add|commit|push|fetch)(?: |$)/;
const MOST_FRAGILE_KEYS = 50;

const lapseChecks = new WeakMap<Asked, (key: string) => boolean>();

/** Whether these mean the same in every run, and so may be remembered beyond one. */
export function isLasting(key: string): boolean {
  return /^(?:program|tool|skill|digest)$/.test(kindOf(key));
}

/** The branch that the client saw is the one that is pushed only if the line stays where it is, and on it. */
function currentBranch({ request, reading }: Asked, folder: string): string | undefined {
  const mayLeaveIt = (part: Part): boolean =>
    hasEffect(part.findings, "unknown") ||
    (part.findings.some(({ effect }) => effect !== "read") &&
      spellingsOf(part).some((line) => /^(?:git|gh|glab|gt|jj) /.test(line)) &&
      !spellingsOf(part).some((line) => KEEPS_THE_BRANCH.test(line)));
  const staysPut = locate(request.action?.cwd, []).folder === folder && !reading.parts.some(mayLeaveIt);
  const branch = staysPut ? reading.checkout?.branch : undefined;
  return branch !== undefined && branch !== CURRENT_BRANCH && /^\w[\w./-]*$/.test(branch) ? branch : undefined;
}

function pushKey(asked: Asked, place: string): string | undefined {
  const [named = "", remote = OWN_REMOTE, ...rest] = subjectOf(place).split(" ");
  // The client has given the address itself.
  if (rest.length === 0) return place;
  const folder = rest.join(" ");
  const branch = named === CURRENT_BRANCH ? currentBranch(asked, folder) : named;
  if (branch === undefined || USUAL_DEFAULT.test(branch)) return undefined;
  return `push ${branch} ${remote} ${folder} ${asked.reading.checkout?.repo ?? ""}`.trimEnd();
}

function placeKey(asked: Asked, { place }: RecordedFinding): string | undefined {
  if (place === undefined || place === SAYSO_ITSELF) return undefined;
  if (kindOf(place) === "push") return pushKey(asked, place);
  const followsRemote = kindOf(place) === "comments" && place.split(" ")[2]?.startsWith("/");
  return followsRemote ? `${place} ${asked.reading.checkout?.repo ?? ""}`.trimEnd() : place;
}

function candidates(asked: Asked, part: Part, finding: RecordedFinding): string[] {
  const { request } = asked;
  if (finding.place !== undefined) {
    const key = placeKey(asked, finding);
    const isOwnEffect = finding.effect === "external" || pathOutside(finding) !== undefined;
    return key !== undefined && isOwnEffect && finding.details?.machine === undefined ? [key] : [];
  }
  if (finding.effect !== "unknown") return [];
  const isSkill = hasCode(finding, "undescribed") && request.skill !== undefined && !request.action;
  return isSkill ? [`skill ${request.skill}`] : scopeKeysOf(part);
}

/** Each key takes a pass over the whole line. So it is checked once, and a line with very many is taken to end them all. */
function lapseCheckOf(asked: Asked): (key: string) => boolean {
  const named = asked.reading.parts.flatMap((part) => [
    ...scopeKeysOf(part),
    ...part.findings.flatMap(({ place }) => place ?? []),
  ]);
  if (new Set(named.filter(isFragile)).size > MOST_FRAGILE_KEYS) return isFragile;
  const checked = new Map<string, boolean>();
  return (key) => {
    const hasLapsed = checked.get(key) ?? lapses(key, asked);
    checked.set(key, hasLapsed);
    return hasLapsed;
  };
}

/** The keys of which any one would cover the finding. The first is the one to offer. */
export function keysFor(asked: Asked, part: Part, finding: RecordedFinding): string[] {
  if (asked.reading.fromModel || part.unread || part.opensShell || isRoutine(finding.effect)) return [];
  const isEnded = lapseChecks.get(asked) ?? lapseCheckOf(asked);
  lapseChecks.set(asked, isEnded);
  // A line that would end a scope must not be let through by it either.
  return candidates(asked, part, finding).filter((key) => isStorable(key) && !isEnded(key));
}

export function allKeysOf(asked: Asked): string[] {
  return [...new Set(asked.reading.parts.flatMap((part) => part.findings.flatMap((one) => keysFor(asked, part, one))))];
}

/** A grant of format 1 or 2 has no scope. It covers a runner with any target, and a script by its path. */
function coversWithoutScope({ key, scope }: Grant, { request, reading }: Asked, part: Part): boolean {
  if (scope !== undefined || key !== part.grantKey || reading.fromModel || part.scopeKeys?.length === 0) return false;
  return !mayChangeScript(key, request.action, reading);
}

export function grantFor(grants: Grant[], asked: Asked, part: Part, finding: RecordedFinding): Grant | undefined {
  if (grants.length === 0) return undefined;
  const keys = keysFor(asked, part, finding);
  const isUnknown = finding.effect === "unknown" && finding.place === undefined;
  return grants.find((grant) =>
    grant.scope === undefined ? isUnknown && coversWithoutScope(grant, asked, part) : keys.includes(grant.key),
  );
}

/** Those that had any bearing. A folder's has one even where it covers nothing, since the action was read with it. */
export function grantsConsulted(grants: Grant[], asked: Asked): Grant[] {
  if (grants.length === 0) return [];
  const parts = asked.reading.parts.length > 0 ? asked.reading.parts : [partOf(found("undescribed"))];
  const risks = parts.flatMap((part) =>
    part.findings.flatMap((finding) => (isRoutine(finding.effect) ? [] : [{ part, finding }])),
  );
  if (risks.length === 0) return [];
  const used = new Set(risks.map(({ part, finding }) => grantFor(grants, asked, part, finding)));
  const outside = risks.flatMap(({ finding }) => pathOutside(finding)?.toLowerCase() ?? []);
  const holdsAny = (key: string): boolean =>
    kindOf(key) === "folder" && outside.some((path) => `${path}/`.startsWith(`${subjectOf(key).toLowerCase()}/`));
  return grants.filter((grant) => used.has(grant) || holdsAny(grant.key));
}
