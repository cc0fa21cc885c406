import { BellRing, Hash, Mail, MessageSquareReply, Smartphone, Webhook, type LucideIcon } from "lucide-react";
import type { Channel, WebhookEvent } from "@/lib/contract/notifications";

export const CHANNEL_WORDS: Record<Channel, { label: string; icon: LucideIcon; purpose: string }> = {
  slackApp: { label: "Slack app", icon: MessageSquareReply, purpose: "Answer in a direct message" },
  slack: { label: "Slack", icon: Hash, purpose: "Post links in a channel" },
  email: { label: "Email", icon: Mail, purpose: "Mail each approver" },
  ntfy: { label: "ntfy", icon: Smartphone, purpose: "Push to a phone" },
  push: { label: "Devices", icon: BellRing, purpose: "Notify each person's devices" },
  webhook: { label: "Webhook", icon: Webhook, purpose: "Call your own code" },
};

export const EVENT_WORDS: Record<WebhookEvent, string> = {
  "decision.created": "Asked",
  "decision.updated": "Updated",
  "decision.reminded": "Reminder",
  "decision.escalated": "Escalated",
  "decision.settled": "Settled",
  "audit.checkpoint": "Checkpoint",
};
