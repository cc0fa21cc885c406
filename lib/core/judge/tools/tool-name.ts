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

const JOINS_VERBS = /^(?:and|or|then)$/;

/**
 * The first plain verb decides, as in `get_update_history`, unless `and` or `or` joins a change to it. Without one, a
 * word that is also a noun decides, and a change beats a read.
 */
export function readName(name: string): NameReading | undefined {
  const words = splitName(name);
  const verbs = words.flatMap((word, position) => {
    const verb = verbFor(word);
    return verb ? [{ verb, position }] : [];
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
  if (!deciding) return undefined;
  const following = words.slice(deciding.position + 1);
  return { verb: deciding.verb, nouns: following.length > 0 ? following : words.slice(0, deciding.position) };
}

/** The verb that a description opens with, as in "Deletes a page" or "This tool will delete a page". */
export function readDescription(description: string): Verb | undefined {
  const opening = description
    .slice(0, 120)
    .toLowerCase()
    .replace(/^\W*(?:(?:use )?this tool (?:to|will|can)?|tool to|permanently)?\s*/, "");
  const word = /^[a-z]+/.exec(opening)?.[0] ?? "";
  return (
    verbFor(word) ??
    verbFor(word.replace(/s$/, "")) ??
    verbFor(word.replace(/es$/, "")) ??
    verbFor(word.replace(/ies$/, "y"))
  );
}
