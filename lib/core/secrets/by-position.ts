// Secrets that are known by their place on a command line.
import { findCookies } from "./by-pattern";
import { type Command, type Lexed, programOf, programWord, unquoted, type Word } from "./lexer";
import { literalAt, wholeLiteral } from "./literal";
import { secretNaming } from "./names";
import { POSITIONS, USER_PREFIX } from "./positions";
import { PRINTER, programName, TAKES_TARGETS } from "./programs";
import { anyOf, oneOf, type Secret, type Syntax } from "./secret";
import { canBeSecret, isSecretValue, looksLikePassword } from "./values";

const ROWS = POSITIONS.map((row) => ({ ...row, isProgram: oneOf(row.programs) }));
const ALL_PROGRAMS = anyOf([...new Set(POSITIONS.flatMap(({ programs }) => programs.split(" ")))].join(" "));
const IS_LISTED = new RegExp(`^${ALL_PROGRAMS}$`, "i");
export const POSITION_HINT = new RegExp(
  String.raw`\b${ALL_PROGRAMS}(?:\.exe)?["']?\s|sudo -S|\b(?:wrangler|vercel)\s`,
  "i",
);

/** Commands that read a secret from their input. */
const READS_SECRET =
  /--(?:password|passphrase)-(?:stdin|fd)|--with-(?:token|api-key)|\bsudo (?:-\w+ )*-\w*S|\bsecrets? (?:set|put|create|versions add)\b|\benv add\b|\bpasswd --stdin|\bchpasswd\b|^[Cc]onvert[Tt]o-[Ss]ecure[Ss]tring\b/;
/** After one of these, `NAME=a b` in quotes is one value, and not a variable and a command. */
const TAKES_VARIABLE = /^(?:export|set|--env|--build-arg|--from-literal|--data-urlencode|--set|-var)$/i;
/** A secret is looked for this many words after each of a command's first few programs, which keeps the search linear. */
const MAX_WORDS = 100;
const MAX_PROGRAMS = 6;

/** PowerShell prints a string that stands alone, also after `$name =`. */
function isLoneString(words: Word[]): boolean {
  return (words.length === 1 || words.at(-2)?.text === "=") && /^["']/.test(words.at(-1)?.text ?? "");
}

class CommandReader {
  readonly secrets: Secret[] = [];

  constructor(
    private readonly lexed: Lexed,
    private readonly syntax: Syntax,
  ) {}

  /** Takes what follows the first `skipped` characters of a word, which may have opened a quote. */
  take(word: Word, skipped: number, accepts: (value: string) => boolean = canBeSecret, name?: string): void {
    const mark = /["']/.exec(word.text.slice(0, skipped))?.[0];
    const start = word.start + skipped;
    if (mark === undefined) {
      const literal = literalAt(this.lexed, start, this.syntax === "shell" ? "shell" : "text");
      if (literal && accepts(literal.value)) for (const piece of literal.pieces) this.secrets.push({ ...piece, name });
      return;
    }
    const rest = word.text.slice(skipped, -1);
    if (!word.text.endsWith(mark) || /["'\n]/.test(rest)) return;
    const value = rest.slice(0, wholeLiteral(rest).end);
    if (accepts(value)) this.secrets.push({ start, end: start + value.length, name });
  }

  listedPositions(words: Word[], program: string): void {
    const rows = ROWS.filter(({ isProgram }) => isProgram.test(program));
    let between = "";
    for (const word of words) {
      for (const { after, prefix, until } of rows) {
        const skipped = prefix ? prefix.exec(word.text)?.[0].length : word.text.startsWith("-") ? undefined : 0;
        // `docker run --name mysql -p3306:3306` publishes a port.
        if (skipped === undefined || !after.test(between) || /^(?:-p)?[\d.]+:\d/.test(word.text)) continue;
        const count = this.secrets.length;
        this.take(word, skipped);
        const last = this.secrets.length > count ? this.secrets.at(-1) : undefined;
        const cut = until === undefined ? -1 : word.text.lastIndexOf(until);
        if (last && word.start + cut > last.start) last.end = Math.min(last.end, word.start + cut);
      }
      if (
        /^(?:-b|--cookie) $/.test(between.slice(between.lastIndexOf(" ", between.length - 2) + 1)) &&
        program === "curl"
      )
        for (const cookie of findCookies(unquoted(word).text, unquoted(word).start)) this.secrets.push(cookie);
      // What follows belongs to the command that `sshpass` runs.
      if (program === "sshpass" && !word.text.startsWith("-")) return;
      between += `${word.text.slice(0, 60)} `;
    }
  }

  /** `--password X`, `config set token X`, `-e "TOKEN=a b"`. */
  namedArgument(previous: string, { text: lead }: Word, word: Word, program: string): void {
    const variable = /^["']([\w.-]{1,100})=/.exec(word.text);
    if (variable && (TAKES_VARIABLE.test(lead) || (lead === "-e" && /^(?:docker|podman)$/.test(program))))
      return this.takeNamed(variable[1] ?? "", word, variable[0].length);
    const isFlag = /^--?[A-Za-z][\w-]+$/.test(lead);
    if (
      word.text.startsWith("-") ||
      !(isFlag || /^(?:setx?|setenv|-g?x|config|(?:env|config):set|--global|--local)$/i.test(previous)) ||
      lead.includes("=")
    )
      return;
    // These ask for the password themselves.
    if (/^(?:psql|pg_\w+|openssl)$/.test(program) && !looksLikePassword(word.text)) return;
    if (this.syntax !== "shell" && !isFlag && !looksLikePassword(word.text)) return;
    // In a sentence, what follows a flag is the next word of the sentence.
    if (this.syntax !== "shell" && /^(?:flag|option|argument|and|or|to|is|for|with|in|if|on|the)\b/.test(word.text))
      return;
    if (!/^["']?pass:/.test(word.text)) this.takeNamed(lead, word, 0);
  }

  private takeNamed(name: string, word: Word, skipped: number): void {
    const naming = secretNaming(name);
    if (naming) this.take(word, skipped, (value) => isSecretValue(name, naming, value, "shell"), name);
  }

  /** `Set-Item Env:NAME value`. */
  environmentItem([, ...words]: Word[]): void {
    const operands = words.filter(({ text }) => !text.startsWith("-"));
    const path = operands.find(({ text }) => /^["']?env:/i.test(text));
    const value = operands.find((word) => word !== path);
    if (path && value) this.takeNamed(unquoted(path).text.replace(/^env:[\\/]?/i, ""), value, 0);
  }

  /** `printf '%s=%s\n' NAME value`. */
  formattedPairs([, format, ...values]: Word[]): void {
    if (!format || !/^["']%s ?[=:] ?["']?%s["']?(?:\\n)?["']$/.test(format.text)) return;
    for (const [index, word] of values.entries()) {
      const name = index % 2 === 1 ? values[index - 1] : undefined;
      if (name) this.takeNamed(unquoted(name).text, word, 0);
    }
  }

  input(command: Command): void {
    const { words, inputs, pipedTo } = command;
    const lineOf = (reader: Command): string =>
      reader.words
        .slice(0, MAX_WORDS)
        .map(({ text }) => text.slice(0, 60))
        .join(" ");
    const printed = words.at(-1);
    if (
      printed &&
      pipedTo &&
      ((words.length > 1 && PRINTER.test(programOf(command))) || isLoneString(words)) &&
      READS_SECRET.test(lineOf(pipedTo))
    )
      this.take(printed, lineOf(pipedTo).includes("chpasswd") ? (USER_PREFIX.exec(printed.text)?.[0].length ?? 0) : 0);
    if (inputs.length === 0 || !READS_SECRET.test(lineOf(command))) return;
    for (const { start, end } of inputs) this.take({ start, end, text: this.lexed.text.slice(start, end) }, 0);
  }
}

export function findByPosition(lexed: Lexed, syntax: Syntax): Secret[] {
  const reader = new CommandReader(lexed, syntax);
  for (const command of lexed.commands) {
    const { words } = command;
    const program = programOf(command);
    if (TAKES_TARGETS.test(program) && !(program === "git" && words[1]?.text === "config")) continue;
    const programStart = syntax === "shell" ? (programWord(command)?.start ?? Infinity) : -1;
    let listed = 0;
    for (const [index, word] of words.entries()) {
      // A listed program counts anywhere, so that `docker exec db mysql …` needs no rule of its own.
      const name = programName(word.text).toLowerCase();
      if (IS_LISTED.test(name) && ++listed <= MAX_PROGRAMS)
        reader.listedPositions(words.slice(index + 1, index + MAX_WORDS), name);
      const lead = words[index - 1];
      if (lead && lead.start >= programStart) reader.namedArgument(words[index - 2]?.text ?? "", lead, word, program);
    }
    if (program === "printf") reader.formattedPairs(words);
    if (/^(?:set|new)-item$/i.test(program)) reader.environmentItem(words);
    reader.input(command);
  }
  return reader.secrets;
}
