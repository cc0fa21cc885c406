import { MIB } from "@/lib/contract/limits";
import type { ObservedKind } from "@/lib/contract/observing";
import { SUMMARY_LENGTHS } from "@/lib/contract/summary";
import { runScopeKeysOf } from "@/lib/core/decision/observe";
import type { DecisionState } from "@/lib/core/decision/state";
import { describeOffered } from "@/lib/core/policy/scopes/wording";
import { cardKindOf } from "@/lib/core/record/card-kind";
import { shorten } from "@/lib/core/shorten";
import type { App } from "@/lib/http/app";
import type { Client } from "@/lib/record/database";
import type { Pacer } from "@/lib/record/pacer";
import { sizesOf } from "@/lib/record/state-groups";
import { statesOf } from "@/lib/record/states";
import { suggestRule } from "./suggest-rule";
import type { KindTally } from "./tally";

const BYTES_OF_A_KIND = MIB;
const EXAMPLES = 3;
const REASON_LENGTH = 300;

/** The first is read whatever its size, since nothing else can name the kind. */
async function readLatest(reader: Client, { latest }: KindTally): Promise<DecisionState[]> {
  const sizes = await sizesOf(
    reader,
    latest.map(({ id }) => id),
  );
  let bytes = 0;
  const within = latest.filter(({ id }, place) => (bytes += sizes.get(id) ?? 0) <= BYTES_OF_A_KIND || place === 0);
  return (await statesOf(reader, within)).filter(({ erasure }) => !erasure);
}

function examplesOf(states: DecisionState[]): ObservedKind["examples"] {
  return states
    .filter((state, place) => states.findIndex(({ title }) => title === state.title) === place)
    .slice(0, EXAMPLES)
    .map(({ id, title }) => ({ id, title: shorten(title, SUMMARY_LENGTHS.title) }));
}

/** Rows hold no text, so a kind is described by its latest calls. Undefined if those were erased meanwhile. */
export async function describeKind(app: App, tally: KindTally, pacer: Pacer): Promise<ObservedKind | undefined> {
  const states = await readLatest(app.store.reader, tally);
  const [latest] = states;
  if (!latest) return undefined;
  const {
    kind,
    project,
    counts: { asked, afterScopes, denied },
  } = tally;
  const subject = cardKindOf(latest)?.subject;
  const keys = runScopeKeysOf(latest.assessment);
  return {
    kind,
    project,
    asked,
    afterScopes,
    denied,
    subject: subject === undefined ? null : shorten(subject, SUMMARY_LENGTHS.code),
    reason: shorten(latest.assessment.verdict.message, REASON_LENGTH),
    examples: examplesOf(states),
    scope: keys.length > 0 ? describeOffered(keys) : null,
    ...(await suggestRule(
      app,
      states.filter(({ assessment }) => assessment.stage !== null),
      pacer,
    )),
  };
}
