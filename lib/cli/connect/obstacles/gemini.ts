import path from "node:path";
import { decidingSetting, isInside, machineFolder, settingsIn, valueAt, type Surroundings } from "./surroundings";

export const MACHINE = machineFolder({
  linux: "/etc/gemini-cli",
  darwin: "/Library/Application Support/GeminiCli",
  win32: "C:/ProgramData/gemini-cli",
});

export function geminiObstacles(surroundings: Surroundings): string[] {
  const { clientHome, folder, environment } = surroundings;
  const system = environment.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(MACHINE, "settings.json");
  const defaults =
    environment.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || path.join(path.dirname(system), "system-defaults.json");
  const user = path.join(clientHome, "settings.json");
  const files = [...new Set([defaults, user, path.join(folder, ".gemini/settings.json"), system])];
  const enabled = decidingSetting(files, "hooksConfig", "enabled");
  const listsUs = (file: string): boolean =>
    [valueAt(settingsIn(file), "hooksConfig", "disabled")].flat().includes("sayso");
  return [
    ...(enabled?.value === false
      ? [`"hooksConfig" in ${enabled.file} turns all hooks off. Remove its "enabled".`]
      : []),
    ...files
      .filter(listsUs)
      .map((file) => `"hooksConfig" in ${file} lists the hook as disabled. Take "sayso" off the list.`),
    ...(isTrusted(surroundings, [defaults, user, system])
      ? []
      : [
          `Gemini CLI runs no hooks in a folder that it does not trust, such as ${folder}. Trust each folder when it asks, or with /permissions.`,
        ]),
  ];
}

function isTrusted({ clientHome, folder, environment }: Surroundings, files: string[]): boolean {
  const { GEMINI_RESTRICTED_MODE, GEMINI_CLI_TRUST_WORKSPACE, GEMINI_CLI_TRUSTED_FOLDERS_PATH } = environment;
  if (GEMINI_RESTRICTED_MODE === "true" || GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  if (GEMINI_CLI_TRUST_WORKSPACE === "true") return true;
  if (decidingSetting(files, "security", "folderTrust", "enabled")?.value === false) return true;
  // The longest path that covers the folder decides.
  const [, level] =
    Object.entries(settingsIn(GEMINI_CLI_TRUSTED_FOLDERS_PATH || path.join(clientHome, "trustedFolders.json")))
      .filter(([place, trust]) => isInside(folder, trust === "TRUST_PARENT" ? path.dirname(place) : place))
      .sort(([a], [b]) => b.length - a.length)[0] ?? [];
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}
