import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { usePages } from "@/components/api/use-pages";
import { AgentText } from "@/components/decision/agent-text";
import { DELIVERY_REFRESH_MS, SETTINGS, useSettingsChange } from "@/components/settings/queries";
import { Badge, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { plural } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/relative-time";
import { NoRows, Rows } from "@/components/ui/rows";
import { ShowOlder } from "@/components/ui/show-older";
import { Loaded } from "@/components/ui/states";
import { toastError } from "@/components/ui/toast";
import { useUrlState } from "@/components/ui/use-url-state";
import { listDeliveries, retryDelivery } from "@/lib/contract/endpoints/notifications";
import type { Delivery, Destination, WebhookEvent } from "@/lib/contract/notifications";
import { MESSAGE_UPDATE } from "@/lib/contract/slack";
import { EVENT_WORDS } from "./words";

const PAGE_SIZE = 20;

const STATUS_WORDS: Record<Delivery["status"], [label: string, tone: Tone]> = {
  pending: ["Queued", "neutral"],
  sent: ["Sent", "success"],
  failed: ["Failed", "danger"],
  skipped: ["Not needed", "neutral"],
};

function standingOf({ status, attempts, error, deferred }: Delivery): [label: string, tone: Tone] {
  if (deferred) return ["Held", "neutral"];
  if (status === "pending" && attempts > 0) return ["Retrying", "warning"];
  return status === "skipped" && error ? ["Not reached", "warning"] : STATUS_WORDS[status];
}

function DeliveryRow({ delivery, destination }: { delivery: Delivery; destination?: Destination }): ReactNode {
  const { id, type, title, decisionId, recipient, status, attempts, error, createdAt, nextAttemptAt } = delivery;
  const retry = useSettingsChange(() => api(retryDelivery, { params: { id } }));
  const isRetrying = status === "pending" && attempts > 0;
  const [label, tone] = standingOf(delivery);
  const facts = [
    type === MESSAGE_UPDATE ? "Message updated" : EVENT_WORDS[type as WebhookEvent],
    destination?.name,
    recipient,
    attempts > 1 && plural(attempts, "attempt"),
  ];
  return (
    <li className="flex items-start gap-3 px-3 py-2">
      <div className="min-w-0 flex-1">
        <p className="truncate">
          {decisionId ? (
            <Link href={`/d/${decisionId}`} className="hover:underline">
              <AgentText>{title}</AgentText>
            </Link>
          ) : (
            title
          )}
        </p>
        <p className="text-xs wrap-anywhere text-faint">
          {facts.filter(Boolean).join(" · ")} · <RelativeTime at={createdAt} />
        </p>
        {delivery.deferred && (
          <p className="mt-0.5 text-xs text-muted">They are at the inbox. It goes if they leave it unanswered.</p>
        )}
        {error && status === "skipped" && <p className="mt-0.5 text-xs wrap-anywhere text-muted">{error}</p>}
        {error && status !== "skipped" && (
          <p className="mt-0.5 text-xs wrap-anywhere text-danger">
            {error}{" "}
            {nextAttemptAt && (
              <span className="text-faint">
                {destination?.enabled === false ? (
                  "Held until the destination is turned on."
                ) : (
                  <>
                    Next try due <RelativeTime at={nextAttemptAt} />.
                  </>
                )}
              </span>
            )}
          </p>
        )}
      </div>
      <div className="flex flex-col items-end gap-1">
        <Badge tone={tone}>{label}</Badge>
        {type !== "test" && (isRetrying || status === "failed") && (
          <Button
            size="sm"
            variant="ghost"
            className="-mr-1"
            loading={retry.isPending}
            onClick={() => retry.mutate(undefined, { onError: toastError })}
          >
            Retry now
          </Button>
        )}
      </div>
    </li>
  );
}

export function DeliveryLog({ destinations }: { destinations: Destination[] }): ReactNode {
  const [filter, setFilter] = useUrlState(["destinationId", "status"]);
  // A delivery is retried for a long time before it is given up, and whoever looks for failures means those too.
  const filters = { ...filter, status: filter.status === "failed" ? "failing" : filter.status };
  const search = { filters, query: { limit: PAGE_SIZE } };
  const log = usePages(SETTINGS, listDeliveries, search, DELIVERY_REFRESH_MS);
  const selects = (
    <>
      <Select
        aria-label="Destination"
        className="max-w-44"
        value={filter.destinationId}
        onChange={(event) => setFilter({ destinationId: event.target.value })}
      >
        <option value="">All destinations</option>
        {destinations.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      <Select
        aria-label="Status"
        className="max-w-36"
        value={filter.status}
        onChange={(event) => setFilter({ status: event.target.value })}
      >
        <option value="">Any status</option>
        {Object.entries(STATUS_WORDS).map(([status, [label]]) => (
          <option key={status} value={status}>
            {status === "pending" ? "Still to send" : label}
          </option>
        ))}
      </Select>
    </>
  );
  return (
    <Section title="Delivery log" description="The last 14 days." actions={selects}>
      <Loaded query={log}>
        {(items) =>
          items.length > 0 ? (
            <Rows>
              {items.map((item) => (
                <DeliveryRow
                  key={item.id}
                  delivery={item}
                  destination={destinations.find(({ id }) => id === item.destinationId)}
                />
              ))}
            </Rows>
          ) : (
            <NoRows>
              {filter.destinationId || filter.status ? "No delivery matches." : "Nothing has been sent yet."}
            </NoRows>
          )
        }
      </Loaded>
      <ShowOlder pages={log} />
    </Section>
  );
}
