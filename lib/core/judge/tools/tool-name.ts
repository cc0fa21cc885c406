import { type Verb, verbFor } from "@/lib/core/judge/verbs";
import { splitName } from "@/lib/core/judge/word-set";

export interface NameReading {
  verb: Verb;
  /** The words for what it acts on. */
  nouns: string[];
}

/** `mcp__github__create_issue` is the tool `create_issue` of the server `github`. */
export function splitServer(tool: string): { server?: string; name: string } {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  return name === undefined ? { name: tool.replace(/^mcp[_:]/i, "") } : { server, name };
}

/** As nouns these name something to read, but `report_bug` and "Logs time" make changes. */
const WRITES_AS_A_VERB = /^(?:report|log|watch|plan|ping|version|verify|output|help)s?$/;
const JOINS_VERBS = /^(?:and|or|then)$/;

/**
 * The first plain verb decides, as in `get_update_history`, unless `and` or `or` joins a change to it. Without one, a
 * word that is also a noun decides, and a change beats a read.
 */
export function readName(name: string): NameReading | undefined {
  // Tools made from an OpenAPI document start with their HTTP method, and POST says nothing.
  const words = splitName(name.replace(/^api[-_]post[-_]/i, ""));
  const verbs = words.flatMap((word, position) => {
    const verb = verbFor(word);
    const isDoubtful = WRITES_AS_A_VERB.test(word) && position < words.length - 1;
    return verb && !isDoubtful ? [{ verb, position }] : [];
  });
  const changes = verbs.filter(({ verb }) => verb.kind !== "read");
  const joined = changes.find(({ position }) => JOINS_VERBS.test(words[position - 1] ?? ""));
  const plain = verbs.find(({ verb }) => !verb.isAlsoNoun);
  // In `mark_all_read` and `star_list` the first word is the verb, and in `pull_request_read` the last.
  const leading = changes.find(
    ({ verb, position }) =>
      position < (plain?.position ?? 0) &&
      /^(?:mark|flag|toggle|run|trigger|purchase|refund|charge|share|sync|import|copy|archive)$/.test(verb.word) &&
      (verb.word === "mark" || plain?.position !== position + 1),
  );
  const trailing = changes.find(
    ({ verb, position }) => !verb.isAlsoNoun && position === words.length - 1 && plain?.position !== 0,
  );
  const deciding =
    plain?.verb.kind === "read" ? (joined ?? leading ?? trailing ?? plain) : (plain ?? changes[0] ?? verbs[0]);
  // `build_status` and `post_status` look alike, and only a description can tell them apart.
  const isAmbiguous =
    !plain && changes.length > 0 && /^(?:status|logs?|history|info|details|stats|summary)$/.test(words.at(-1) ?? "");
  // In `prepare_query_tuning`, `query` is only part of what an unknown verb acts on.
  const isInner =
    deciding?.verb.kind === "read" &&
    deciding.verb.isAlsoNoun &&
    !verbs.some(({ position }) => position === 0 || position === words.length - 1);
  if (!deciding || isAmbiguous || isInner) return undefined;
  const following = words.slice(deciding.position + 1);
  return { verb: deciding.verb, nouns: following.length > 0 ? following : words.slice(0, deciding.position) };
}

export interface DescriptionReading {
  /** Its first sentence. */
  opening: string;
  /** The verb that it opens with, or a change that it lists with that one: "List, create or close tabs". */
  verb?: Verb;
  mentionsChange: boolean;
}

const GIVES = /^(?:return|provide|give|obtain|look|convert|compute|extract|identif[yi]e?)s?$/;
const RUNS_A_SEARCH =
  /^(?:run|execute|perform)s? an? (?:read-only |(?:(?!sql)\w+ ){0,2}(?:search|query)\b(?!.*\bsql\b))/;

function verbIn(word: string): Verb | undefined {
  if (WRITES_AS_A_VERB.test(word)) return undefined;
  if (GIVES.test(word)) return verbFor("get");
  const stems = [word, word.replace(/s$/, ""), word.replace(/es$/, ""), word.replace(/ies$/, "y")];
  return stems.map(verbFor).find((verb) => verb !== undefined);
}

export function readDescription(description: string): DescriptionReading {
  const [opening = ""] = description
    .slice(0, 300)
    .replace(/<\/?\w+>|^[A-Z ]{8,}[^:.]{0,30}:/g, "")
    .trim()
    .split(/\.(?:\s|$)|\n/, 1);
  const text = opening
    .toLowerCase()
    .replace(/^\W*(?:(?:use )?this (?:tool )?(?:to |will |can )?|tool to |permanently )?/, "");
  if (RUNS_A_SEARCH.test(text)) return { opening, verb: verbFor("search"), mentionsChange: false };
  const isChange = (verb: Verb | undefined): boolean => verb !== undefined && verb.kind !== "read" && !verb.isAlsoNoun;
  const listed = (/^[a-z]+(?:(?:,? (?:and|or) |, |\/)[a-z]+)*/.exec(text)?.[0] ?? "").split(/\W+/).map(verbIn);
  return {
    opening,
    verb: listed.find(isChange) ?? listed[0],
    mentionsChange: splitName(text).map(verbFor).some(isChange),
  };
}
