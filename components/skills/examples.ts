import type { Effect } from "@/lib/contract/effects";
import type { JsonObject } from "@/lib/contract/json";

/** What the playground opens with: an example, or a registered skill. */
export interface Starter {
  name: string;
  description?: string;
  effects?: Effect[];
  schema: JsonObject;
  templates?: JsonObject;
  states?: JsonObject;
  project?: string | null;
  values?: JsonObject;
  rest?: JsonObject;
}

const REGIONS = [
  { const: "eu", title: "Frankfurt" },
  { const: "us", title: "Virginia" },
];

export const EXAMPLES: [Starter, ...Starter[]] = [
  {
    name: "deploy",
    description: "Stages that depend on earlier answers",
    effects: ["external"],
    schema: {
      type: "object",
      properties: {
        service: { enum: ["checkout", "search", "billing"] },
        environment: {
          enum: ["production", "staging"],
          "x-safe": "staging",
          "x-effects": { production: ["production"] },
        },
        region: { oneOf: REGIONS, "x-when": { environment: ["production"] } },
        replicas: { type: "integer", minimum: 1, maximum: 20, default: 3 },
      },
      required: ["service", "environment", "replicas"],
    },
    values: { service: "check" },
  },
  {
    name: "read-logs",
    description: "Sources that disagree",
    effects: ["read"],
    schema: { type: "object", properties: { region: { oneOf: REGIONS } }, required: ["region"] },
    rest: {
      candidates: [
        { field: "region", value: "Frankfurt", source: "the ticket" },
        { field: "region", value: "us", source: "the alert" },
      ],
    },
  },
  {
    name: "move-ticket",
    description: "A state change that is not allowed",
    effects: ["external"],
    schema: {
      type: "object",
      properties: { ticket: { type: "string", pattern: "^[A-Z]+-\\d+$" } },
      required: ["ticket"],
    },
    states: { Backlog: { next: ["In Progress", "Cancelled"] }, "In Progress": { next: ["Done"] } },
    values: { ticket: "PSN-29" },
    rest: { transition: { from: "Backlog", to: "Done" } },
  },
];
