import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

export type PortRange = [from: number, below: number];

/** Systems hand out ports above this range, so no connection takes one of these while its server starts or restarts. */
export const PORTS: PortRange = [20_000, 32_768];

export async function freePort(range = PORTS): Promise<number> {
  const port = randomInt(...range);
  const server = createServer().listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EADDRINUSE") return freePort(range);
    throw error;
  }
  await once(server.close(), "close");
  return port;
}
