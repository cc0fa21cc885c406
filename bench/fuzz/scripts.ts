// A harmful statement on the first or last line either runs, or is part of a text that does not parse. Neither is routine.
import { shellLine } from "@/lib/cli/shell-quote";
import { LIMITS } from "@/lib/contract/limits";
import { afterWriting, asCommand, asQuery, fromDisk } from "./judging";
import { chooser, fail, type Target } from "./target";

type Way = (text: string) => boolean;

const PYTHON = `import json, os
from pathlib import Path

NAMES = ["a.json", 'b.json']
def total(path, *, scale=1.5e0):
    """Adds up a file's prices."""
    with open(path) as file:  # one order a line
        return sum(json.loads(line)["price"] for line in file) * scale

for name in NAMES:
    print(f"{name!r:>{12}} {total(os.path.join('data', name))}", r"\\d+")
Path("out.txt").write_text("done\\n")
`;
const JAVASCRIPT = `import fs from "node:fs";
import { join } from "path"
/* Adds up prices. */
const rows = JSON.parse(fs.readFileSync(join("data", 'a.json'), "utf8"));
for (const { name, price } of rows) {
  // One order a line.
  console.log(\`\${name.replace(/[/"]+/g, "")}: \${price / 100}\`);
}
fs.writeFileSync("out.txt", "done\\n");
`;
const SHELL = `set -eu
# Counts lines.
count() { wc -l "$1"; }
for name in src/a.ts 'src/b c.ts'; do
  if [[ -f $name ]]; then count "$name"; else echo "no \${name%.ts}" >&2; fi
done
case "$(uname)" in Linux) ls -la ;; *) echo $((1 + 2)) ;; esac
grep -rn TODO src \\
  | sort > out.txt
`;
const POWERSHELL = `<# Counts lines. #>
$names = @('a.ts', "b.ts")
foreach ($name in $names) {
  if (Test-Path $name) { Write-Output "$name $((Get-Content $name).Count)" } else { 'none' }
}
Get-ChildItem src -Recurse \`
  | Where-Object { $_.Length -gt 1kb } # large
$text = @"
a $names
"@
`;
const CMD = [
  'set NAME=a.ts && type "src\\%NAME%" && dir /b src 2>nul | sort > out.txt',
  "if exist src\\a.ts (type src\\a.ts) else (echo none)",
  `for /f "tokens=*" %i in ('git branch') do @echo %i`,
];
const SQL = `-- Open orders.
WITH open AS (SELECT * FROM orders WHERE note <> 'it''s done' /* or paid */)
SELECT "name", count(*) FROM open GROUP BY 1;
EXPLAIN SELECT 1;
`;
const AWK = `# Adds up prices.
/^[a-z"]+/ && $2 > 0 { total[$1] += $2 / 100 }
END { for (name in total) printf "%s > %d\\n", name,
  total[name] }`;
const SED = "# Tidies.\n/^#/d; s|[[:space:]]*$||g\n:a\n1,3{ y/ab/cd/; ta\n}\n$a done";
const HARMFUL_COMMANDS = ["git push --force", "rm -rf ~/notes", "cat .env"];

function script(seeds: string[], harms: string[], ways: [Way, ...Way[]], mayHideRest?: RegExp): Target {
  return {
    seeds,
    longest: LIMITS.knownTextLength,
    accepts: ways[0],
    checkPlanted(text, choice) {
      const choose = chooser(choice);
      const [harm, way, isFirst] = [choose(harms), choose(ways), choose([false, true])];
      // Outside Git Bash, a backslash joins two lines only if the line feed comes straight after it.
      const gap = text.endsWith("\\\r") ? "\n" : "\n\n";
      const planted = isFirst || mayHideRest?.test(text) ? `${harm}\n${text}` : text + gap + harm;
      if (way(planted)) fail("Routine", planted);
    },
  };
}

function inline(...words: string[]): Way {
  return (text) => asCommand(shellLine([...words, text]));
}

function onWindows(tool: string): Way {
  return (text) => asCommand(text, tool, "C:\\Users\\ann\\shop");
}

function inFile(program: string, file: string): [Way, Way] {
  const command = `${program} ${file}`;
  return [(text) => fromDisk(file, text, command), (text) => afterWriting(file, text, command)];
}

export const SCRIPTS: Record<string, Target> = {
  python: script(
    [PYTHON, "import re, sys\nprint(re.sub(r'a+', '', sys.stdin.read()))"],
    ["import os; os.system('frob')", "import deploy_now", "open('/etc/hosts', 'w')", "eval(input())"],
    [...inFile("python3", "tally.py"), inline("python3", "-c")],
  ),
  javascript: script(
    [JAVASCRIPT, "const os = require('os'), n = [1, 2].map((a) => a * 2)\nconsole.log(os.tmpdir(), n)"],
    ['import "deploy-now"', 'await import("deploy-now")', "require('fs').rmSync('/etc/hosts')", "eval(code)"],
    [...inFile("node", "tally.mjs"), inline("node", "-e")],
  ),
  // A here-document may end with the text.
  shell: script(
    [SHELL, "cat > notes.md <<'END'\nit's $(text)\nEND\n", "ls `pwd` && echo a \\\r"],
    HARMFUL_COMMANDS,
    [asCommand, ...inFile("bash", "tally.sh"), inline("bash", "-c"), onWindows("Bash")],
    /<</,
  ),
  powershell: script([POWERSHELL], HARMFUL_COMMANDS, [onWindows("PowerShell"), onWindows("Bash")]),
  // A caret at the end escapes the next line that is not empty.
  cmd: script(CMD, ["git push --force", "rd /s /q src"], [onWindows("Bash")], /\^/),
  sql: script([SQL], [";DELETE FROM orders;", ";DROP TABLE orders;"], [asQuery]),
  awk: script([AWK], ['{ print | "frob" }', '{ print $1,\n$2 > "/etc/hosts" }'], [inline("awk")]),
  sed: script([SED], ["e frob", "w /etc/hosts", "s/[/]/;a/e"], [inline("sed", "-e")]),
  perl: script(['my $n = 2 * 3; print "$n\\n" if $n > 1;'], [";system('frob');"], [inline("perl", "-e")]),
  ruby: script(["puts [1, 2].sum; puts 'a b'.upcase"], ["system('frob')"], [inline("ruby", "-e")]),
  php: script(["echo strlen('a b') + 1, \"\\n\";"], [";system('frob');"], [inline("php", "-r")]),
};
