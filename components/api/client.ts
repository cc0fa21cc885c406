import type { z } from "zod";
import type { Declaration } from "@/lib/contract/endpoints/declaration";
import { problemSchema, type Problem } from "@/lib/contract/problem";
import { Refusal } from "@/lib/core/refusal";
import { validate } from "@/lib/core/validate";

/** A refusal by the server, or with the code `unreachable` a failure to reach it. Its message is fit to show. */
export class ApiError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.detail);
  }

  /** What the server said about one field of the request. */
  fieldError(path: string): string | undefined {
    return this.problem.errors?.find((error) => error.path === path)?.message;
  }
}

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: ApiError;
  }
}

/** A declaration whose reply is JSON. */
export type JsonEndpoint<Reply = unknown> = Declaration & { response: z.ZodType<Reply> };

type Values<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

type Params<Declared> = Declared extends { params: infer Shape extends z.ZodRawShape }
  ? { params: Values<Shape> }
  : { params?: never };

type Query<Given> = object extends Given ? { query?: Given } : { query: Given };

/** Empty and undefined values are left out. */
export type Search<Declared> = Declared extends { query: infer Shape extends z.ZodRawShape }
  ? Query<Values<Shape>> & {
      /** More of the query, as the page's address has it. It can hold any text, which is for the server to judge. */
      filters?: Partial<Record<keyof Shape, string>>;
    }
  : { query?: never; filters?: never };

export type BodyOf<Declared> = Declared extends { body: z.ZodType<infer Body> } ? Body : never;
type Body<Declared> = Declared extends { body: z.ZodType } ? { body: BodyOf<Declared> } : { body?: never };

/** The argument may be left out where the endpoint needs nothing. */
type Argument<Given> = object extends Given ? [given?: Given] : [given: Given];

interface Address {
  params?: Record<string, unknown>;
  query?: Record<string, unknown>;
  filters?: Record<string, unknown>;
}

interface Options {
  signal?: AbortSignal;
  /** A key to act with, in place of the signed-in person. */
  key?: string;
  /** It is still sent if the tab closes. */
  outlivesPage?: boolean;
}

/** In characters. A browser refuses to keep more than 64 KB of requests alive. */
const LONGEST_KEPT_ALIVE = 8000;

export function failure(code: string, detail: string, status = 0): ApiError {
  return new ApiError({ type: "about:blank", title: detail, status, code, detail });
}

function urlOf({ path }: Declaration, { params = {}, query, filters }: Address): string {
  const given = Object.entries({ ...filters, ...query }).filter(([, value]) => (value ?? "") !== "");
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  const filled = path.replace(/\{(\w+)\}/g, (_match, name: string) => encodeURIComponent(String(params[name])));
  return `${filled}${search && `?${search}`}`;
}

/** The address of an endpoint, for downloads and streams. */
export function apiUrl<Declared extends Declaration>(
  declaration: Declared,
  ...[address]: Argument<Params<Declared> & Search<Declared>>
): string;
export function apiUrl(declaration: Declaration, address: Address = {}): string {
  return urlOf(declaration, address);
}

/** Makes a body of JSON that a person wrote, or throws what the server would say against it. */
export function checkedBody<Body>({ body }: { body: z.ZodType<Body> }, written: unknown): Body {
  try {
    return validate(body, written);
  } catch (error) {
    throw error instanceof Refusal ? failure(error.code, error.message, 400) : error;
  }
}

/** Calls an endpoint and parses its reply, or throws an ApiError. Its declaration says what it takes and gives. */
export function api<Declared extends JsonEndpoint>(
  declaration: Declared,
  ...[call]: Argument<Params<Declared> & Search<Declared> & Body<Declared> & Options>
): Promise<z.output<Declared["response"]>>;
export async function api(
  declaration: JsonEndpoint,
  call: Address & Options & { body?: unknown } = {},
): Promise<unknown> {
  const { body, signal, key, outlivesPage } = call;
  const text = body === undefined ? undefined : JSON.stringify(body);
  const response = await fetch(urlOf(declaration, call), {
    method: declaration.method.toUpperCase(),
    signal,
    keepalive: outlivesPage && (text?.length ?? 0) < LONGEST_KEPT_ALIVE,
    credentials: key ? "omit" : "same-origin",
    headers: {
      ...(body !== undefined && { "Content-Type": "application/json" }),
      ...(key && { Authorization: `Bearer ${key}` }),
    },
    body: text,
  }).catch((error: unknown) => {
    if (error instanceof DOMException && error.name === "TimeoutError")
      throw failure("unreachable", "Sayso did not reply in time.");
    throw failure("unreachable", "Sayso cannot be reached. Check your connection and try again.");
  });
  const json: unknown = await response.json().catch(() => undefined);
  if (!response.ok) {
    const problem = problemSchema.safeParse(json);
    // The server's own words for this are meant for a program with a key.
    if (response.status === 401 && !key && declaration.access !== "public")
      throw failure("unauthenticated", "Your sign-in ended.", 401);
    throw problem.success
      ? new ApiError(problem.data)
      : failure("unreachable", `The server answered with status ${response.status}.`, response.status);
  }
  const parsed = declaration.response.safeParse(json);
  if (parsed.success) return parsed.data;
  console.error(parsed.error);
  throw failure("unexpected_response", "The server's answer was not understood. Reload the page.", response.status);
}
