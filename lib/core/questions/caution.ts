// How much care an option calls for. It orders a menu and holds back a suggestion, and never labels or gates anything.
import { LRUCache } from "lru-cache";
import type { Effect } from "@/lib/contract/effects";
import { verbFor } from "@/lib/core/actions/verbs";
import { splitName, wordSet } from "@/lib/core/actions/word-set";
import { effectsOfWord, unnegatedWords } from "@/lib/core/policy/chosen-words";
import { readTitle } from "@/lib/core/actions/read-title";
import { wordsOfChoice } from "./admissions";
import type { Choice } from "./model";

export const MAX_NUMBERED_OPTIONS = 9;
/** A label says what it does at its start. */
const LONGEST_NAME = 200;

const LEVELS = { rehearsing: -1, sparing: 0, ordinary: 1, exposing: 2, replacing: 3, deleting: 4, erasing: 5 };

const BY_EFFECT: Record<Effect, number> = {
  read: LEVELS.sparing,
  local_edit: LEVELS.ordinary,
  unknown: LEVELS.exposing,
  external: LEVELS.exposing,
  secrets: LEVELS.exposing,
  production: LEVELS.exposing,
  money: LEVELS.exposing,
  destructive: LEVELS.deleting,
  irreversible: LEVELS.erasing,
};

const REHEARSES = /^(?:dry ?run|preview|simulate|what ?if|no ?op|read ?only)\b/;
const SPARES = wordSet("keep preserve skip draft private query check");
const REPLACES = wordSet("overwrite replace clobber recreate force");
/** The judge knows these from where an action goes, and not from a verb. */
const EXPOSES = wordSet("production prod live public");
/** These are a risk only beside a rehearsal. */
const CARRIES_OUT = wordSet("apply execute run commit real");
/** The author has numbered them, and may refer to them so. */
const SELF_NUMBERED = /^(?:option )?\(?(?:\d{1,2}|[a-z])[.):]\s/i;

function levelOfWord(word: string): number {
  if (REPLACES.has(word)) return LEVELS.replacing;
  return Math.max(
    EXPOSES.has(word) ? LEVELS.exposing : LEVELS.ordinary,
    ...effectsOfWord(word).map((effect) => BY_EFFECT[effect]),
  );
}

function readName(name: string): number {
  const words = splitName(name);
  const meant = unnegatedWords(name);
  // `dry_run_delete` deletes nothing, while `delete_preview` does.
  const isRehearsal = REHEARSES.test(words.join(" "));
  if (isRehearsal && !words.some((word) => word === "and" || word === "then")) return LEVELS.rehearsing;
  const titled = readTitle(words.join(" ")).map(({ effect }) => BY_EFFECT[effect]);
  const level = Math.max(LEVELS.ordinary, ...meant.map(levelOfWord), ...titled);
  if (level > LEVELS.ordinary) return level;
  const [first = ""] = words;
  const verb = verbFor(first);
  const onlyLooks = verb?.kind === "read" && !verb.isAlsoNoun;
  const rulesOutRisk = words.some((word) => levelOfWord(word) > LEVELS.ordinary);
  return onlyLooks || rulesOutRisk || SPARES.has(first) ? LEVELS.sparing : LEVELS.ordinary;
}

// Every menu is ordered again at each step of each decision, and the same few names keep coming back. A key is a name
// as JSON, since a slice of a long text would keep all of that text in memory.
const levels = new LRUCache<string, number>({ max: 10_000, memoMethod: (key) => readName(JSON.parse(key)) });

/** What the author declared counts alone. */
function levelOf(choice: Choice): number {
  if (choice.effects.length > 0) return Math.max(...choice.effects.map((effect) => BY_EFFECT[effect]));
  return Math.max(...wordsOfChoice(choice).map((name) => levels.memo(JSON.stringify(name.slice(0, LONGEST_NAME)))));
}

export function isRiskyChoice(choice: Choice): boolean {
  return levelOf(choice) > LEVELS.ordinary;
}

/**
 * Declared safe options lead, then the favourite unless it is a risk. The rest keep their author's order, which may be a
 * scale or a sequence, unless it puts a risky option before a safer one.
 */
export function safestFirst(choices: Choice[], favourite?: Choice): Choice[] {
  const hasRehearsal = choices.some((choice) => levelOf(choice) === LEVELS.rehearsing);
  const isSelfNumbered = choices.every(({ label }) => SELF_NUMBERED.test(label));
  const rated = choices.map((choice) => {
    const isTheRealThing = hasRehearsal && choice.effects.length === 0 && CARRIES_OUT.has(choice.label.toLowerCase());
    const level = isSelfNumbered ? LEVELS.ordinary : isTheRealThing ? LEVELS.exposing : levelOf(choice);
    return { choice, level, risk: choice.safe ? LEVELS.ordinary : Math.max(level, LEVELS.ordinary) };
  });
  const isOutOfOrder = rated.some(({ risk }, at) => risk < (rated[at - 1]?.risk ?? risk));
  // A list to search is often alphabetical, so only its risks move.
  const liftsSparing = isOutOfOrder && choices.length <= MAX_NUMBERED_OPTIONS;
  return rated
    .sort(
      (left, right) =>
        Number(right.choice.safe) - Number(left.choice.safe) ||
        left.risk - right.risk ||
        Number(right.choice === favourite) - Number(left.choice === favourite) ||
        (liftsSparing && !left.choice.safe ? left.level - right.level : 0),
    )
    .map(({ choice }) => choice);
}
