import type { CodingAgent } from "@/lib/contract/coding-agents";

export function keyAdvice(client: CodingAgent): string {
  return `Unset SAYSO_KEY to connect by a code in your browser, or on the server's machine run:\n  SAYSO_KEY=$(sayso key create --agent ${client}) sayso connect ${client}`;
}

export function isThisMachine(url: string): boolean {
  return ["localhost", "127.0.0.1", "[::1]"].includes(new URL(url).hostname);
}

export function addressWarnings(url: string): string[] {
  const isExposed = new URL(url).protocol === "http:" && !isThisMachine(url);
  return isExposed ? ["The address is plain HTTP, so the key and every tool call cross the network unencrypted."] : [];
}
