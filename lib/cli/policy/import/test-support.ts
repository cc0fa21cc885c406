// For tests: what each client does with one command's words. It shares no code with the import.
type Decision = "allow" | "ask" | "deny";

const STRICTNESS = ["allow", undefined, "ask", "deny"] as const;

export function strictest(decisions: (Decision | undefined)[]): Decision | undefined {
  return STRICTNESS.findLast((decision) => decisions.includes(decision));
}

function escaped(text: string): string {
  return text.replace(/[^\w ]/g, "\\$&");
}

export function claudeCodeSays(rules: { then: Decision; pattern: string }[], command: string): Decision | undefined {
  const matching = rules.filter(({ pattern }) => {
    const pieces = pattern.replace(/:\*$/, " *").split("*");
    const isBare = pieces.length === 2 && pieces[1] === "" && pieces[0] === `${command} `;
    return isBare || new RegExp(`^${pieces.map(escaped).join(".*")}$`).test(command);
  });
  return strictest(matching.map(({ then }) => then));
}

export function codexSays(rules: { then: Decision; pattern: string[][] }[], words: string[]): Decision | undefined {
  const matching = rules.filter(({ pattern }) =>
    pattern.every((choices, at) => choices.some((one) => one === words[at])),
  );
  return strictest(matching.map(({ then }) => then));
}

interface GeminiRule {
  then: Decision;
  priority: number;
  prefix?: string;
  regex?: string;
  modes?: string[];
}

export function geminiSays(rules: GeminiRule[], command: string, mode: string): Decision | undefined {
  const json = JSON.stringify(command).slice(1);
  return rules
    .filter(({ modes }) => modes?.includes(mode) ?? true)
    .filter(({ prefix, regex }) => new RegExp(prefix ? `^${escaped(prefix)}[\\s"]` : `^(?:${regex})`).test(json))
    .toSorted((a, b) => b.priority - a.priority)[0]?.then;
}
