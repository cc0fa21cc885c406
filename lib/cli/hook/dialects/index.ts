import type { CodingAgent } from "@/lib/contract/coding-agents";
import type { Dialect } from "@/lib/cli/hook/dialect";
import { claudeCode } from "./claude-code";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { cursor } from "./cursor";
import { gemini } from "./gemini";

export const DIALECTS: Record<CodingAgent, Dialect> = { "claude-code": claudeCode, codex, gemini, cursor, copilot };
