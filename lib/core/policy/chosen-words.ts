import type { Effect } from "@/lib/contract/effects";
import { ERASES } from "@/lib/core/actions/effects";
import { found, type Found } from "@/lib/core/actions/findings";
import { brief } from "@/lib/core/actions/phrases";
import { readTitle } from "@/lib/core/actions/read-title";
import { deedOf } from "@/lib/core/actions/verbs";
import { splitName, wordSet, wordsOf } from "@/lib/core/actions/word-set";

/** Only words that seldom mean anything else. `order`, `post`, `forward` and `down` are as often a harmless setting. */
const DEEDS: [words: string, effects: readonly Effect[], consequence: string][] = [
  ["destroy purge wipe erase nuke obliterate shred expunge", ERASES, "erases data"],
  [
    `delete del remove rm overwrite clobber replace discard prune reset uninstall trash drop truncate terminate teardown
     recreate revoke`,
    ["destructive"],
    "deletes or overwrites data",
  ],
  ["deploy redeploy promote rollback undeploy", ["production"], "changes a live system"],
  ["publish unpublish send broadcast announce", ["external"], "reaches other people"],
  ["replicate synchronize synchronise", ["external"], "copies content to another place"],
  ["buy pay purchase refund charge withdraw", ["money"], "spends money"],
];
const DEED_OF_WORD = new Map(
  DEEDS.flatMap(([words, effects, consequence]) => wordsOf(words).map((word) => [word, { effects, consequence }])),
);

/** After one of these, a deed that comes next is what will not happen: `no_overwrite`, "Don't delete", `skip-deploy`. */
const NEGATIONS = wordSet("no not non never dont don without skip prevent avoid disable disallow block cancel undo");
/** Any other word takes the negation for itself: `skip_confirm_delete` deletes. */
const CARRIES_A_NEGATION = wordSet("t to the a any ever auto automatically force hard");

function withoutNegated(words: string[]): string[] {
  let isNegated = false;
  return words.filter((word) => {
    const isDone = !isNegated;
    isNegated = NEGATIONS.has(word) || (isNegated && CARRIES_A_NEGATION.has(word));
    return isDone;
  });
}

function clausesOf(text: string): string[][] {
  return text.split(/[,;:.()]/).map(splitName);
}

/** The words of an option's name, but for those that it says will not happen. */
export function unnegatedWords(text: string): string[] {
  return clausesOf(text).flatMap(withoutNegated);
}

export function effectsOfWord(word: string): readonly Effect[] {
  return DEED_OF_WORD.get(word)?.effects ?? [];
}

/**
 * What the name of a chosen option admits to, such as `overwrite` or "Delete the database". It can only add a risk.
 * `sync` counts only where the option `namesAnAction`: elsewhere it is mostly the opposite of `async`.
 */
export function readChosenWords(text: string, { namesAnAction = false } = {}): Found[] {
  const ofDeeds = clausesOf(text).flatMap((words) =>
    [...new Set(withoutNegated(words))].flatMap((word) => {
      const deed = DEED_OF_WORD.get(namesAnAction && word === "sync" ? "synchronize" : word);
      if (!deed) return [];
      const verb = {
        word: /^(?:drop|truncate)$/.test(word) ? "delete" : word,
        kind: "delete",
        isAlsoNoun: false,
      } as const;
      const isForGood = deed.effects.includes("destructive") && deedOf(verb, words) === "erase";
      const wording = `"${brief(text)}" was chosen, which ${deed.consequence}.`;
      return (isForGood ? ERASES : deed.effects).flatMap((effect) => found("choice-admits", { effect, wording }));
    }),
  );
  return [...ofDeeds, ...readTitle(text.replace(/[_-]/g, " "))];
}
