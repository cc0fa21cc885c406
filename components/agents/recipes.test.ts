import { expect, it } from "vitest";
import { recipeIdFor } from "./recipes";

it.each([
  ["claude-code", "claude-code"],
  ["Codex_2", "codex"],
  ["mcp-files", "mcp"],
  ["mcp-proxy-files", "mcp-proxy"],
  ["ai-support", "ai"],
  ["airflow", "shell"],
])("opens the set-up of %s on the recipe %s", (agentName, id) => {
  expect(recipeIdFor(agentName)).toBe(id);
});
