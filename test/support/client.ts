export interface Reply {
  status: number;
  headers: Headers;
  text: string;
  /** The parsed body, when it is JSON. */
  body: any;
}

/** Calls the API over HTTP, with a key or with none. */
export class ApiClient {
  constructor(
    readonly url: string,
    readonly key?: string,
  ) {}

  /** A path that does not start with `/api` is taken to be under `/api/v1`. A string or bytes are sent as they are. */
  async send(method: string, path: string, body?: unknown, headers: Record<string, string> = {}): Promise<Reply> {
    const response = await fetch(this.url + (path.startsWith("/api") ? path : `/api/v1${path}`), {
      method,
      headers: {
        ...(this.key && { authorization: `Bearer ${this.key}` }),
        "content-type": "application/json",
        ...headers,
      },
      body: typeof body === "string" || body instanceof Uint8Array ? (body as BodyInit) : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = /^application\/(problem\+)?json\b(?!l)/.test(response.headers.get("content-type") ?? "");
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson && text ? JSON.parse(text) : undefined,
    };
  }

  get(path: string): Promise<Reply> {
    return this.send("GET", path);
  }

  post(path: string, body?: unknown, headers?: Record<string, string>): Promise<Reply> {
    return this.send("POST", path, body, headers);
  }

  put(path: string, body: unknown): Promise<Reply> {
    return this.send("PUT", path, body);
  }

  /** The body of a call that must succeed. */
  async ok(method: string, path: string, body?: unknown): Promise<any> {
    const reply = await this.send(method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} gave ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  /** Creates a decision, and returns it. */
  ask(request: object): Promise<any> {
    return this.ok("POST", "/decisions", request);
  }

  /** Replies to a decision's stage, or with an object gives its `answers`, and returns the decision. */
  answer({ id, version }: { id: string; version: number }, reply: string | object, extra: object = {}): Promise<any> {
    const given = typeof reply === "string" ? { reply } : { answers: reply };
    return this.ok("POST", `/decisions/${id}/answer`, { version, ...given, ...extra });
  }

  decision({ id }: { id: string }, waitSeconds = 0): Promise<any> {
    return this.ok("GET", `/decisions/${id}?wait=${waitSeconds}`);
  }
}

export const PASSWORD = "a long test password";

export function shell(
  command: string,
  cwd = "/srv/shop",
): { action: { tool: string; input: { command: string }; cwd: string } } {
  return { action: { tool: "shell", input: { command }, cwd } };
}
