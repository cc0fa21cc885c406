import { CircleDashed, CirclePause, CirclePlay, Moon, OctagonX } from "lucide-react";
import type { ReactNode } from "react";
import { type Look, LookBadge } from "@/components/ui/badge";
import { plural } from "@/components/ui/format";
import type { Run, RunState } from "@/lib/contract/runs";

export const STATE_LOOKS: Record<RunState, Look> = {
  waiting: { label: "Waiting", tone: "accent", icon: CircleDashed },
  working: { label: "Working", tone: "success", icon: CirclePlay },
  paused: { label: "Paused", tone: "warning", icon: CirclePause },
  stopped: { label: "Stopped", tone: "danger", icon: OctagonX },
  idle: { label: "Idle", tone: "neutral", icon: Moon },
};

export function RunStateBadge({ state }: { state: RunState }): ReactNode {
  return <LookBadge look={STATE_LOOKS[state]} />;
}

export function describeCounts({ calls, asked, denied, failed }: Run["counts"]): string {
  const others = Object.entries({ asked, denied, failed }).filter(([, count]) => count > 0);
  return [plural(calls, "call"), ...others.map(([word, count]) => `${count.toLocaleString("en")} ${word}`)].join(" · ");
}
