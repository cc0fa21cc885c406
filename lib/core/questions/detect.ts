export type ChangeType = "scope_change" | "approach_change" | "simplification" | "blocker" | "clarification";

export interface DetectedChange {
  type: ChangeType;
  confidence: number;
  keywords: string[];
}

export interface DetectedIssueId {
  match: boolean;
  confidence: number;
  suggestion?: string;
}

/** First match wins. In "use … not", any words may stand between the two. */
const CHANGE_KEYWORDS: [ChangeType, string[]][] = [
  ["scope_change", ["add", "also", "include", "plus", "additionally", "extra"]],
  ["approach_change", ["instead", "different", "change", "use … not", "replace … with"]],
  ["simplification", ["remove", "don't need", "skip", "simpler", "drop", "omit"]],
  ["blocker", ["blocked", "can't", "cannot", "doesn't work", "issue", "problem", "error"]],
];

function mentions(spacedWords: string, keyword: string): boolean {
  let from = 0;
  return keyword.split(" … ").every((part) => {
    const at = spacedWords.indexOf(` ${part} `, from);
    from = at + part.length + 1;
    return at >= 0;
  });
}

/** The kind of change that a note asks for. Keywords are whole words: "address" does not add anything. */
export function detectChangeType(text: string): DetectedChange {
  const plain = text.toLowerCase().replaceAll("’", "'");
  const spacedWords = ` ${plain.match(/[\p{L}\p{N}_]+('\p{L}+)?/gu)?.join(" ") ?? ""} `;
  for (const [type, candidates] of CHANGE_KEYWORDS) {
    const keywords = candidates.filter((keyword) => mentions(spacedWords, keyword));
    if (keywords.length > 0) return { type, confidence: 75, keywords };
  }
  return { type: "clarification", confidence: 50, keywords: [] };
}

/** A tracker's id, such as `PSN-29`. */
export function isIssueId(input: string): boolean {
  return /^[A-Z]+-\d+$/.test(input.trim());
}

export function detectIssueIdConfidence(input: string): DetectedIssueId {
  if (isIssueId(input)) return { match: true, confidence: 95 };
  const text = input.trim();
  if (isIssueId(text.toUpperCase())) {
    return { match: false, confidence: 30, suggestion: `Did you mean ${text.toUpperCase()}?` };
  }
  if (/^([A-Z]+|\d+)$/.test(text)) {
    return { match: false, confidence: 30, suggestion: "Give the whole issue id, such as PSN-29." };
  }
  return { match: false, confidence: 0 };
}

/** A title in a pair of straight or curly quotes. */
export function isQuotedString(input: string): boolean {
  return /^(".*"|'.*'|“.*”|‘.*’)$/.test(input.trim());
}
