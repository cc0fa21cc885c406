import type { JsonObject } from "@/lib/contract/json";
import type { SkillDefinition } from "@/lib/contract/skill";

export interface Example {
  name: string;
  /** What it shows. */
  label: string;
  definition: SkillDefinition;
  values?: JsonObject;
  rest?: JsonObject;
}

const REGIONS = [
  { const: "eu", title: "Frankfurt" },
  { const: "us", title: "Virginia" },
];

export const EXAMPLES: [Example, ...Example[]] = [
  {
    name: "deploy",
    label: "Stages that depend on earlier answers",
    definition: {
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
    },
    values: { service: "check" },
  },
  {
    name: "read-logs",
    label: "Sources that disagree",
    definition: {
      effects: ["read"],
      schema: { type: "object", properties: { region: { oneOf: REGIONS } }, required: ["region"] },
    },
    rest: {
      candidates: [
        { field: "region", value: "Frankfurt", source: "the ticket" },
        { field: "region", value: "us", source: "the alert" },
      ],
    },
  },
  {
    name: "move-ticket",
    label: "A state change that is not allowed",
    definition: {
      effects: ["external"],
      schema: {
        type: "object",
        properties: { ticket: { type: "string", pattern: "^[A-Z]+-\\d+$" } },
        required: ["ticket"],
      },
      states: { Backlog: { next: ["In Progress", "Cancelled"] }, "In Progress": { next: ["Done"] } },
    },
    values: { ticket: "PSN-29" },
    rest: { transition: { from: "Backlog", to: "Done" } },
  },
];
