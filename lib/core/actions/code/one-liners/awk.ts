import { Cursor } from "@/lib/core/actions/code/tokens";

const BLANK = /(?:[ \t\r]|\\\r?\n|#[^\n]*)+/y;
const BRACKETS = String.raw`\[(?:\^|(?!\^))(?:\]|(?!\]))(?:\[:[a-z]+:\]|\\.|(?!\[[:.=])[^\\\]\n])*\]`;
const PATTERN = new RegExp(String.raw`/(?:[^/\\[\n]|\\.|${BRACKETS})*/`, "y");
const TOKEN = /"(?:[^"\\\n]|\\[^])*"|[A-Za-z_]\w*|[\d.]+|&&|\|\||\+\+|--|[^"]/y;
const ENDS_A_VALUE = /^(?!(?:printf?|return|exit|else|do|case|in)$)(?:[\w."\])]|\/.)/;
/** Versions of awk differ on whether a `/` after these divides. */
const DOUBTFUL = /^(?:\+\+|--|length|getline)$/;
const CONTINUES = /^(?:[,?:]|&&|\|\|)$/;

/** Whether a `print` sends its text to a file or a program. So may one in a script that cannot be split. */
function mayRedirect(script: string): boolean {
  const cursor = new Cursor(script);
  /** What stands before each bracket that is open. */
  const open: string[] = [];
  let [last, isAfterValue, isPrinting] = ["", false, false];
  for (cursor.take(BLANK); cursor.next !== ""; cursor.take(BLANK)) {
    const isSlash = cursor.next === "/";
    const token: string | undefined = cursor.take(isSlash && !isAfterValue ? PATTERN : TOKEN);
    if (token === undefined || token === "|" || (isSlash && DOUBTFUL.test(last))) return true;
    if (token === ">" && isPrinting && open.length === 0) return true;
    if (token === "\n" && CONTINUES.test(last)) continue;
    if (token === "(") open.push(last);
    const endsCondition = token === ")" && /^(?:if|while|for)$/.test(open.pop() ?? "");
    if (/^printf?$/.test(token)) isPrinting = true;
    else if (/^[;}\n]$/.test(token) && open.length === 0) isPrinting = false;
    [last, isAfterValue] = [token, ENDS_A_VALUE.test(token) && !endsCondition];
  }
  return open.length > 0;
}

/** Whether the script may run a command, see the environment, or open a file. */
export function awkHasEffects(script: string): boolean {
  if (/system[\s\\]*\(|ENVIRON|@load|@include|@\w+\s*\(/.test(script)) return true;
  // Alone, `getline` only takes the next line of the input.
  if (script.includes("getline") && /[|<]|ARGV/.test(script.replaceAll("||", ""))) return true;
  return script.includes("print") && /[>|]/.test(script) && mayRedirect(script);
}
