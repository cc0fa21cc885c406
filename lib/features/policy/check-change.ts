import type { OrganisationChange } from "@/lib/contract/policy";
import type { Person } from "@/lib/core/actor";
import { refuseTokens } from "@/lib/core/decision/secret-values";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import { runTask } from "@/lib/http/run-task";

const MOST_ERRORS = 20;

/** What holds for a change to either policy, whatever is saved by then. */
export async function checkChange(app: App, admin: Person, change: OrganisationChange): Promise<void> {
  refuseTokens(change);
  const { rules = [] } = change;
  const errors = (await runTask(app, { actor: admin, about: rules }, "checkExamples", rules)).slice(0, MOST_ERRORS);
  const detail = errors.slice(0, 3).map(({ message }) => message);
  if (errors.length > 0) throw new Refusal("invalid_request", detail.join(" "), { errors });
}

export function requireLatest({ version: edited }: OrganisationChange, latest: number): void {
  if (edited === undefined || edited === latest) return;
  throw new Refusal(
    "stale_version",
    `Someone saved version ${latest} while you edited version ${edited}. Load it and make your change again.`,
  );
}
