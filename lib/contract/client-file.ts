// What the server, the pages and the command line agree on about the client that the server serves.

export const CLIENT_PATH = "/api/client.cjs";

/** On every reply of the API: which build of the client the server would serve. */
export const CLIENT_BUILD_HEADER = "sayso-client";

/** The file's last characters. A sign-in page, an error and a download that was cut short all lack them. */
export const CLIENT_ENDING = "//sayso";

/** It is the same in POSIX shells and in PowerShell. */
export const INSTALLED_COMMAND = "~/.sayso/bin/sayso";

/** It holds no `"`, `$`, `!` or backtick, so every shell passes it on as it is. */
const FETCH_AND_RUN = [
  // Only the client clears this. Node exits 0 when a connection closes so early that `fetch` never settles.
  "process.exitCode=1;",
  // The client follows no redirect either, and one could lead from HTTPS to code that anyone on the way can change.
  `fetch(path.posix.join(process.argv[1].trim(),'${CLIENT_PATH}'),{redirect:'error'}).then(r=>r.text())`,
  `.then(t=>t.endsWith('${CLIENT_ENDING}')?eval(t):Promise.reject('that is not its client'))`,
  `.catch(e=>console.error('Cannot get Sayso: '+(e.cause?.code??e.cause??e)))`,
].join("");

/** The line that fetches the client from a server, and runs a command with it against that server. */
export function fetchingLine(origin: string, command: string): string {
  // An IPv6 address has brackets, which a shell takes for a pattern.
  return `node -e "${FETCH_AND_RUN}" ${origin.includes("[") ? `"${origin}"` : origin} ${command}`;
}
