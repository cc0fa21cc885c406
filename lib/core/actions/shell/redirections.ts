import type { Redirection, SyntaxNode } from "unbash";
import type { Found } from "@/lib/core/actions/findings";
import { flatMap } from "@/lib/core/actions/flat-map";
import { brief } from "@/lib/core/actions/phrases";
import type { Step } from "./change-log";
import { expandHereDocument, expandText, expandWord } from "./expand";
import { inputFrom } from "./output";
import type { PartList } from "./part-list";
import { adjustAllForPlace } from "./read-program";
import type { Arg, Scope } from "./scope";
import { touch } from "./touch";

interface Walk extends PartList {
  textOf(node: SyntaxNode): string;
  visitChildren(node: SyntaxNode, scope: Scope): void;
}

/** Reports the files that are read and written, and returns what is fed in, if anything is. */
export function redirect(
  redirections: readonly Redirection[],
  scope: Scope,
  walk: Walk,
  outputs: Step[][] = [],
): Arg | undefined {
  let stdin: Arg | undefined;
  for (const node of redirections) {
    walk.visitChildren(node, scope);
    if (node.type === "HereDoc") stdin = expandHereDocument(node, scope);
    else if (node.type === "HereString") stdin = node.target && expandText(node.target, scope);
    else if (node.target && !(node.operator.endsWith("&") && /^(?:\d+-?|-)$/.test(node.target.text))) {
      const isInput = node.operator === "<" || node.operator === "<&";
      const access = isInput ? "read" : node.operator.endsWith(">>") ? "append" : "write";
      const files = expandWord(node.target, scope);
      const findings: Found[] = [];
      const steps = walk.history.during("plain", () =>
        findings.push(...flatMap(files, (file) => touch(access, file, scope))),
      );
      if (!isInput && node.operator !== "<>" && files.length === 1 && files[0]?.known)
        outputs.push(steps.filter(({ change }) => change.path !== undefined));
      walk.within(walk.textOf(node), () => walk.add(adjustAllForPlace(findings, scope, brief(walk.textOf(node)))));
      if (isInput) stdin = inputFrom(files);
    }
  }
  return stdin;
}
