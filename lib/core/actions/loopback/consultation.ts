import type { PageFact, PortFact } from "@/lib/contract/events/loopback";
import type { Known } from "@/lib/contract/events/runs";

export type LoopbackKnowledge = Pick<Known, "ports" | "pages">;

/** For a call that is asked together with others, any of which may open a tunnel or move a browser first. */
export function withoutSureLoopback({ pages }: LoopbackKnowledge): LoopbackKnowledge {
  return { ports: undefined, pages: pages?.map((page) => ({ ...page, unsure: true })) };
}

/** Answers questions about a run's servers and pages, and notes the facts that the answers rest on. */
export class LoopbackConsultation {
  readonly used: LoopbackKnowledge = {};

  constructor(private readonly knowledge: LoopbackKnowledge) {}

  /** What the run has started on the first port that matches. */
  occupant(matches: (fact: PortFact) => boolean): PortFact["is"] | undefined {
    const { ports } = this.knowledge;
    if (!ports) return "tunnel";
    const used = (this.used.ports ??= []);
    const fact = used.find(matches) ?? ports.find(matches);
    if (fact && !used.includes(fact)) used.push(fact);
    return fact?.is;
  }

  page(matches: (fact: PageFact) => boolean): PageFact | undefined {
    const fact = this.used.pages?.find(matches) ?? this.knowledge.pages?.find(matches);
    if (fact && !this.used.pages?.includes(fact)) (this.used.pages ??= []).push(fact);
    return fact;
  }
}
