import { useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { api } from "@/components/api/client";
import { SETTINGS, useSettingsChange } from "@/components/settings/queries";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import { Section } from "@/components/ui/page";
import { Loaded } from "@/components/ui/states";
import { toast } from "@/components/ui/toast";
import { compactRecord, readWeight } from "@/lib/contract/endpoints/erasure";

const UNITS = ["KB", "MB", "GB", "TB"];

function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.max(1, Math.min(UNITS.length, Math.floor(Math.log10(rounded) / 3)));
  return `${(rounded / 1000 ** power).toLocaleString("en", { maximumFractionDigits: 1 })} ${UNITS[power - 1]}`;
}

function Figure({ label, value, detail }: { label: string; value: string; detail: string }): ReactNode {
  return (
    <div className="px-4 py-3">
      <dt className="text-xs text-muted">{label}</dt>
      <dd className="text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
      <dd className="text-xs text-faint">{detail}</dd>
    </div>
  );
}

function CompactDialog({ onClose }: { onClose: () => void }): ReactNode {
  const compact = useSettingsChange(
    (_form: FormData) => api(compactRecord),
    ({ bytesBefore, bytes }) => {
      toast(`Compacted from ${formatBytes(bytesBefore)} to ${formatBytes(bytes)}`);
      onClose();
    },
  );
  return (
    <FormDialog
      title="Compact the database"
      description="This clears the last traces of what was erased, and gives its room back. Agents wait meanwhile, about ten seconds for each gigabyte, and the disk needs twice the database's size free."
      submitLabel="Compact"
      change={compact}
      onClose={onClose}
    />
  );
}

export function WeightSection(): ReactNode {
  const weight = useQuery({ queryKey: [SETTINGS, "weight"], queryFn: ({ signal }) => api(readWeight, { signal }) });
  const [isCompacting, setCompacting] = useState(false);
  return (
    <Section
      title="The record"
      description="Growth is estimated from the last seven days."
      actions={
        <Button size="sm" onClick={() => setCompacting(true)}>
          Compact
        </Button>
      }
    >
      <Loaded query={weight}>
        {({ bytes, events, bytesPerDay, eventsPerDay }) => (
          <dl className="grid rounded-lg border max-md:divide-y md:grid-cols-3 md:divide-x">
            <Figure label="On disk" value={formatBytes(bytes)} detail={plural(events, "event")} />
            <Figure label="Each day" value={formatBytes(bytesPerDay)} detail={plural(eventsPerDay, "event")} />
            <Figure label="In a year" value={formatBytes(bytes + 365 * bytesPerDay)} detail="At this rate" />
          </dl>
        )}
      </Loaded>
      {isCompacting && <CompactDialog onClose={() => setCompacting(false)} />}
    </Section>
  );
}
