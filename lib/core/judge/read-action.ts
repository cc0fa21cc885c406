import type { Action } from "@/lib/contract/request";
import { holdsSecret } from "./secrets";
import type { Part, ReadContext, Reading } from "./types";

/** Reads the original action. What it returns has its secrets masked, and is safe to record. */
export function readAction(action: Action, _context: ReadContext): Reading {
  const parts: Part[] = [{ findings: [{ effect: "unknown", sentence: "Sayso doesn't know this action." }] }];
  if (holdsSecret(action)) parts.push({ findings: [{ effect: "secrets", sentence: "Contains a secret." }] });
  return { parts };
}
