import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { describeProjects, namesOfPeople } from "@/components/settings/choices";
import { membersQuery, useSettingsChange } from "@/components/settings/queries";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Switch } from "@/components/ui/checkbox";
import { RelativeTime } from "@/components/ui/relative-time";
import { Row } from "@/components/ui/rows";
import { toast, toastError } from "@/components/ui/toast";
import { testDestination, updateDestination } from "@/lib/contract/endpoints/notifications";
import type { Delivery, Destination } from "@/lib/contract/notifications";
import { ChosenAgents } from "./agent-choices";
import { CHANNEL_WORDS } from "./words";

function Health({
  destination: { enabled, lastAttemptAt, lastError, socket },
}: {
  destination: Destination;
}): ReactNode {
  if (!enabled) return <Badge>Off</Badge>;
  if (socket?.state === "failing") return <Badge tone="danger">Not connected</Badge>;
  if (lastError) return <Badge tone="danger">Failing</Badge>;
  if (socket) return socket.state === "connected" ? <Badge tone="success">Connected</Badge> : <Badge>Connecting</Badge>;
  return lastAttemptAt ? <Badge tone="success">Working</Badge> : <Badge>Not tried yet</Badge>;
}

function reportTest({ status, recipient, error }: Delivery): void {
  if (status === "sent") toast(recipient ? `Test sent to ${recipient}` : "Test delivered");
  else if (status === "skipped") toast("It has no way to reach you.", "neutral");
  else toast(`The test failed. ${error ?? ""}`, "danger");
}

export function DestinationRow({ destination, onEdit }: { destination: Destination; onEdit: () => void }): ReactNode {
  const { id, name, channel, host, projects, people, agents, enabled, lastAttemptAt, lastError, socket } = destination;
  const { icon: Icon } = CHANNEL_WORDS[channel];
  const members = useQuery(membersQuery).data ?? [];
  const test = useSettingsChange(() => api(testDestination, { params: { id } }), reportTest);
  const turn = useSettingsChange((isOn: boolean) =>
    api(updateDestination, { params: { id }, body: { enabled: isOn } }),
  );
  return (
    <Row
      icon={<Icon />}
      title={name}
      badges={<Health destination={destination} />}
      detail={
        <>
          {host} · {describeProjects(projects)}
          {people !== "all" && ` · for ${namesOfPeople(people, members)}`}
          {agents !== "all" && <ChosenAgents ids={agents} />}
          {socket?.error && socket.error !== lastError && <p className="mt-0.5 text-danger">{socket.error}</p>}
          {lastError && lastAttemptAt && (
            <p className="mt-0.5 text-danger">
              Failed <RelativeTime at={lastAttemptAt} />. {lastError}
            </p>
          )}
        </>
      }
    >
      <Button
        size="sm"
        aria-label={`Test ${name}`}
        loading={test.isPending}
        onClick={() => test.mutate(undefined, { onError: toastError })}
      >
        Test
      </Button>
      <Button size="sm" aria-label={`Edit ${name}`} onClick={onEdit}>
        Edit
      </Button>
      <Switch
        className="ml-1.5"
        aria-label={`Send to ${name}`}
        checked={turn.isPending ? turn.variables : enabled}
        onChange={(event) => turn.mutate(event.target.checked, { onError: toastError })}
      />
    </Row>
  );
}
