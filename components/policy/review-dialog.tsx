import { ArrowRight, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { AgentText } from "@/components/decision/agent-text";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, DialogFooter } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { ErrorNotice, Notice } from "@/components/ui/notice";
import { RelativeTime } from "@/components/ui/relative-time";
import { Loaded } from "@/components/ui/states";
import { type Backtest, overridesPerson, type Treatment } from "@/lib/contract/trials";
import { type AnyPolicy, ORGANISATION, useBacktest, useSavePolicy } from "./queries";
import { RuleWarnings } from "./stranded";
import { TreatmentBadge } from "./treatment-badge";

function whoSigns({ approvers, notRequester, passkey }: Treatment): string {
  const who = approvers ? approvers.join(", ") || "nobody" : "any approver";
  return `${who}${passkey ? " with a passkey" : ""}${notRequester ? ", but not whoever asked" : ""}`;
}

function Changes({
  backtest: { examined, changes },
  showsProject,
}: {
  backtest: Backtest;
  showsProject: boolean;
}): ReactNode {
  if (examined === 0) return <p className="text-muted">There are no past decisions to try the draft on.</p>;
  const overridden = changes.filter(overridesPerson);
  return (
    <div className="space-y-3">
      <p>
        {changes.length || "None"} of the last {plural(examined, "decision")} would have gone differently.
      </p>
      {overridden.length > 0 && (
        <Notice tone="warning" icon={TriangleAlert}>
          {plural(overridden.length, "request")} that a person denied would have gone through.
        </Notice>
      )}
      {changes.length > 0 && (
        <ul aria-label="Decisions that would change" className="max-h-72 divide-y overflow-y-auto rounded-lg border">
          {[...overridden, ...changes.filter((change) => !overridesPerson(change))].map((change) => (
            <li key={change.id} className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-3 py-2">
              <div className="min-w-48 flex-1">
                <a
                  href={`/d/${change.id}`}
                  target="_blank"
                  rel="noreferrer"
                  className="block truncate font-medium hover:underline"
                >
                  <AgentText>{change.title}</AgentText>
                </a>
                {change.excerpt && (
                  <p className="truncate font-mono text-xs text-muted">
                    <AgentText>{change.excerpt}</AgentText>
                  </p>
                )}
                {change.draft.approvals > 0 && whoSigns(change.draft) !== whoSigns(change.saved) && (
                  <p className="text-xs text-muted">For {whoSigns(change.draft)}</p>
                )}
                <p className="text-xs text-faint">
                  {change.agent}
                  {showsProject && ` in ${change.project}`} · <RelativeTime at={change.createdAt} />
                  {change.wasDeniedByPerson && ", denied by a person"}
                </p>
              </div>
              <p className="flex items-center gap-1.5">
                <TreatmentBadge treatment={change.saved} />
                <ArrowRight role="img" aria-label="becomes" className="size-3.5 text-faint" />
                <TreatmentBadge treatment={change.draft} />
              </p>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

interface ReviewDialogProps {
  project: string;
  draft: AnyPolicy;
  onSaved: (saved: AnyPolicy) => void;
  onClose: () => void;
}

/** Every save passes through the back-test. */
export function ReviewDialog({ project, draft, onSaved, onClose }: ReviewDialogProps): ReactNode {
  const backtest = useBacktest(project, draft);
  const warnings = backtest.data?.warnings ?? [];
  const save = useSavePolicy(project);
  return (
    <Dialog onClose={onClose} title="What this would change" className="md:max-w-2xl">
      <RuleWarnings warnings={warnings} />
      <Loaded query={backtest}>
        {(result) => <Changes backtest={result} showsProject={project === ORGANISATION} />}
      </Loaded>
      <DialogFooter>
        <ErrorNotice error={save.error} />
        <DialogActions>
          <Button onClick={onClose}>Keep editing</Button>
          <Button
            variant="primary"
            loading={save.isPending}
            disabled={backtest.isPending}
            onClick={() => save.mutate(draft, { onSuccess: onSaved })}
          >
            {warnings.some(({ isStranded }) => isStranded) ? "Save anyway" : "Save policy"}
          </Button>
        </DialogActions>
      </DialogFooter>
    </Dialog>
  );
}
