import type { Fetch } from "@/lib/sdk/connection";

/** `fetch` over `node:http`. Node's own takes longer to load than the rest of a hook takes to run. */
export const nodeFetch: Fetch = (url, { body, signal, ...options }) =>
  new Promise((resolve, reject) => {
    // An `import` of these would evaluate their lazy exports, which load that same `fetch`.
    const { request } = /^https:/i.test(url) ? process.getBuiltinModule("https") : process.getBuiltinModule("http");
    const outgoing = request(url, options, (response) => {
      let text = "";
      response
        .setEncoding("utf8")
        .on("data", (chunk: string) => (text += chunk))
        .on("error", reject)
        .on("end", () =>
          resolve({
            status: response.statusCode ?? 0,
            headers: { get: (name) => response.headers[name]?.toString() ?? null },
            text: async () => text,
          }),
        );
    });
    signal.addEventListener("abort", () => outgoing.destroy(signal.reason));
    outgoing.on("error", reject).end(body);
  });
