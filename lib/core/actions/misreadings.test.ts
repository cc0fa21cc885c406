// Texts that a reader could split otherwise than the program that runs them. None is ever run.
import { describe, expect, it } from "vitest";
import { judgeAlone } from "@/lib/core/policy/test-support";

const POSIX = "/home/dev/shop";
const WINDOWS = "C:\\Users\\dev\\shop";
const verdictOf = (command: string, cwd = POSIX, tool = "Bash") =>
  judgeAlone({ action: { tool, input: { command }, cwd } }).verdict;

describe.each([POSIX, WINDOWS])("a carriage return in %s", (cwd) => {
  it.each([
    ["echo a \\\r\ngit push --force", "irreversible"],
    ["cat <<A\nA\r\ncat <<B\nA\ngit push --force\nB", "irreversible"],
    ["cat <<A \r\nA\r\necho '$(git push --force)'\r\n", "irreversible"],
    ["cat <<A \r\nA\r\necho '$(./wipe)'\r\n", "unknown"],
    ["cd /tmp/out &&\r\nrm -rf src", "destructive"],
    ["npm publish --dry-run\r\n", "irreversible"],
    // Git Bash drops it.
    ["cat .e\rnv", "secrets"],
    ["cat .e\\\r\nnv", "secrets"],
    ["bash -c 'cat .e\rnv'", "secrets"],
  ])("hides nothing in %j", (command, effect) => expect(verdictOf(command, cwd).effects).toContain(effect));

  it.each([
    "npm test\ngit status\n\nls src\n",
    "rm -rf dist\nnpm run build > /dev/null\n",
    "for name in a b; do\n  echo $name\ndone\n",
    "if [ -d src ]; then\n  ls src\nfi\n",
    "cat > notes.md <<'END'\nit's done\nEND\n",
    "git push\nrm a.txt\n",
  ])("changes no verdict on %j", (command) => {
    const [plain, saved] = [command, command.replaceAll("\n", "\r\n")].map((text) => verdictOf(text, cwd));
    expect([saved.kind, saved.message]).toEqual([plain.kind, plain.message]);
  });
});

describe("a carriage return in PowerShell", () => {
  it("ends the line after one that a backtick continues", () =>
    expect(verdictOf("echo a `\r\r\ngit push --force", WINDOWS, "PowerShell").kind).toBe("STOP"));

  it.each(["Bash", "PowerShell"])("leaves a script routine for %s", (tool) => {
    const script = "@'\r\nsome notes\r\n'@ | Set-Content a.md\r\nGet-ChildItem src `\r\n  -Recurse\r\nGet-Date\r\n";
    expect(verdictOf(script, WINDOWS, tool).kind).toBe("EXEC_AUTO");
  });
});

it.each(["del dist\\a.js", "cmd /c del dist\\a.js"])(
  "asks about %s with a null character, which may end a word",
  (line) => {
    expect(verdictOf(`${line}map`, WINDOWS, "PowerShell").kind).toBe("EXEC_AUTO");
    expect(verdictOf(`${line}\0src`, WINDOWS, "PowerShell").kind).not.toBe("EXEC_AUTO");
  },
);

it.each([
  // Bash drops a null character, and some versions of Python the rest of its line.
  "cat .e\0nv",
  `python3 -c '#\0\n"""\neval(text)\n#"""'`,
  // A console goes on after a syntax error.
  "python3 -bi <<'END'\nimport json (\neval(text)\n)\nEND",
  "echo 'eval(text)' | python3 -ic'print(1)'",
  // A quote in JSX starts no string.
  `tsx -e "const a = <p>'</p>; eval(text) //'"`,
  // SQLite lets a comment end with the text.
  `sqlite3 shop.db "SELECT 'a\\\\'; DELETE FROM users /* '"`,
  `awk '/"/ { print | "sh" }' a.txt`,
  `awk '/[/"]/ { print > "/etc/hosts" }' a.txt`,
  `awk '{ print $1,\n $2 > "/etc/hosts" }' a.txt`,
  `awk '{ print $1 \\\n | "sh" }' a.txt`,
  `awk '{ print $1 ~ /;/ > "/etc/hosts" }' a.txt`,
  `awk '{ print /\\(/ > "/etc/hosts" /\\)/ }' a.txt`,
  `awk '{ print "${"a".repeat(201)};" | "sh" }' a.txt`,
  `awk '{ if (a) /"/; print | "sh" } # "' a.txt`,
  "sed '/[/a]/e frob' a.txt",
  "sed 's/[/]/;a/e' a.txt",
  "sed ':a/;e frob;/p' a.txt",
])("asks about %j", (command) => expect(verdictOf(command).kind).not.toBe("EXEC_AUTO"));

it("reads the statement before a comment that only one database sees", () => {
  const action = { tool: "sql", input: { query: "SELECT 'a\\'; DELETE FROM users /* '" } };
  expect(judgeAlone({ action }).verdict.kind).toBe("STOP");
});

it.each([
  `awk '/a|b/ { print $1 / 2, ($2 > 1), "a > b" } $3 > 4' a.txt`,
  `awk '{ if ($1 > 2) print ($1 + 1) / 2; else print length($0) / 2 } # a | b' a.txt`,
  `awk '$1 > 0 { gsub(/[[:space:]"]+/, ""); print a[$1] / n || 0 }' a.txt`,
  `awk '{ print $1 > "out.txt" }' a.txt`,
  "sed -e 's/[[:space:]]*$//; s|[^/]*/||; s/[][]//; y/[/(/; /^\\[a/d' -e ':a;N;$!ba' a.txt",
  "node -e 'let i = 0; while (i++ < 3) console.log(i < 2, (i) << 1)'",
])("lets %j through", (command) => expect(verdictOf(command).kind).toBe("EXEC_AUTO"));

it.each([`python3 -c 'print(1) print(2)'`, `node -e 'let let = = 1'`])(
  "judges %j, none of which can run, by its tokens",
  (command) => {
    expect(verdictOf(command).kind).toBe("EXEC_AUTO");
    expect(verdictOf(command.replace(/'$/, "; eval(text)'")).kind).toBe("CONFIRM");
  },
);
