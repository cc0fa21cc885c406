import { existsSync } from "node:fs";
import type { RequestListener } from "node:http";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The bundle's depth below the package differs from the source's. */
function packageRoot(folder = dirname(fileURLToPath(import.meta.url))): string {
  return existsSync(join(folder, "package.json")) ? folder : packageRoot(dirname(folder));
}

export async function openPages(hostname: string, port: number): Promise<RequestListener> {
  const { default: next } = await import("next");
  const pages = next({ dir: packageRoot(), dev: false, hostname, port });
  await pages.prepare();
  const handle = pages.getRequestHandler();
  return (request, response) => void handle(request, response);
}
