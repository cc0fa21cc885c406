// The text of a script or a task file, as the client read it. It beats what the run's history holds.
import type { FileFact, Known } from "@/lib/contract/events/runs";
import type { FactAbout } from "@/lib/contract/facts";
import { MASK } from "@/lib/contract/mask";
import { keyOf, withoutCertainty } from "@/lib/core/actions/file-changes";
import { zoneOf } from "@/lib/core/actions/paths";
import { isHere, type Scope } from "@/lib/core/actions/shell/scope";
import { isPlainPath, staysClearOf } from "./places";

export interface JudgedText {
  path: string;
  text: string;
  isCertain: boolean;
  fromDisk: boolean;
}

function fileOf({ path, is, text, unsure }: FactAbout<"text">): FileFact | undefined {
  if (is === "missing" || is === "folder") return undefined;
  if (text === undefined) return { path, changed: true };
  if (text.includes(MASK)) return { path, maybe: [text], changed: true };
  return unsure ? { path, maybe: [text] } : { path, text };
}

/** Under `sudo` the file is the same, though its text decides nothing. In a container it is another. */
function isOnThisDisk(path: string, scope: Scope): boolean {
  return isPlainPath(path) && scope.host === undefined && /^(?:sudo)?$/.test(scope.prefix ?? "");
}

function readFromDisk(path: string, scope: Scope): FileFact | undefined {
  const { known } = scope.history;
  const { facts } = known;
  const key = keyOf(path);
  const unanswered = (): FileFact => withoutCertainty(known.file(key) ?? { path, changed: true });
  if (!facts || !isOnThisDisk(path, scope)) return unanswered();
  if (!/^(?:project|build|temporary)$/.test(zoneOf(path, scope.site))) {
    // It is still sealed into the approval.
    facts.ask({ about: "stamp", path });
    return unanswered();
  }
  const isAwaited = (text?: string): boolean => text !== undefined && known.expectedText(key) === text;
  const fact = facts.ask({ about: "text", path }, ({ text }) => !facts.isChanging(path) || isAwaited(text));
  if (!fact) return unanswered();
  facts.hasGivenText ||= fact.text !== undefined;
  if (fact.text === undefined && fact.is !== "missing" && fact.is !== "folder") return unanswered();
  known.noteSourcesOf(key);
  return fileOf(fact);
}

/** What is known of a file that is about to be run or loaded. Undefined if nothing is, or if it is not there. */
export function fileToRun(path: string, scope: Scope): FileFact | undefined {
  const { history } = scope;
  if (!history.known.facts) return history.fileAt(path, scope);
  return history.fileAt(path, scope, () => {
    const file = readFromDisk(path, scope);
    // The links are asked about at once, whether or not the text has come.
    const isClear = isHere(scope) && staysClearOf(path, scope);
    return isClear ? file : withoutCertainty(file ?? { path, changed: true });
  });
}

/** All that a reading was judged by, from the disk or from the run's history. */
export function textsJudgedBy({ files = [], facts = [] }: Known = {}): JudgedText[] {
  const shown = ({ path, text, maybe = [] }: FileFact): JudgedText[] => {
    const likeliest = text ?? maybe[0];
    return likeliest === undefined ? [] : [{ path, text: likeliest, isCertain: text !== undefined, fromDisk: false }];
  };
  const fromDisk = facts
    .flatMap((fact) => (fact.about === "text" && fileOf(fact)) || [])
    .flatMap(shown)
    .map((text): JudgedText => ({ ...text, fromDisk: true }));
  return [...fromDisk, ...files.filter(({ path }) => !fromDisk.some((text) => text.path === path)).flatMap(shown)];
}
