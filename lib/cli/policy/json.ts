// JSON as editors allow it: with comments and trailing commas.
import {
  applyEdits,
  getNodeValue,
  modify,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import { faultAt, lineFinder, type Parsed, type Source, unlessTooDeep } from "./source";

function refuseRepeatedKeys(source: Source, { type, children = [] }: Node): void {
  const seen = new Set<string>();
  for (const child of children) {
    const key: string | undefined = type === "object" ? child.children?.[0]?.value : undefined;
    if (key !== undefined && seen.has(key)) throw faultAt(source, child.offset, `The key "${key}" is given twice`);
    if (key !== undefined) seen.add(key);
    refuseRepeatedKeys(source, child);
  }
}

/** Of as much of the path as there is. */
function offsetOf(node: Node, [step, ...rest]: string[]): number {
  if (node.type === "array") {
    const item = node.children?.[Number(step)];
    return item ? offsetOf(item, rest) : node.offset;
  }
  const value = node.children?.find(({ children }) => children?.[0]?.value === step)?.children?.[1];
  return value ? offsetOf(value, rest) : node.offset;
}

export function parseJson(source: Source): Parsed {
  return unlessTooDeep(source, () => {
    const errors: ParseError[] = [];
    const root = parseTree(source.text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) {
      const cause = printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
      throw faultAt(source, errors[0].offset, `Not valid JSON: ${cause.toLowerCase()}`);
    }
    if (!root) throw faultAt(source, 0, "The file is empty");
    refuseRepeatedKeys(source, root);
    const lineAt = lineFinder(source.text);
    return { value: getNodeValue(root), lineOf: (path) => lineAt(offsetOf(root, path.split("."))) };
  });
}

export function setInJson({ text }: Source, key: string, value: string | number): string {
  const formattingOptions = { insertSpaces: !/^\t/m.test(text), tabSize: 2 };
  return applyEdits(text, modify(text, [key], value, { formattingOptions, getInsertionIndex: () => 0 }));
}
