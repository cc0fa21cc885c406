import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Bell, Laptop, Smartphone } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Switch } from "@/components/ui/checkbox";
import { Section } from "@/components/ui/page";
import { RelativeTime } from "@/components/ui/relative-time";
import { Row, Rows } from "@/components/ui/rows";
import { toast, toastError } from "@/components/ui/toast";
import { removeDevice, testDevice } from "@/lib/contract/endpoints/push";
import type { Device } from "@/lib/contract/push";
import { DEVICES, devicesQuery, useThisDevice } from "./this-device";

function DeviceButton({ verb, name, act }: { verb: string; name: string; act: () => Promise<void> }): ReactNode {
  const client = useQueryClient();
  const change = useMutation({
    mutationFn: act,
    onError: toastError,
    onSettled: () => client.invalidateQueries({ queryKey: DEVICES }),
  });
  return (
    <Button size="sm" aria-label={`${verb} ${name}`} loading={change.isPending} onClick={() => change.mutate()}>
      {verb}
    </Button>
  );
}

async function sendTest(id: string): Promise<void> {
  const { error } = await api(testDevice, { params: { id } });
  toast(error ? `The test failed. ${error}` : "A test is on its way.", error ? "danger" : "success");
}

async function remove({ id, name }: Device): Promise<void> {
  await api(removeDevice, { params: { id } });
  toast(`Removed ${name}`);
}

function Until({ device }: { device: Device | undefined }): ReactNode {
  return (
    device?.endsAt && (
      <>
        {" "}
        Its sign-in ends <RelativeTime at={device.endsAt} />.
      </>
    )
  );
}

function OtherDevice({ device }: { device: Device }): ReactNode {
  const { id, name, createdAt, lastError } = device;
  return (
    <Row
      icon={/Android|iPhone|iPad/.test(name) ? <Smartphone /> : <Laptop />}
      title={name}
      badges={lastError && <Badge tone="danger">Failing</Badge>}
      detail={
        <>
          {lastError} Added <RelativeTime at={createdAt} />.<Until device={device} />
        </>
      }
    >
      <DeviceButton verb="Test" name={name} act={() => sendTest(id)} />
      <DeviceButton verb="Remove" name={name} act={() => remove(device)} />
    </Row>
  );
}

export function Devices(): ReactNode {
  const { status, isOn, isChanging, toggle } = useThisDevice();
  const devices = useQuery(devicesQuery).data ?? [];
  const own = devices.find(({ id }) => id === status?.deviceId);
  return (
    <Section title="Devices" description="Each is notified until you turn it off, or its sign-in ends.">
      <Rows>
        <Row
          icon={<Bell />}
          title="Notify me on this device"
          detail={
            <>
              {isChanging ? "One moment…" : status?.words}
              <Until device={own} />
            </>
          }
        >
          {own && <DeviceButton verb="Test" name="this device" act={() => sendTest(own.id)} />}
          <Switch aria-label="Notify me on this device" className="p-1.5" checked={isOn} onChange={toggle} />
        </Row>
        {status && devices.map((device) => device !== own && <OtherDevice key={device.id} device={device} />)}
      </Rows>
    </Section>
  );
}
