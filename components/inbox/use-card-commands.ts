import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";
import { api, type ApiError } from "@/components/api/client";
import { decisionPath, fetchDecision } from "@/components/api/decisions";
import { storeDecision } from "@/components/api/pending";
import { revealInvisible } from "@/lib/core/invisible";
import { howItEnded } from "@/components/decision/settlement";
import { STATUS_LOOKS } from "@/components/decision/status";
import { toast } from "@/components/ui/toast";
import type { Answer } from "@/lib/contract/commands";
import { decisionSchema, type Decision } from "@/lib/contract/decision";
import { brief } from "@/lib/core/judge/wording";

export type AnswerBody = Omit<Answer, "version">;

export interface CardCommands {
  answer: (body: AnswerBody) => void;
  deny: (note: string) => void;
  goBack: () => void;
  isSending: boolean;
  error: ApiError | null;
}

/** Nothing here is optimistic: the screen changes only with what the server has committed. */
export function useCardCommands({ id, version }: Decision, onSettled: (decision: Decision) => void): CardCommands {
  const client = useQueryClient();
  // `isPending` follows a moment later, which leaves room for a second key.
  const isInFlight = useRef(false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: ({ verb, body }: { verb: string; body: object }) =>
      api.post(decisionPath(id, verb), decisionSchema, body),
    onSuccess(decision) {
      storeDecision(client, decision);
      if (decision.status === "pending") return;
      const tone = decision.status === "approved" ? "success" : "neutral";
      toast(`${STATUS_LOOKS[decision.status].label}: ${revealInvisible(brief(decision.title))}`, tone);
      onSettled(decision);
    },
    async onError({ problem }) {
      const current = problem.status === 409 && (await fetchDecision(id).catch(() => undefined));
      isInFlight.current = false;
      if (!current) return;
      storeDecision(client, current);
      if (current.version === version) return;
      const cause = current.status === "pending" ? "The card has changed" : howItEnded(current);
      toast(`Your answer was not recorded. ${cause}.`, "danger");
    },
  });

  function send(verb: string, body: object): void {
    if (isInFlight.current) return;
    isInFlight.current = true;
    mutate({ verb, body });
  }
  return {
    answer: (body) => send("answer", { version, ...body }),
    deny: (note) => send("deny", { note: note || undefined }),
    goBack: () => send("back", { version }),
    isSending: isPending,
    error,
  };
}
