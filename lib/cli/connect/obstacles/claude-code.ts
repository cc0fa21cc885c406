import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { disablingAllHooks, machineFolder, settingsIn, type Surroundings } from "./surroundings";

const MANAGED = machineFolder({
  linux: "/etc/claude-code",
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:/Program Files/ClaudeCode",
});
/** What `--bare` and `--safe-mode` set. */
const VARIABLES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

export function managedSettingsFiles(): string[] {
  const parts = path.join(MANAGED, "managed-settings.d");
  return [
    path.join(MANAGED, "managed-settings.json"),
    ...(existsSync(parts) ? readdirSync(parts).map((name) => path.join(parts, name)) : []),
  ];
}

export function claudeCodeObstacles({ clientHome, folder, root, environment }: Surroundings): string[] {
  const managed = managedSettingsFiles();
  const own = [
    path.join(clientHome, "settings.json"),
    path.join(folder, ".claude/settings.json"),
    ...[folder, root].map((place) => path.join(place, ".claude/settings.local.json")),
  ];
  return [
    ...disablingAllHooks([...own, ...managed]),
    ...managed.filter(allowsOnlyItsOwn).map((file) => `${file} allows only an administrator's hooks.`),
    ...VARIABLES.filter((name) => /^(?:1|true|yes|on)$/i.test(environment[name]?.trim() ?? "")).map(
      (name) => `${name} turns the hook off. Unset it.`,
    ),
  ];
}

function allowsOnlyItsOwn(file: string): boolean {
  const { allowManagedHooksOnly, strictPluginOnlyCustomization: locked } = settingsIn(file);
  return allowManagedHooksOnly === true || locked === true || (Array.isArray(locked) && locked.includes("hooks"));
}
