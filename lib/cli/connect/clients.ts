import type { CodingAgent } from "@/lib/contract/coding-agents";
import type { JsonObject } from "@/lib/contract/json";

/** One of our hooks: the gate, which waits for a person, or one that only looks up the gate's decision. */
export interface Hook {
  command: string;
  timeoutSeconds: number;
  isGate: boolean;
}

/** Where a client keeps its hooks, and how it spells one. */
export interface ClientSettings {
  /** The user's settings, given their home folder. */
  userFile(home: string, environment: NodeJS.ProcessEnv): string[];
  /** The settings of one folder, relative to it. */
  folderFile: string;
  /** Keys that the file must have besides `hooks`. */
  required?: JsonObject;
  gateEvent: string;
  otherEvents: string[];
  entry(hook: Hook): JsonObject;
  /** The input of a harmless call, for checking the installed command. */
  sample(session: string, cwd: string): JsonObject;
  warnings: string[];
}

const OPEN_ON_TIMEOUT =
  "runs the tool if a hook hangs past its timeout, and has no setting against that. The hook refuses shortly before.";

function shellSample(event: string, tool: string): ClientSettings["sample"] {
  return (session, cwd) => ({
    hook_event_name: event,
    session_id: session,
    cwd,
    tool_name: tool,
    tool_input: { command: "pwd" },
  });
}

function nestedEntry({ command, timeoutSeconds, isGate }: Hook): JsonObject {
  const hook = { type: "command", command, timeout: timeoutSeconds, ...(isGate && { onFailure: "block" }) };
  return { matcher: "*", hooks: [hook] };
}

export const CLIENT_SETTINGS: Record<CodingAgent, ClientSettings> = {
  "claude-code": {
    userFile: (home, { CLAUDE_CONFIG_DIR }) => [CLAUDE_CONFIG_DIR || `${home}/.claude`, "settings.json"],
    folderFile: ".claude/settings.local.json",
    gateEvent: "PreToolUse",
    otherEvents: ["PostToolUse", "PostToolUseFailure"],
    entry: nestedEntry,
    sample: shellSample("PreToolUse", "Bash"),
    warnings: [],
  },
  codex: {
    userFile: (home, { CODEX_HOME }) => [CODEX_HOME || `${home}/.codex`, "hooks.json"],
    folderFile: ".codex/hooks.json",
    gateEvent: "PreToolUse",
    otherEvents: ["PermissionRequest", "PostToolUse"],
    entry: nestedEntry,
    sample: shellSample("PreToolUse", "Bash"),
    warnings: [
      "Codex skips a new or changed hook until you trust it. Start Codex, type /hooks and trust Sayso's: nothing is gated until then.",
    ],
  },
  gemini: {
    userFile: (home, { GEMINI_CLI_HOME }) => [GEMINI_CLI_HOME || home, ".gemini/settings.json"],
    folderFile: ".gemini/settings.json",
    gateEvent: "BeforeTool",
    otherEvents: ["AfterTool"],
    entry: ({ command, timeoutSeconds }) => ({
      matcher: "*",
      hooks: [{ type: "command", name: "sayso", command, timeout: timeoutSeconds * 1000 }],
    }),
    sample: shellSample("BeforeTool", "run_shell_command"),
    warnings: [
      "Gemini CLI shows its own prompt even after a hook allows. To answer only in Sayso, start it with --approval-mode yolo.",
      `Gemini CLI ${OPEN_ON_TIMEOUT}`,
    ],
  },
  cursor: {
    userFile: (home) => [home, ".cursor/hooks.json"],
    folderFile: ".cursor/hooks.json",
    required: { version: 1 },
    gateEvent: "preToolUse",
    otherEvents: ["postToolUse", "postToolUseFailure"],
    entry: ({ command, timeoutSeconds, isGate }) => ({
      command,
      timeout: timeoutSeconds,
      ...(isGate && { failClosed: true }),
    }),
    sample: (session, cwd) => ({ ...shellSample("preToolUse", "Shell")(session, cwd), conversation_id: session }),
    warnings: [
      "This follows Cursor's documentation and has not been tried with Cursor itself. Try a gated command once.",
    ],
  },
  copilot: {
    userFile: (home, { COPILOT_HOME }) => [COPILOT_HOME || `${home}/.copilot`, "hooks/sayso.json"],
    folderFile: ".github/hooks/sayso.json",
    required: { version: 1 },
    gateEvent: "preToolUse",
    otherEvents: ["postToolUse", "postToolUseFailure"],
    entry: ({ command, timeoutSeconds }) => ({ type: "command", command, timeoutSec: timeoutSeconds }),
    sample: (sessionId, cwd) => ({ sessionId, cwd, toolName: "bash", toolArgs: { command: "pwd" } }),
    warnings: [`Copilot CLI ${OPEN_ON_TIMEOUT}`],
  },
};
