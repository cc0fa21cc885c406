import type { Fetch } from "@/lib/sdk/connection";

/** `fetch` over `node:http`. Node's own takes longer to load than the rest of a hook takes to run. */
export const nodeFetch: Fetch = (url, { body, signal, ...options }) =>
  new Promise((resolve, reject) => {
    // An `import` of these would evaluate their lazy exports, which load that same `fetch`.
    const { request } = /^https:/i.test(url) ? process.getBuiltinModule("https") : process.getBuiltinModule("http");
    // A reply that switches protocols closes the request with neither a response nor an error.
    const onClose = (): void => reject(new Error("the reply is not HTTP"));
    const outgoing = request(url, options, (response) => {
      outgoing.off("close", onClose);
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
    outgoing.on("error", reject).on("close", onClose).end(body);
  });
