// What a value's own look says about it.
import { MASK } from "@/lib/contract/mask";
import { type Naming, snakeCase } from "./names";
import { readsAsCommand } from "./programs";
import { oneOf, type Syntax } from "./secret";

/** Words that stand where a value would, and say that there is none, or what type it has. */
const NO_VALUE =
  oneOf(`true false yes no on off null nil none undefined empty unset set not.set missing present found ok
  required optional invalid expired hidden redacted masked string str text number int integer bool boolean any bytes
  unknown object function inherit include omit same-origin read write bearer todo tbd n/a`);
const PLACEHOLDER =
  /^(?:x{3,}|<(?![a-z]*\d+[a-z\d]*[a-z]>|[a-z]+\d{2,}>|.*[!#$%^&*])[^<>]*>|\[[a-z ]+\]|(?:your|my)[-_ ][\w -]{0,40}here|your[-_ ][a-z_ -]+)$|^[\w-]{0,12}(?:\.{3}|…)$/i;
/** `$NAME`, `%NAME%`, `{name}`, `%s`, and the ways in which tools point at a secret that is kept elsewhere. */
const REFERENCE =
  /^(?:\$(?:[A-Z_][A-Z_\d]*|[a-z_][A-Za-z_]*|env:\w+|\d|@)$|[A-Z_]+=$|%[A-Za-z_]+\d{0,2}%$|%(?:\(\w+\))?[sdv]$|\{[\w.]*\}$|(?:op|vault|file):\/\/|arn:|(?:env|file|secretref):[\w/.]+$|(?:process\.env|os\.environ|var|local|secrets)\.)/;
const PATTERN = /(?<!\w\w)\.[*+]|\.[*+](?!\w\w)|\\[sSwd][*+]|\[\^|\[(?:a-z|A-Z|0-9)/;
const PATH =
  /^(?:~?\/|\.\.?[/\\]|~$|[A-Za-z]:[/\\])|[/\\]\.\.(?:[/\\]|$)|^[\w./-]+\.(?:pem|key|p8|p12|pfx|json|txt|ya?ml|sh)$/;
const SETTING =
  oneOf(`-?\\d{1,5}(?:\\.\\d+)*(?:ms|[smhdkg]b?)? dev(?:elopment)? prod(?:uction)? test(?:ing)? staging local(?:host)?
  debug info warn(?:ing)? error verbose (?:en|dis)abled auto default always never utf-?8 json`);

/** A network, a schedule, a cloud's resource, region or size of machine, a version or an image. */
const INFRASTRUCTURE = [
  /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?=\/))(?:\/\d{1,3})?$/,
  /^(?:[\d*][\d*/,-]* ){2,3}(?:(?:[\d*?/,#LW-]|[A-Z]{3})+ ){2,3}(?:[\d*?/,#L-]|[A-Z]{3})+$|^@(?:hourly|daily|weekly|monthly)$/,
  /^(?:ami|vpce?|subnet|sg|i|vol|snap|rtb|igw|nat|eni|eipalloc|acl|lt|pcx|tgw|fs)-[\da-f]{8,17}$/,
  /^(?:[a-z]{2}(?:-gov)?-[a-z]{4,9}-\d[a-f]?|(?:db\.|cache\.)?[a-z]\d[a-z]{0,3}\.(?:nano|micro|small|medium|\d*x?large))$/,
  /^(?:[a-z][a-z\d./-]*:|v)\d+(?:\.\d+){1,2}$/,
];

/** Random text mixes letters with digits, which identifiers, words and paths seldom do. */
export function looksRandom(value: string): boolean {
  return value.length >= 12 && !/\s/.test(value) && /[A-Za-z]/.test(value) && /\d{3}|\d[A-Za-z]+\d/.test(value);
}

/** Not a word, nor a name in code: it has a symbol, or a number among its letters. */
export function looksLikePassword(value: string): boolean {
  return (
    value.length >= 6 &&
    /[A-Za-z]/.test(value) &&
    /[!@#%^*+]|\d/.test(value) &&
    !/^[a-z]+(?:8|16|32|64|256)$/i.test(value)
  );
}

function isPath(value: string): boolean {
  if (/^\/(?=[^/]*$)(?:.*[!#^]|(?=.*\d)(?=.*[a-z])(?!.*\.).*[A-Z+])/.test(value.slice(0, 200))) return false;
  // One base64 text in 64 starts with a slash.
  return (
    PATH.test(value) && !(/^\/[A-Za-z\d+/=]{20,}$/.test(value) && /[A-Z]\w*\d\w*[A-Z]|[+=]/.test(value.slice(0, 100)))
  );
}

export function isPlaceholder(value: string): boolean {
  return NO_VALUE.test(value) || PLACEHOLDER.test(value);
}

/** Whether this can be a secret at all, and is not a placeholder, a reference, a path or code. */
export function canBeSecret(value: string): boolean {
  // A row of stars or dots stands for a secret. A row of different symbols is one.
  const hasSubstance = /[\p{L}\p{N}]/u.test(value) || (/^[!@#$%^&*_+=?~-]+$/.test(value) && new Set(value).size > 4);
  if (!hasSubstance || value.includes(MASK) || isPlaceholder(value)) return false;
  return !(REFERENCE.test(value) || PATTERN.test(value) || isPath(value) || readsAsCommand(value));
}

/** A label, a message or the name of a variable: `password: "Enter your password"`, `apiKey: "OPENAI_API_KEY"`. */
function describesSecret(name: string, value: string, syntax: Syntax): boolean {
  if (/^[A-Z]+(?:_[A-Z]+)*_(?:KEY|TOKEN|SECRET|PASSWORD)$/.test(value)) return true;
  if (syntax === "shell" || /\d\D|\D\d{2}/.test(value.replace(/ \d+ /g, " "))) return false;
  if (syntax === "source" && snakeCase(name).endsWith(snakeCase(value))) return true;
  return /^[A-Z][A-Za-z]*(?: |$)/.test(value) && /\b(?:password|token|secret|key|required|must|invalid)\b/i.test(value);
}

/** A coin, a stored secret or a file of one, which the approver needs to see. */
function namesSomething(name: string, value: string, syntax: Syntax): boolean {
  if (((name === "token" && syntax === "text") || name === "--secret") && /^[A-Za-z]{1,12}$/.test(value)) return true;
  return /^(?:[A-Z]{2,6}|0x[\da-fA-F]{40}|\d{1,3}|[a-z]+(?:[-_/.][a-z]+)+|(?:id|src|type)=.*|[A-Z]\S* \S+ .+)$/.test(
    value,
  );
}

/** In a program, `STORAGE_KEY` is the name of a slot. In the environment, `MAILER_KEY` is a vendor's key. */
function isPossibleSecret(name: string, value: string, syntax: Syntax): boolean {
  if (looksRandom(value) && !/[:/.].*[:/.]/.test(value.slice(0, 24))) return true;
  if (/(?:auth|credentials)$/i.test(name) && /^[\w.@-]+:[^\s:/]{3,}$/.test(value)) return true;
  const isVariable = (syntax === "shell" || syntax === "data") && /^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(name);
  const isName = /^[A-Z][A-Z\d]*-\d+$|\s/.test(value) || isSetting(value) || namesSomething(name, value, syntax);
  return isVariable && value.length >= 6 && !isName;
}

export function isSecretValue(name: string, naming: Naming, value: string, syntax: Syntax): boolean {
  if (naming === "plain" || !canBeSecret(value) || describesSecret(name, value, syntax)) return false;
  if (naming === "possible") return isPossibleSecret(name, value, syntax);
  return naming === "sure" || syntax === "data" || !namesSomething(name, value, syntax);
}

/** No one names a subcommand, a host or a database like this. */
export function isOnlyFitForPassword(value: string): boolean {
  if (/[\s/;|&<>]|\.[a-z]/.test(value) || !/\d/.test(value)) return false;
  return (value.length >= 8 && /[A-Z]/.test(value) && /[a-z]/.test(value)) || /[!@#%^]|[a-f\d]{20}/.test(value);
}

/** In a file of secrets, a value that plainly is none. A password inside an address is found by itself. */
export function isSetting(value: string): boolean {
  const isInfrastructure = (item: string): boolean => INFRASTRUCTURE.some((kind) => kind.test(item));
  return (
    SETTING.test(value) ||
    (value.length <= 1000 && (isInfrastructure(value) || value.split(/, ?| /).every(isInfrastructure))) ||
    /^(?:[a-z][a-z\d+.-]*:\/\/|--?[a-z]|(?:Server|Host|Data Source)=|(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?$|[\d.]+:\d+$)/.test(
      value,
    )
  );
}
