// Tool definitions as MCP, Anthropic and OpenAI write them. JSON Schema ignores keys that it does not know, so one
// of these taken for a schema would be valid, and would ask nothing.
import type { Effect } from "./effects";
import { isJsonObject, type Json, type JsonObject } from "./json";

export const DESCRIPTION_LENGTH = 2000;

export interface Tool {
  name?: string;
  /** In the form of a skill's definition, and not yet validated as one. */
  definition: JsonObject & { schema: JsonObject };
}

export interface FoundTools {
  tools: Tool[];
  /** Why each other entry is no tool. */
  faults: string[];
}

const SCHEMA_HOLDERS = ["inputSchema", "input_schema", "parameters", "parametersJsonSchema", "schema"];
const SCHEMA_SIGNS = ["properties", "$ref", "allOf", "anyOf", "oneOf"];

function isSchema(value: JsonObject): boolean {
  return value.type === "object" || SCHEMA_SIGNS.some((key) => key in value);
}

function isTool(value: JsonObject): boolean {
  return value.type === "function" || isJsonObject(value.function) || SCHEMA_HOLDERS.some((key) => key in value);
}

/** A server's word that a tool is harmless is not taken: only its warnings are. */
function risksIn(annotations: Json | undefined): Effect[] {
  const { destructiveHint, openWorldHint, readOnlyHint } = isJsonObject(annotations) ? annotations : ({} as JsonObject);
  return [
    ...(destructiveHint === true ? (["destructive"] as const) : []),
    ...(openWorldHint === true && readOnlyHint !== true ? (["external"] as const) : []),
  ];
}

function shortened(text: string): string {
  return text.length > DESCRIPTION_LENGTH ? `${text.slice(0, DESCRIPTION_LENGTH - 1).toWellFormed()}…` : text;
}

function readTool(entry: Json, place: string): Tool | string {
  if (!isJsonObject(entry)) return `${place} is not a tool definition.`;
  const tool = isJsonObject(entry.function) ? { ...entry, ...entry.function } : entry;
  const name = typeof tool.name === "string" ? tool.name : undefined;
  const holder = SCHEMA_HOLDERS.find((key) => (tool[key] ?? null) !== null);
  // Only a function may leave its parameters out. A provider's built-in tool has some that it does not list.
  if (!holder && tool.type !== "function") return `${name ?? place} has no schema of its input.`;
  const schema = holder ? tool[holder] : { type: "object", properties: {} };
  if (!isJsonObject(schema)) return `The ${holder} of ${name ?? place.toLowerCase()} must be a JSON object.`;
  const { description, templates, states } = tool;
  const effects = [...new Set([...[tool.effects ?? []].flat(), ...risksIn(tool.annotations)])];
  return {
    name,
    definition: {
      ...(typeof description === "string" && description !== "" && { description: shortened(description) }),
      // OpenAI's strict mode requires every field, and marks an optional one by letting it be null.
      schema: tool.strict === true ? { ...schema, "x-null-if-absent": true } : schema,
      ...(effects.length > 0 && { effects }),
      ...(templates && { templates }),
      ...(states && { states }),
    },
  };
}

/** The tools in one definition, a list, a `tools/list` result or its JSON-RPC reply. Undefined for a plain schema. */
export function findTools(value: Json): FoundTools | undefined {
  if (Array.isArray(value)) {
    const read = value.map((entry, at) => readTool(entry, `Entry ${at + 1}`));
    return {
      tools: read.filter((one) => typeof one !== "string"),
      faults: value.length === 0 ? ["The list has no tools."] : read.filter((one) => typeof one === "string"),
    };
  }
  if (!isJsonObject(value) || isSchema(value)) return undefined;
  if (isTool(value)) return findTools([value]);
  const { tools, functions, functionDeclarations, result, jsonrpc } = value;
  const list = [tools, functions, functionDeclarations].find(Array.isArray);
  const found = findTools(list ?? result ?? null);
  return found ?? (jsonrpc ? { tools: [], faults: ["This JSON-RPC message holds no list of tools."] } : undefined);
}

/** The nearest name that a skill can have: `GitHub/Create Issue` gives `github.create-issue`. */
export function skillNameFor(toolName: string): string {
  return toolName
    .trim()
    .toLowerCase()
    .replaceAll("/", ".")
    .replace(/[^a-z0-9._:@-]+/g, "-")
    .replace(/^[^a-z0-9]+/, "")
    .slice(0, 100);
}
