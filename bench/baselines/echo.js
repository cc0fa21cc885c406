// The most that Node can do: read a JSON body and send it back.
import { createServer } from "node:http";

createServer((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", () => {
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify(JSON.parse(Buffer.concat(chunks).toString() || "{}")));
  });
}).listen(Number(process.env.PORT), "127.0.0.1");
