// Commands that go on to take further commands from the keyboard. A hook sees only the first.
import { isRoutine } from "@/lib/core/actions/effects";
import type { Found } from "@/lib/core/actions/findings";
import type { ProgramCall } from "@/lib/core/actions/shell/program-call";
import { takesCommands, textsOf } from "@/lib/core/actions/shell/behaviours";
import { matchPatterns } from "@/lib/core/actions/shell/patterns";
import { wordsOf } from "@/lib/core/actions/word-set";

/** Programs, and the patterns in which they open a session. Those that their own table marks are not here. */
const OPENS_WHEN: Record<string, string> = {
  [`irb pry iex erl ghci jshell bpython ptpython ipdb pdb psysh utop clj sbcl guile racket gdb lldb pdb3 vi vim
    nvim view ex ed emacs nix-shell newgrp sqlplus usql iredis cypher-shell spark-shell pyspark k9s groovysh`]: "...",
  "fish csh tcsh nu xonsh elvish r deno sbt swift unshare nsenter octave clojure influx ocaml": "$",
  "script chroot": "$, * $",
  "claude codex gemini aider copilot cursor-agent opencode": "$, resume, --resume|--continue $",
  "pytest py.test": "--trace",
  dlv: "debug|test|attach|exec|connect",
  "aws-vault": "exec * $",
  npm: "exec|x $, explore * $",
  yarn: "node $",
  stack: "ghci",
  tsh: "ssh * $",
  php: "-a|--interactive",
  "lua luajit julia": "-i",
  perl: "-d",
  tmux: "$, new|new-session|attach|attach-session|a|at",
  screen: "$, -r|-x|-R, -S * $",
  "docker podman nerdctl": "attach|debug, container|compose attach, start -i|--interactive",
  "kubectl k oc": "attach|run|debug -i|--stdin",
  aws: "ssm start-session, ecs execute-command --interactive, ec2-instance-connect ssh",
  gcloud: "sql connect, cloud-shell ssh",
  az: "ssh vm|arc, webapp ssh, container|containerapp exec",
  gh: "codespace|cs ssh",
  nix: "develop|shell|repl",
  rails: "c|db",
  "multipass limactl machinectl toolbox distrobox pct": "shell|enter",
  "fly flyctl": "postgres|pg|mpg|redis connect",
  "railway pscale neonctl": "connect|shell",
};
const PATTERNS = new Map(
  Object.entries(OPENS_WHEN).flatMap(([names, when]) => {
    const patterns = { [when]: takesCommands };
    return wordsOf(names).map((name) => [name, patterns] as const);
  }),
);

const SESSION_SUBCOMMAND = /^(?:[\w-]+:)?(?:shell|shell_plus|dbshell|(?:db)?console|repl|tinker|ssh|psql|cli)$/;
const A_SHELL = /^(?:\/(?:usr\/)?bin\/)?(?:(?:ba|z|da|k|a|fi)?sh|python3?|node|psql)$/;
const GIVES_THE_COMMAND = wordsOf(
  "-c -Command --command -e --eval --execute --run --batch -batch --headless --print --prompt --help",
);
const STAYS_OPEN = /^(?:python[\d.]*|ipython3?|pypy3?|py|node|nodejs|tsx|ts-node)$/;

/** `python -i a.py` runs the script and then waits, and so do the debuggers. */
function staysOpen({ program, args, rest }: ProgramCall): boolean {
  if (!STAYS_OPEN.test(program)) return false;
  const own = textsOf(args.slice(0, rest[0]?.index));
  const module = own.indexOf("-m");
  return (
    own
      .slice(0, module < 0 ? undefined : module)
      .some((text) => /^(?:-[bBdEIOPqRsSuvx]*i|--interactive$)/.test(text)) ||
    (module >= 0 && /^(?:code|asyncio)$/.test(own[module + 1] ?? "")) ||
    rest[0]?.text === "inspect"
  );
}

function looksLikeSession(findings: Found[], call: ProgramCall): boolean {
  const { program, args, rest, options } = call;
  const isUnknown = findings.some(({ effect }) => effect === "unknown");
  // A wrapper that Sayso can't follow, with a bare shell to run: `chroot /mnt bash`.
  const last = args.at(-1)?.text ?? "";
  const isWrapper =
    findings.every(({ grantKey }) => grantKey === undefined) ||
    args.some(({ text }) => /^(?:--|-c|exec|run|enter|ssh|shell)$/.test(text));
  if (isUnknown && isWrapper && A_SHELL.test(last) && !options.has("-d", "--detach")) return true;
  if (options.has(...GIVES_THE_COMMAND) && program !== "rails") return false;
  if (/^(?:claude|gemini|copilot)$/.test(program) && options.has("-p")) return false;
  if (/^(?:tmux|screen)$/.test(program) && options.has("-d")) return false;
  const patterns = PATTERNS.get(program);
  if (patterns && matchPatterns(patterns, call)) return true;
  const subcommand = textsOf(rest.filter(({ after }, index) => index === 0 || after === undefined));
  return isUnknown && subcommand.length <= 3 && SESSION_SUBCOMMAND.test(subcommand.at(-1) ?? "");
}

/** `findings` are what the program's own table says. */
export function markSession(findings: Found[], call: ProgramCall): Found[] {
  if (findings.some(({ opensShell }) => opensShell)) return findings;
  const onlyReads = findings.length > 0 && findings.every(({ effect }) => effect === "read");
  const mayOpen = !onlyReads && findings.some(({ effect }) => !isRoutine(effect) || PATTERNS.has(call.program));
  return staysOpen(call) || (mayOpen && looksLikeSession(findings, call))
    ? [...takesCommands(call), ...findings]
    : findings;
}
