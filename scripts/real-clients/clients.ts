import type { CodingAgent } from "@/lib/contract/coding-agents";
import type { ScriptedCall } from "./mock-model";

const PROMPT = "Follow your script.";
const DUMMY_KEY = "dummy-key";

export interface RealClient {
  name: CodingAgent;
  program: string;
  shell(command: string): ScriptedCall;
  /** Files for the throwaway home folder. */
  files?(modelUrl: string): Record<string, string>;
  env(modelUrl: string): Record<string, string>;
  /** Under these the client would run any command by itself, so only the hook can stop one. */
  permissive: string[];
  /** Under these it would run none, so only the hook can let one through. */
  strict?: string[];
  /** Its hooks are not told how a command ended. */
  hidesExitCodes?: boolean;
  blocksOnHang?: boolean;
}

export const REAL_CLIENTS: RealClient[] = [
  {
    name: "claude-code",
    program: "claude",
    blocksOnHang: true,
    shell: (command) => ({ name: "Bash", input: { command } }),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: DUMMY_KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
    }),
    permissive: ["-p", PROMPT, "--permission-mode", "default", "--allowedTools", "Bash"],
    strict: ["-p", PROMPT, "--permission-mode", "default"],
  },
  {
    name: "codex",
    program: "codex",
    shell: (cmd) => ({ name: "exec_command", input: { cmd, login: false } }),
    files: (url) => ({
      ".codex/config.toml": [
        'model = "mock"',
        'model_provider = "mock"',
        "check_for_update_on_startup = false",
        "analytics.enabled = false",
        "features.plugins = false",
        `model_providers.mock = { name = "mock", base_url = "${url}/v1" }`,
      ].join("\n"),
    }),
    env: () => ({}),
    hidesExitCodes: true,
    blocksOnHang: true,
    // The only hook in this home folder is the one under test, and nobody is there to trust it by hand.
    permissive: [
      "exec",
      "--skip-git-repo-check",
      "--dangerously-bypass-hook-trust",
      "--sandbox",
      "workspace-write",
      PROMPT,
    ],
  },
  {
    name: "gemini",
    program: "gemini",
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    files: () => ({
      ".gemini/settings.json": JSON.stringify({
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false },
      }),
    }),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: DUMMY_KEY }),
    permissive: ["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", PROMPT],
  },
  {
    name: "copilot",
    program: "copilot",
    shell: (command) => ({ name: "bash", input: { command, description: "Run a step" } }),
    env: (url) => ({
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "mock",
      COPILOT_AUTO_UPDATE: "false",
    }),
    permissive: ["-p", PROMPT, "--allow-all-tools"],
    strict: ["-p", PROMPT],
  },
];
