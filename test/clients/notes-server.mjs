// An MCP server for the proxy's tests. Each tool replies with what it received, as JSON.
import { fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const echo = (received) => ({ content: [{ type: "text", text: JSON.stringify(received) }] });

serveStdio(() => {
  const server = new McpServer({ name: "notes", version: "1" });
  let calls = 0;
  const properties = {
    action: { type: "string", enum: ["list", "delete"] },
    folder: { type: "string" },
    limit: { type: "number", default: 10 },
  };
  const inputSchema = fromJsonSchema({ type: "object", properties, required: ["action", "folder"] });
  server.registerTool("get_notes", { inputSchema }, (input) => echo({ input, calls: ++calls }));

  // The package makes this a request of the server's in the older revision, and `input_required` in the newer.
  server.registerTool("get_report", { inputSchema: fromJsonSchema({ type: "object" }) }, ({ form }, { mcpReq }) => {
    const response = mcpReq.inputResponses?.form;
    if (response) return echo({ response, calls: ++calls });
    const params = { message: "Who is it **for**?", requestedSchema: { type: "object", ...JSON.parse(atob(form)) } };
    return inputRequired({ inputRequests: { form: inputRequired.elicit(params) } });
  });
  return server;
});
