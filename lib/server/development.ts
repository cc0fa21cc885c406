import { type Application, openApplication } from "./application";
import { readConfig } from "./config";
import { greeting } from "./greeting";

// Next reloads this module with each edit, and only a global lets the new copy close the old one's timers and database.
const shared = globalThis as { saysoApplication?: Promise<Application> };
let current: Promise<Application> | undefined;

async function reopen(previous: Promise<Application> | undefined): Promise<Application> {
  await previous?.then(
    (application) => application.close(),
    () => {},
  );
  const application = await openApplication(readConfig(process.env));
  if (!previous) console.log(await greeting(application.app));
  return application;
}

/** The API under `next dev`. The database is opened by the first request, never by an import. */
export async function handleApiRequest(request: Request): Promise<Response> {
  current ??= shared.saysoApplication = reopen(shared.saysoApplication);
  return (await current).api.fetch(request, {});
}
