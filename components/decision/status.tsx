import { Ban, CircleCheck, CircleDashed, CircleX, Eye, MessageCircleQuestionMark, TimerOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Look, LookBadge, type Tone } from "@/components/ui/badge";
import type { Decision, ListedStatus } from "@/lib/contract/decision";
import type { WouldBe } from "@/lib/contract/observed";
import type { RiskLevel } from "@/lib/contract/verdict";
import { RISK_WORDS } from "@/lib/core/card/words";

export const STATUS_LOOKS: Record<ListedStatus, Look> = {
  pending: { label: "Waiting", tone: "accent", icon: CircleDashed },
  approved: { label: "Approved", tone: "success", icon: CircleCheck },
  denied: { label: "Denied", tone: "danger", icon: CircleX },
  asked_back: { label: "Asked back", tone: "accent", icon: MessageCircleQuestionMark },
  expired: { label: "Expired", tone: "neutral", icon: TimerOff },
  cancelled: { label: "Withdrawn", tone: "neutral", icon: Ban },
};

const OBSERVED_LABELS: Record<WouldBe, string> = {
  allowed: "Observed",
  asked: "Would have asked",
  scoped: "Would have asked",
  denied: "Would have denied",
};

type Ended = Pick<Decision, "status" | "observed" | "wouldBe" | "askedBack">;

export function lookOfStatus({ status, observed, askedBack, wouldBe = "allowed" }: Ended): Look {
  if (!observed) return STATUS_LOOKS[askedBack ? "asked_back" : status];
  return { label: OBSERVED_LABELS[wouldBe], tone: wouldBe === "allowed" ? "neutral" : "warning", icon: Eye };
}

export const RISK_LOOKS: Record<RiskLevel, { label: string; tone: Tone }> = {
  low: { label: RISK_WORDS.low, tone: "neutral" },
  medium: { label: RISK_WORDS.medium, tone: "warning" },
  high: { label: RISK_WORDS.high, tone: "danger" },
};

export const TEXT_TONES: Record<Tone, string> = {
  neutral: "text-faint",
  accent: "text-accent",
  success: "text-success",
  warning: "text-warning",
  danger: "text-danger",
};

export function StatusBadge({ decision }: { decision: Ended }): ReactNode {
  return <LookBadge look={lookOfStatus(decision)} />;
}

export function RiskBadge({ level }: { level: RiskLevel }): ReactNode {
  return <Badge tone={RISK_LOOKS[level].tone}>{RISK_LOOKS[level].label}</Badge>;
}
