import type { z } from "zod";
import { label } from "@/lib/contract/fields";

export type Access = "public" | "any" | "agent" | "agent-or-admin" | "person" | "approver" | "auditor" | "admin";

/**
 * One declaration gives a route its access check, its validation, its entry in the OpenAPI document,
 * and the types of the pages' calls to it.
 */
export interface Declaration<
  Who extends Access = Access,
  Params extends z.ZodRawShape = z.ZodRawShape,
  Query extends z.ZodRawShape = z.ZodRawShape,
  Body = unknown,
  Output = unknown,
> {
  method: "get" | "post" | "put" | "patch" | "delete";
  /** In OpenAPI's form: `/api/v1/decisions/{id}`. */
  path: string;
  summary: string;
  access: Who;
  params?: Params;
  query?: Query;
  /** For a caller that adds keys of its own, which are otherwise refused. */
  ignoresOtherQuery?: boolean;
  body?: z.ZodType<Body>;
  /** The route honours an `Idempotency-Key` header. */
  idempotent?: boolean;
  status?: 200 | 201 | 302;
  /** The schema of a JSON reply, or the media types of a reply that the handler makes itself. */
  response: z.ZodType<Output> | readonly string[];
}

export const idParams = { id: label(100) };
