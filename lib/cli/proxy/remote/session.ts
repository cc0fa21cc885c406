import type { Json } from "@/lib/contract/json";

/** What `initialize` agreed, in the revisions that have it. */
export interface Session {
  opening: string;
  id?: string;
  revision: string;
  /** Ends its stream. */
  ended: AbortController;
  /** The server's own requests that have no reply yet, by their ids. */
  asked: Set<Json>;
}

export function headersOf(session: Session | undefined): Record<string, string> {
  if (!session) return {};
  return { "mcp-protocol-version": session.revision, ...(session.id && { "mcp-session-id": session.id }) };
}
