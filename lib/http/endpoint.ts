import type { Context } from "hono";
import { z } from "zod";
import type { Access, Declaration } from "@/lib/contract/endpoints/declaration";
import { label, requestObject } from "@/lib/contract/fields";
import { LIMITS } from "@/lib/contract/limits";
import type { Actor } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import { validate } from "@/lib/core/validate";
import { ENDING_EVENTS } from "./credentials";
import type { ApiEnv } from "./api-env";
import type { App } from "./app";
import { type ActorByAccess, authorize } from "./access";
import { ProjectNames } from "./project-names";
import { Quota } from "./quota";
import { readJsonBody } from "./read-body";
import { replyWithJson } from "./reply";
import { Turn } from "./turn";

type Parsed<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape, z.core.$strict>>;

interface HandlerInput<Who extends Access, Params extends z.ZodRawShape, Query extends z.ZodRawShape, Body> {
  app: App;
  actor: ActorByAccess[Who];
  params: Parsed<Params>;
  query: Parsed<Query>;
  body: Body;
  idempotencyKey: string | undefined;
  http: Context<ApiEnv>;
  /** Already taken for the body, and for a decision that the path names. */
  turn: Turn;
}

export interface Endpoint {
  declaration: Declaration;
  serve(app: App, http: Context<ApiEnv>): Promise<Response>;
}

const openRequests = new Quota(
  LIMITS.openRequests,
  `You have the limit of ${LIMITS.openRequests.toLocaleString("en")} requests open, counting those that wait.`,
);

// The header is a quoted string in its specification, and bare in most clients.
const idempotencyKeySchema = label(255)
  .transform((key) => key.replace(/^"(.+)"$/, "$1"))
  .optional();

export function endpoint<Who extends Access, Params extends z.ZodRawShape, Query extends z.ZodRawShape, Body, Output>(
  declaration: Declaration<Who, Params, Query, Body, Output>,
  handle: (
    input: HandlerInput<Who, Params, Query, Body>,
  ) => NoInfer<Output> | Response | Promise<NoInfer<Output> | Response>,
): Endpoint {
  const paramsSchema = z.object(declaration.params);
  const { query = {} } = declaration;
  const querySchema = declaration.ignoresOtherQuery ? z.object(query) : requestObject(query);
  const namesDecision = declaration.path.startsWith("/api/v1/decisions/{id}");
  const projectNames = new ProjectNames(declaration as Declaration);

  async function call(app: App, http: Context<ApiEnv>, actor: Actor | null, turn: Turn): Promise<unknown> {
    const { req } = http;
    const authorizedAt = app.store.feed.seq;
    // A form's empty field, as in `?status=&q=drop`, is no filter.
    const givenQuery = Object.entries(req.query()).filter(([, value]) => value.trim() !== "");
    const given = {
      app,
      http,
      actor,
      turn,
      params: validate(paramsSchema, req.param(), "path"),
      query: validate(querySchema, Object.fromEntries(givenQuery), "query"),
      body: declaration.body && validate(declaration.body, await readJsonBody(req, actor, turn)),
      idempotencyKey: declaration.idempotent
        ? validate(idempotencyKeySchema, req.header("idempotency-key"), "Idempotency-Key")
        : undefined,
    };
    await turn.take(0);
    if (namesDecision) await turn.take(await app.store.states.bytesToRead((given.params as { id: string }).id));
    if (turn.isHeavy && http.env?.outgoing?.destroyed)
      throw new Refusal("storage_unavailable", "The caller went away before their turn came.");
    // A body or a turn can take minutes to come, and the caller may have lost their access meanwhile.
    if (app.store.cache.hasHappenedSince(authorizedAt, ENDING_EVENTS))
      given.actor = await authorize(app, req, declaration.access);
    if (declaration.status) http.status(declaration.status);
    const directory = projectNames.areUsed ? await app.store.directory.read() : undefined;
    const input = directory?.hasRenamedProjects ? projectNames.toKeys(given, directory, given.actor) : given;
    // Not awaited, so that a request that is held open does not keep its body.
    return handle(input as HandlerInput<Who, Params, Query, Body>);
  }

  return {
    declaration,
    async serve(app, http) {
      const actor = await authorize(app, http.req, declaration.access);
      const close = actor && openRequests.take(actor);
      const turn = new Turn(actor);
      try {
        const output = await call(app, http, actor, turn);
        if (output instanceof Response) return output;
        const { latest } = app.store.directory;
        return replyWithJson(
          http,
          actor,
          latest.hasRenamedProjects ? projectNames.toNames(output, latest, actor) : output,
        );
      } finally {
        turn.leave();
        close?.();
      }
    },
  };
}
