import type { Author } from "@/lib/core/actor";
import { Refusal } from "@/lib/core/refusal";
import type { App } from "@/lib/http/app";
import { expectedKid, kidOf, SECRET_CHANGED, standingOfSecret } from "./standing";

export interface SecretChange {
  /** Empty if there is none at hand. */
  from: string;
  to: string;
  /** Go on, even though `from` is not the data's secret. */
  isLost: boolean;
}

/** One commit, and nothing at all if the data already belongs to the new secret, so it is safe to run again. */
export function changeSecret(app: App, by: Author, { from, to, isLost }: SecretChange): Promise<void> {
  return app.store.write(async (commit) => {
    const { tx } = commit;
    const expected = await expectedKid(tx);
    if (expected === kidOf(to)) return;
    if ((await standingOfSecret(tx, to)) === "retired")
      throw new Refusal("conflict", "That secret was replaced before. Make a new one.");
    const isRight = (await standingOfSecret(tx, from)) === "right";
    if (!isRight && !isLost) {
      throw new Refusal(
        "conflict",
        "The present secret is missing, or is not the one that this data was written with. Nothing was changed. " +
          "Put the right one back or, if it is gone, add --lost: notification destinations must then be entered again.",
      );
    }
    await app.announce("secret.changed", commit, { from, to });
    const previousKid = expected ?? (from === to ? null : kidOf(from));
    commit.record({ type: SECRET_CHANGED, by, data: { kid: kidOf(to), previousKid, wasLost: !isRight } });
  });
}
