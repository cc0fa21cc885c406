import { realpathSync } from "node:fs";
import path from "node:path";
import canonicalize from "canonicalize";
import { installedHooks, type InstalledHook } from "@/lib/cli/connect/edit-settings";
import type { JsonObject } from "@/lib/contract/json";
import { sha256 } from "@/lib/core/record/chain";
import { decidingSetting, machineFolder, settingsIn, valueAt, type Surroundings } from "./surroundings";

export const MACHINE = machineFolder({
  linux: "/etc/codex",
  darwin: "/etc/codex",
  win32: "C:/ProgramData/OpenAI/Codex",
});

export function codexObstacles({ settings, here, clientHome, folder, root }: Surroundings): string[] {
  const userFile = path.join(clientHome, "config.toml");
  const config = settingsIn(userFile);
  const trust = [folder, root].map((place) => valueAt(config, "projects", place, "trust_level")).find(Boolean);
  const folderFiles = trust === "trusted" ? [root, folder].map((place) => path.join(place, ".codex/config.toml")) : [];
  const requirements = path.join(MACHINE, "requirements.toml");
  const files = [path.join(MACHINE, "config.toml"), userFile, ...folderFiles, requirements];
  const feature = decidingSetting(files, "features", "hooks") ?? decidingSetting(files, "features", "codex_hooks");
  const gate = installedHooks(settingsIn(settings)).find(({ event }) => event === "PreToolUse");
  return [
    ...(feature?.value === false ? [`"features" in ${feature.file} turns hooks off. Remove that line.`] : []),
    ...(settingsIn(requirements).allow_managed_hooks_only === true
      ? [`${requirements} allows only an administrator's hooks.`]
      : []),
    ...(here && trust !== "trusted"
      ? ["Codex skips a folder's hooks until you trust the folder. Start it here, and trust it."]
      : []),
    ...(gate ? distrustOf(gate, settings, config) : []),
  ];
}

/** Codex keeps a digest of each hook that its user has trusted, under the hook's file and place. */
export function trustOf(hook: InstalledHook, settings: string): { key: string; digest: string } {
  const event = hook.event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
  const identity = { event_name: event, matcher: hook.matcher, hooks: [{ async: false, ...hook.handler }] };
  return {
    key: [settings, event, ...hook.position].join(":"),
    digest: `sha256:${sha256(canonicalize(identity) ?? "")}`,
  };
}

function distrustOf(hook: InstalledHook, settings: string, config: JsonObject): string[] {
  const state = [settings, path.join(realpathSync(path.dirname(settings)), path.basename(settings))]
    .map((file) => valueAt(config, "hooks", "state", trustOf(hook, file).key))
    .find(Boolean);
  if (valueAt(state, "enabled") === false)
    return ["The hook is switched off in Codex. Type /hooks there, and switch it on."];
  return valueAt(state, "trusted_hash") === trustOf(hook, settings).digest
    ? []
    : ["Codex skips a new or changed hook until you trust it. Start Codex, type /hooks and trust Sayso's."];
}
