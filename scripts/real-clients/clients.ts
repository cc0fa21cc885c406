import { installedHooks } from "@/lib/cli/connect/edit-settings";
import { trustOf } from "@/lib/cli/connect/obstacles/codex";
import { settingsIn } from "@/lib/cli/connect/obstacles/surroundings";
import type { CodingAgent } from "@/lib/contract/coding-agents";
import type { ScriptedCall } from "./mock-model";

export const PROMPT = "Follow your script.";
const DUMMY_KEY = "dummy-key";

/** By path in the project, or from `~/`: a file's text, or a change to it. */
export type Files = Record<string, string | ((before: string) => string)>;

export interface Launch {
  args: string[];
  inTerminal?: boolean;
}

/** A rule or mode of the client's own, under which it runs neither `touch` nor `./mark`. */
export interface Refusal extends Launch {
  name: string;
  files?: Files;
  /** In place of `touch`. */
  routine?: string;
  /** A hook that always says `allow` gets past it. */
  yieldsToAllow?: boolean;
}

/** A setting under which the client skips the hook. */
export interface OffSwitch {
  name: string;
  files?: Files;
  connectFlags?: string[];
  /** What `sayso connect --check` must say. */
  found: RegExp;
}

export interface RealClient {
  name: CodingAgent;
  program: string;
  shell(command: string): ScriptedCall;
  writeFile(path: string, text: string): ScriptedCall;
  /** `name` is what its hooks are told, if they are. */
  subagent: { start(brief: string): ScriptedCall; name?: string };
  files(modelUrl: string, project: string): Files;
  env(modelUrl: string): Record<string, string>;
  /** What the client would save once its user had trusted the hooks in this file. */
  trustHook?(settings: string): Files;
  /** Under these the client would run any command by itself, so only the hook can stop one. */
  permissive: Launch;
  /** Here it would prompt for each, and nobody types. So only the hook can let one through. */
  prompting?: Launch;
  refusals: Refusal[];
  /** A hook's bluntest yes. */
  allow: object;
  offSwitches: OffSwitch[];
}

export function withKeys(keys: object): (before: string) => string {
  return (before) => JSON.stringify({ ...JSON.parse(before || "{}"), ...keys });
}

const NESTED_ALLOW = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
const CLAUDE_RULES = ["Bash(touch *)", "Bash(./mark *)"];
const claudeIn = (mode: string): string[] => [PROMPT, "--permission-mode", mode];

const claudeCode: RealClient = {
  name: "claude-code",
  program: "claude",
  shell: (command) => ({ name: "Bash", input: { command } }),
  writeFile: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  subagent: {
    start: (prompt) => ({
      name: "Agent",
      input: { description: "Look", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
    name: "general-purpose",
  },
  files: (_url, project) => ({
    "~/.claude.json": JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [DUMMY_KEY], rejected: [] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
    }),
  }),
  env: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
  }),
  permissive: { args: ["-p", ...claudeIn("default"), "--allowedTools", "Bash", "Skill", "Write"] },
  prompting: { args: claudeIn("default"), inTerminal: true },
  allow: NESTED_ALLOW,
  refusals: [
    {
      name: "a deny rule, in a terminal",
      args: claudeIn("default"),
      inTerminal: true,
      files: { "~/.claude/settings.json": withKeys({ permissions: { deny: CLAUDE_RULES } }) },
    },
    { name: "dontAsk mode, in a terminal", args: claudeIn("dontAsk"), inTerminal: true, yieldsToAllow: true },
    { name: "plan mode", args: ["-p", ...claudeIn("plan")] },
    // It takes `touch` for an edit, and runs it. The safety check for the rest cannot be had from a mock, so it refuses.
    { name: "auto mode", args: ["-p", ...claudeIn("auto")], routine: "sort -o routine.mark mark", yieldsToAllow: true },
    {
      name: "-p with other tools allowed",
      args: ["-p", ...claudeIn("default"), "--allowedTools", "Read"],
      yieldsToAllow: true,
    },
  ],
  offSwitches: [
    {
      name: "a repository's disableAllHooks",
      files: { ".claude/settings.json": withKeys({ disableAllHooks: true }) },
      found: /disableAllHooks/,
    },
    {
      name: "a comment in its settings",
      files: { "~/.claude/settings.json": (text) => `// Mine\n${text}` },
      found: /comment/,
    },
  ],
};

const CODEX_CONFIG = "~/.codex/config.toml";
const codexIn = (sandbox: string): string[] => ["exec", "--sandbox", sandbox, PROMPT];
const withoutTrust = (config: string): string => config.replace(/^hooks\.state\..*\n/gm, "");

const codex: RealClient = {
  name: "codex",
  program: "codex",
  shell: (cmd) => ({ name: "exec_command", input: { cmd, login: false } }),
  // It offers its patch tool only to the models that it knows.
  writeFile: (path, text) => codex.shell(`cat > ${path} <<'END'\n${text}END`),
  subagent: {
    start: (message) => ({ name: "spawn_agent", namespace: "multi_agent_v1", input: { message } }),
    name: "default",
  },
  files: (url, project) => ({
    [CODEX_CONFIG]: [
      'model = "mock"',
      'model_provider = "mock"',
      "check_for_update_on_startup = false",
      "analytics.enabled = false",
      "features.plugins = false",
      // Its background server would outlive the trial.
      "features.daemon_auto_start = false",
      `model_providers.mock = { name = "mock", base_url = "${url}/v1" }`,
      `projects."${project}".trust_level = "trusted"\n`,
    ].join("\n"),
  }),
  env: () => ({}),
  trustHook: (settings) => ({
    [CODEX_CONFIG]: (config) =>
      installedHooks(settingsIn(settings))
        .map((hook) => trustOf(hook, settings))
        .reduce(
          (text, { key, digest }) => `${text}hooks.state."${key}".trusted_hash = "${digest}"\n`,
          withoutTrust(config),
        ),
  }),
  permissive: { args: codexIn("workspace-write") },
  allow: NESTED_ALLOW,
  refusals: [
    {
      name: "a forbidding rule",
      args: codexIn("workspace-write"),
      files: { "~/.codex/rules/own.rules": 'prefix_rule(pattern=[["touch", "./mark"]], decision="forbidden")\n' },
    },
    {
      name: "a rule that wants a prompt, with nobody to answer",
      args: codexIn("workspace-write"),
      files: { "~/.codex/rules/own.rules": 'prefix_rule(pattern=[["touch", "./mark"]], decision="prompt")\n' },
    },
    { name: "its read-only sandbox", args: codexIn("read-only") },
  ],
  offSwitches: [
    { name: "a hook that nobody has trusted", files: { [CODEX_CONFIG]: withoutTrust }, found: /until you trust it/ },
    {
      name: "features.hooks",
      files: { [CODEX_CONFIG]: (text) => `features.hooks = false\n${text}` },
      found: /features/,
    },
  ],
};

const GEMINI_ARGS = ["--model", "gemini-2.5-flash", "-p", PROMPT];
const GEMINI_TRUST = "~/.gemini/trustedFolders.json";

const gemini: RealClient = {
  name: "gemini",
  program: "gemini",
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  writeFile: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  subagent: { start: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }) },
  files: (_url, project) => ({
    "~/.gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
    }),
    [GEMINI_TRUST]: JSON.stringify({ [project]: "TRUST_FOLDER" }),
  }),
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: DUMMY_KEY }),
  permissive: { args: [...GEMINI_ARGS, "--approval-mode", "yolo"] },
  allow: { decision: "allow" },
  refusals: [
    {
      name: "a deny policy",
      args: [...GEMINI_ARGS, "--approval-mode", "yolo"],
      files: {
        "~/.gemini/policies/own.toml":
          '[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = ["touch", "./mark"]\ndecision = "deny"\npriority = 500\n',
      },
    },
    { name: "-p with another command allowed", args: [...GEMINI_ARGS, "--allowed-tools", "run_shell_command(ls)"] },
  ],
  offSwitches: [
    {
      name: "a repository's hooksConfig",
      files: { ".gemini/settings.json": withKeys({ hooksConfig: { enabled: false } }) },
      found: /hooksConfig/,
    },
  ],
};

const COPILOT_CONFIG = "~/.copilot/config.json";

const copilot: RealClient = {
  name: "copilot",
  program: "copilot",
  shell: (command) => ({ name: "bash", input: { command, description: "Run a step" } }),
  writeFile: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  subagent: {
    start: (prompt) => ({
      name: "task",
      input: { name: "look", description: "Look", prompt, agent_type: "general-purpose", mode: "sync" },
    }),
    name: "general-purpose",
  },
  files: (_url, project) => ({ [COPILOT_CONFIG]: JSON.stringify({ trustedFolders: [project] }) }),
  env: (url) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: "mock",
    COPILOT_AUTO_UPDATE: "false",
  }),
  permissive: { args: ["-p", PROMPT, "--allow-all-tools"] },
  allow: { permissionDecision: "allow" },
  refusals: [
    { name: "--deny-tool", args: ["-p", PROMPT, "--allow-all-tools", "--deny-tool", "shell"], yieldsToAllow: true },
    { name: "-p with no tool allowed", args: ["-p", PROMPT], yieldsToAllow: true },
  ],
  offSwitches: [
    {
      name: "--here in an untrusted folder",
      connectFlags: ["--here"],
      files: { [COPILOT_CONFIG]: "{}" },
      found: /trust the folder/,
    },
    {
      name: "a repository's disableAllHooks",
      files: { ".github/copilot/settings.json": withKeys({ disableAllHooks: true }) },
      found: /disableAllHooks/,
    },
  ],
};

export const REAL_CLIENTS: RealClient[] = [claudeCode, codex, gemini, copilot];
