import { CircleDashed, CirclePause, CirclePlay, Moon, OctagonX, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import type { Run, RunState } from "@/lib/contract/runs";

export const STATE_LOOKS: Record<RunState, { label: string; tone: Tone; icon: LucideIcon }> = {
  waiting: { label: "Waiting", tone: "accent", icon: CircleDashed },
  working: { label: "Working", tone: "success", icon: CirclePlay },
  paused: { label: "Paused", tone: "warning", icon: CirclePause },
  stopped: { label: "Stopped", tone: "danger", icon: OctagonX },
  idle: { label: "Idle", tone: "neutral", icon: Moon },
};

export function RunStateBadge({ state }: { state: RunState }): ReactNode {
  const { label, tone, icon: Icon } = STATE_LOOKS[state];
  return (
    <Badge tone={tone}>
      <Icon />
      {label}
    </Badge>
  );
}

export function describeCounts({ calls, asked, denied, failed }: Run["counts"]): string {
  const others = Object.entries({ asked, denied, failed }).filter(([, count]) => count > 0);
  return [plural(calls, "call"), ...others.map(([word, count]) => `${count.toLocaleString("en")} ${word}`)].join(" · ");
}
