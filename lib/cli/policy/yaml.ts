// YAML 1.2, with a refusal wherever it would quietly read something else than a person meant.
import {
  Composer,
  type CST,
  Document,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Parser,
  Scalar,
  visit,
} from "yaml";
import { messageOf } from "@/lib/sdk/errors";
import { faultAt, lineFinder, type Parsed, type Source, unlessTooDeep } from "./source";

const MOST_ALIASES = 1000;
const YES_OR_NO = /^(?:(y|yes|on)|n|no|off)$/i;
const CURLY_QUOTE = /^[“”„‘’]/;
const SWITCHES: unknown[] = ["asWritten", "notRequester", "passkey"];

/** Each error is costly to make, and a file of garbage has a million. */
function* tokensUntilError(text: string): Generator<CST.Token> {
  for (const token of new Parser().parse(text)) {
    yield token;
    if (token.type === "error") return;
  }
}

function documentOf(source: Source): Document.Parsed {
  // Its own check for repeated keys takes quadratic time, and does not name the key.
  const composer = new Composer({ schema: "core", merge: true, uniqueKeys: false, logLevel: "error" });
  const [document, second] = composer.compose(tokensUntilError(source.text));
  const [fault] = document ? [...document.errors, ...document.warnings] : composer.streamInfo().errors;
  if (fault) throw faultAt(source, fault.pos[0], `Not valid YAML: ${fault.message}`);
  if (!document) throw faultAt(source, 0, "The file is empty");
  if (second) throw faultAt(source, second.range[0], "A second document starts here");
  return document;
}

function keyOf(pair: unknown): unknown {
  return isPair(pair) && isScalar(pair.key) ? pair.key.value : undefined;
}

function startOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

function settleDoubts(source: Source, document: Document): void {
  const refuse = (node: unknown, cause: string): never => {
    throw faultAt(source, startOf(node), cause);
  };
  const anchors = new Set<string | undefined>();
  let aliases = 0;
  visit(document, {
    Alias(_key, alias, parents) {
      if (++aliases > MOST_ALIASES) refuse(alias, `A file can have up to ${MOST_ALIASES} aliases`);
      if (!anchors.has(alias.source))
        refuse(alias, `No anchor is called ${alias.source}. Put text that starts with * in quotes`);
      if (parents.some((parent) => isCollection(parent) && parent.anchor === alias.source))
        refuse(alias, "This alias is inside its own anchor");
    },
    Collection(_key, collection) {
      anchors.add(collection.anchor);
      const seen = new Set<string>();
      for (const { key, value } of isMap(collection) ? collection.items : []) {
        if (!isScalar(key)) return refuse(key, "A key must be plain text");
        const name = key.source ?? "";
        if (seen.has(name)) refuse(key, `The key "${name}" is given twice`);
        seen.add(name);
        // The API takes null for absent, so a half-written `command:` would match every command.
        if (value === null || (isScalar(value) && value.value === null && !value.source))
          refuse(key, `"${name}" has no value. Give it one, such as [] for an empty list, or take it out`);
      }
    },
    Scalar(place, scalar, parents) {
      anchors.add(scalar.anchor);
      if (scalar.type !== Scalar.PLAIN) return;
      const typed = scalar.source ?? "";
      if (CURLY_QUOTE.test(typed)) refuse(scalar, "These quotes would become part of the text");
      if (place === "key") return;
      const key = keyOf(parents.findLast(isPair));
      const answer = YES_OR_NO.exec(typed);
      if (answer && SWITCHES.includes(key)) scalar.value = answer[1] !== undefined;
      else if (answer && key === "value")
        refuse(scalar, `${typed} could be text or a switch. Write "${typed}" or ${answer[1] !== undefined}`);
      if (typeof scalar.value === "number" && /^[-+]?0\d/.test(typed))
        refuse(scalar, `${typed} could be text or a number. Put it in quotes, or drop the leading zero`);
    },
  });
}

/** Of as much of the path as there is. */
function offsetOf(node: unknown, [step, ...rest]: string[]): number {
  if (step === undefined || !isCollection(node)) return startOf(node);
  const item = isMap(node) ? node.items.find((pair) => keyOf(pair) === step) : node.items[Number(step)];
  if (!isPair(item)) return item ? offsetOf(item, rest) : startOf(node);
  return rest.length > 0 ? offsetOf(item.value, rest) : startOf(item.key);
}

export function parseYaml(source: Source): Parsed {
  const document = unlessTooDeep(source, () => documentOf(source));
  unlessTooDeep(source, () => settleDoubts(source, document));
  const lineAt = lineFinder(source.text);
  try {
    return {
      value: document.toJS({ maxAliasCount: MOST_ALIASES + 1 }),
      lineOf: (path) => lineAt(offsetOf(document.contents, path.split("."))),
    };
  } catch (error) {
    throw faultAt(source, 0, `Not valid YAML: ${messageOf(error)}`);
  }
}

/** Nothing is folded or shared, and rules stand apart, so that one change is one line of a diff. */
export function formatYaml(value: unknown, comments = new Map<unknown, string>()): string {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Scalar(_key, scalar) {
      const text = scalar.value;
      if (
        typeof text === "string" &&
        (CURLY_QUOTE.test(text) || YES_OR_NO.test(text) || /[\p{Cc}\ufffd]|^<<$/u.test(text))
      )
        scalar.type = Scalar.QUOTE_DOUBLE;
    },
    Map(place, map, parents) {
      if (typeof place !== "number" || parents.length !== 4) return;
      map.spaceBefore = place > 0;
      map.commentBefore = comments.get(map.get("id"))?.replace(/^/gm, " ");
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true });
}

export function setInYaml(source: Source, key: string, value: string | number): string {
  const { text } = source;
  const document = documentOf(source);
  const old = document.get(key, true);
  // Writing the document out again would change its indentation.
  if (isScalar(old) && old.range) return text.slice(0, old.range[0]) + value + text.slice(old.range[1]);
  document.set(key, value);
  return document.toString({ lineWidth: 0 });
}
