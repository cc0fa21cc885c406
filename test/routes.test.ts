import { describe, expect, it } from "vitest";
import { useServer } from "./support/server";
import { PROVIDERS } from "./support/storage";

/** Written by hand, so that it is not the routes' own declarations that are checked against themselves. */
const WHO_MAY_CALL = {
  "nobody agent approver auditor admin": `
    GET /api/health, GET /api/openapi.json, GET /setup, POST /setup, POST /sign-in,
    GET /sign-on, GET /sign-on/callback, POST /sign-in/passkey, POST /sign-in/passkey/challenge,
    POST /connect/code, POST /connect/token, POST /connect/cancel,
    POST /links/inspect, POST /join, POST /reset-password`,
  "agent approver auditor admin": `
    GET /me, GET /decisions, GET /decisions/{id}, POST /judge, POST /preview, GET /skills, GET /skills/{name},
    GET /skills/{name}/versions, GET /runs, GET /runs/{runId}, GET /batches/{id}`,
  agent: `
    POST /decisions, POST /batches, POST /decisions/{id}/cancel, POST /decisions/{id}/claim,
    POST /decisions/{id}/outcome, POST /outcomes, GET /api/mcp, POST /api/mcp`,
  "agent admin": "PUT /skills/{name}",
  "approver auditor admin": `
    GET /events, GET /projects, GET /projects/{name}/grants, GET /grants, GET /decisions/{id}/replay, GET /decisions/{id}/earlier,
    GET /decisions/{id}/replay/today, GET /runs/{runId}/replay, GET /keys, POST /keys, DELETE /keys/{id},
    GET /me/sign-in-methods, POST /passkeys, POST /passkeys/challenge, PATCH /passkeys/{id}, DELETE /passkeys/{id},
    POST /passkeys/{id}/confirm,
    POST /sign-out, POST /me/password, GET /observing`,
  "approver admin": `
    POST /decisions/{id}/answer, POST /decisions/{id}/deny, POST /decisions/{id}/back, POST /decisions/{id}/seen,
    POST /connect/inspect, POST /connect/confirm, POST /connect/refuse,
    POST /answers, POST /runs/{runId}/pause, POST /runs/{runId}/resume, POST /runs/{runId}/stop,
    DELETE /grants/{id}, PATCH /agents/{id}, POST /batches/{id}/answer, POST /batches/{id}/back, POST /batches/{id}/deny`,
  "auditor admin": `
    GET /audit/export, GET /audit/events, GET /audit/people, GET /audit/verify, GET /audit/status,
    GET /audit/checkpoint, GET /audit/checkpoints, GET /audit/keys, GET /dashboard, GET /agents, GET /users,
    GET /projects/{name}/policy, GET /policy, GET /groups, GET /audit/weight, GET /api/metrics`,
  admin: `
    PUT /policy, POST /policy/try, POST /policy/backtest, PUT /groups/{name}, DELETE /groups/{name}, GET /stranded,
    POST /stranded/preview, PUT /projects/{name}/policy, POST /projects/{name}/policy/try,
    POST /projects/{name}/policy/backtest, PUT /projects/{name}/escalation, GET /escalations, PATCH /projects/{name},
    PATCH /users/{id}, POST /invitations, POST /users/{id}/reset-link, GET /links, DELETE /links/{id},
    GET /sign-in-methods, DELETE /users/{id}/sign-on,
    GET /destinations, POST /destinations, PATCH /destinations/{id}, DELETE /destinations/{id},
    POST /destinations/{id}/test, POST /destinations/{id}/secret, GET /deliveries, POST /deliveries/{id}/retry,
    GET /restore, POST /restore/reviewed, POST /decisions/{id}/erase, POST /audit/erase/preview, POST /audit/erase,
    POST /audit/compact, GET /retention, GET /projects/{name}/retention, PUT /projects/{name}/retention,
    POST /projects/{name}/retention/preview, POST /skills/{name}/retire, POST /skills/{name}/reinstate`,
};

const EXPECTED = Object.fromEntries(
  Object.entries(WHO_MAY_CALL).flatMap(([who, routes]) => routes.split(",").map((route) => [route.trim(), who])),
);

describe.each(PROVIDERS)("every route in the OpenAPI document, on %s", (provider) => {
  const server = useServer(provider);

  it("lets in exactly whom it should", async () => {
    const keys = {
      nobody: undefined,
      "a made-up key": `sayso_${"0".repeat(64)}`,
      agent: (await server.agent()).key,
      approver: (await server.person("approver")).key,
      auditor: (await server.person("auditor")).key,
      admin: server.admin.key,
    };
    const { paths } = await server.anonymous.ok("GET", "/api/openapi.json");
    const operations = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path]),
    );

    const admitted = {};
    for (const [method, path] of operations) {
      const route = `${method} ${path.replace("/api/v1", "")}`;
      const isPublic = EXPECTED[route]?.startsWith("nobody");
      const callers = [];
      for (const [caller, key] of Object.entries(keys)) {
        const response = await fetch(server.url + path.replace(/\{\w+\}/g, "default"), {
          method,
          headers: key ? { authorization: `Bearer ${key}` } : {},
          body: method === "GET" ? undefined : "{}",
        });
        await response.body?.cancel();
        expect(response.status, `${route} as ${caller}`).toBeLessThan(500);
        const refusal = caller === "nobody" || caller === "a made-up key" ? 401 : 403;
        if (response.status !== refusal && !(isPublic && caller === "a made-up key")) callers.push(caller);
      }
      admitted[route] = callers.join(" ");
    }
    expect(admitted).toEqual(EXPECTED);
  });
});
