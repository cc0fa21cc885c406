import type { Status } from "@/lib/contract/decision";
import type { SettledValue } from "@/lib/contract/question";
import { withinLine } from "./within-line";

export interface SummaryInput {
  title: string;
  status: Status;
  values: SettledValue[];
  note?: string;
}

const OPENINGS: Record<Status, string> = {
  pending: "Waiting for an answer",
  approved: "Approved",
  denied: "Denied",
  expired: "Not answered in time",
  cancelled: "Withdrawn",
};
const CELL_LENGTH = 200;

function cell(text: string): string {
  const characters = [...text.slice(0, 2 * CELL_LENGTH + 1)];
  const short = characters.length > CELL_LENGTH ? `${characters.slice(0, CELL_LENGTH).join("")}…` : text;
  return withinLine(short).replace(/[\\|`*<[]/g, "\\$&");
}

function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** A sentence and, for an approval with values, a Markdown table of them. */
export function summarize({ title, status, values, note }: SummaryInput): string {
  const opening = sentence(`${OPENINGS[status]}: ${withinLine(title)}`) + (note ? ` Note: ${withinLine(note)}` : "");
  if (status !== "approved" || values.length === 0) return opening;
  const rows = values.map(({ id, label, source }) => `| ${[id, label, source].map(cell).join(" | ")} |`);
  return [opening, "", "| Parameter | Value | Source |", "| --- | --- | --- |", ...rows].join("\n");
}
