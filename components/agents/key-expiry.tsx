import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Field } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { RelativeTime } from "@/components/ui/relative-time";
import { useClock } from "@/components/ui/use-clock";
import type { Key } from "@/lib/contract/agents";
import { hasExpired } from "@/lib/core/key-expiry";

const DAY_MS = 86_400_000;
const SOON_MS = 7 * DAY_MS;
const LISTED_DAYS = 30;
const LIFETIME_DAYS = [1, 7, 30, 90, 365];

/** The live keys, and those that expired lately and have no successor: they explain why something has stopped. */
export function useListedKeys(keys: Key[]): Key[] {
  const today = useClock((now) => Math.floor(now / DAY_MS));
  const since = new Date((today - LISTED_DAYS) * DAY_MS).toISOString();
  const hasSuccessor = ({ owner, host, createdAt }: Key): boolean =>
    keys.some((other) => other.owner.id === owner.id && other.host === host && other.createdAt > createdAt);
  return keys.filter(
    (key) => key.revokedAt === null || (key.revokedAt > since && hasExpired(key, key.revokedAt) && !hasSuccessor(key)),
  );
}

export function KeyExpiry({ apiKey: { expiresAt, revokedAt } }: { apiKey: Key }): ReactNode {
  const tone = useClock((now) => {
    if (expiresAt === null) return null;
    const left = Date.parse(expiresAt) - now;
    return left <= 0 || revokedAt !== null ? "danger" : left < SOON_MS ? "warning" : "neutral";
  });
  if (expiresAt === null || tone === null) return null;
  return (
    <Badge tone={tone}>
      {tone === "danger" ? "Expired" : "Expires"} <RelativeTime at={expiresAt} />
    </Badge>
  );
}

/** Its value is in seconds, and empty for a key that never expires. */
export function LifetimeField(): ReactNode {
  return (
    <Field label="Key expires">
      <Select name="lifetime">
        <option value="">Never</option>
        {LIFETIME_DAYS.map((days) => (
          <option key={days} value={(days * DAY_MS) / 1000}>
            In {plural(days, "day")}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function lifetimeIn(form: FormData): number | undefined {
  return Number(form.get("lifetime")) || undefined;
}
