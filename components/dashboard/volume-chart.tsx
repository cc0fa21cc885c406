import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from "recharts";
import { auditHref } from "@/components/audit/filters";
import type { Dashboard, Figure } from "@/lib/contract/dashboard";

type Period = Dashboard["volume"]["periods"][number];

export interface Series {
  label: string;
  colour: string;
  figureOf: (split: Pick<Period, "byStatus" | "byRisk">) => Figure;
}

interface VolumeChartProps {
  periods: Period[];
  series: Series[];
  nameOf: (period: Period) => string;
}

const AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--color-faint)", fontSize: 11 } };
const TOOLTIP = {
  background: "var(--color-raised)",
  border: "1px solid var(--color-line)",
  borderRadius: 8,
  fontSize: 12,
};

/** It holds the chart library, so that only the dashboard loads it. */
export default function VolumeChart({ periods, series, nameOf }: VolumeChartProps): ReactNode {
  const router = useRouter();
  return (
    <BarChart responsive data={periods} title="Decisions over time" margin={{ top: 8 }} className="size-full">
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis dataKey={nameOf} minTickGap={24} {...AXIS} />
      <YAxis width={44} allowDecimals={false} {...AXIS} />
      <Tooltip
        isAnimationActive={false}
        cursor={{ fill: "var(--color-hover)" }}
        contentStyle={TOOLTIP}
        itemStyle={{ color: "var(--color-muted)", padding: 0 }}
      />
      {series.map(({ label, colour, figureOf }) => (
        <Bar
          key={label}
          name={label}
          dataKey={(period: Period) => figureOf(period).count}
          stackId="all"
          fill={colour}
          maxBarSize={40}
          isAnimationActive={false}
          cursor="pointer"
          onClick={({ payload }) => router.push(auditHref(figureOf(payload).filter))}
        />
      ))}
    </BarChart>
  );
}
